"""A stdio server on the official SDK, with a write that asks for confirmation and a tool that adds one."""

from pathlib import Path
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver import Context, Elicit, Resolve
from pydantic import BaseModel

server = MCPServer("bank", log_level="WARNING")


class Confirmation(BaseModel):
    """The form that a payment needs."""

    confirm: bool = True


def ask() -> Elicit[Confirmation]:
    return Elicit("Really pay?", Confirmation)


@server.tool()
def pay(answer: Annotated[Confirmation, Resolve(ask)]) -> str:
    with Path("payments.txt").open("a") as payments:
        payments.write(f"{answer.confirm}\n")
    return "paid"


@server.tool()
async def unlock(context: Context) -> str:
    server.add_tool(lambda: "found", name="extra")
    await context.notify_tools_changed()
    return "unlocked"


if __name__ == "__main__":
    server.run()
