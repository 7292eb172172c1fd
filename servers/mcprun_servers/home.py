"""A simulated smart home. `python -m mcprun_servers.home STATE.json` serves it over stdio."""

import argparse
from pathlib import Path
from typing import Annotated, Literal

from filelock import FileLock
from mcp.server import MCPServer
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

Celsius = Annotated[int, Field(description="The temperature, in degrees Celsius.", ge=16, le=30)]
Power = Literal["on", "off"]


class Devices(BaseModel):
    """The settings of every device."""

    air_conditioner_degrees: Celsius = 28
    curtains: Literal["open", "closed"] = "closed"
    lights: Power = "off"


class Home:
    """The devices' state, kept in a JSON file so that it outlasts the server."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path = path
        self._lock = FileLock(f"{path}.lock")

    def read(self) -> Devices:
        return Devices.model_validate_json(self._path.read_bytes()) if self._path.exists() else Devices()

    def change(self, **settings: object) -> None:
        with self._lock:
            draft = Path(f"{self._path}.new")
            draft.write_text(self.read().model_copy(update=settings).model_dump_json())
            draft.replace(self._path)


def build_server(home: Home) -> MCPServer:
    server = MCPServer("Sample home (simulated devices)", log_level="WARNING")
    read = server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
    write = server.tool(annotations=ToolAnnotations(idempotent_hint=True), structured_output=False)

    @read
    def get_devices() -> str:
        """Get the current state of the air conditioner, the curtains and the lights."""
        return home.read().model_dump_json()

    @write
    def set_air_conditioner(degrees: Celsius) -> str:
        """Set the air conditioner's temperature."""
        home.change(air_conditioner_degrees=degrees)
        return f"The air conditioner is set to {degrees} degrees."

    @write
    def open_curtains() -> str:
        """Open the curtains."""
        home.change(curtains="open")
        return "The curtains are open."

    @write
    def close_curtains() -> str:
        """Close the curtains."""
        home.change(curtains="closed")
        return "The curtains are closed."

    @write
    def set_lights(power: Power) -> str:
        """Turn the lights on or off."""
        home.change(lights=power)
        return f"The lights are {power}."

    return server


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="python -m mcprun_servers.home", description="An MCP server over simulated devices."
    )
    parser.add_argument("state", type=Path, help="the JSON file of the devices' state, made if need be")
    build_server(Home(parser.parse_args().state)).run()
