"""Loading a job's servers."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcprun.job.errors import JobError, Place
from mcprun.job.names import Names
from mcprun.job.paths import within
from mcprun.job.plan import Server
from mcprun.job.server_spec import ServerSpec
from mcprun.job.templates import Condition
from mcprun.job.variables import Variables
from mcprun.job.yamlfile import Address, Document, parse_yaml, read_utf8


def gather_servers(document: Document, variables: Variables, folder: Path) -> dict[str, Any]:
    """Merge the inline servers and the sets in other files, keeping the place of each."""
    written = document.value["servers"]
    parts: dict[Address, Any] = (
        {("servers", n): part for n, part in enumerate(written)}
        if isinstance(written, list)
        else {("servers",): written}
    )
    servers: dict[str, Any] = {}
    for address, part in parts.items():
        home, under = document, address
        if isinstance(part, str):
            path = within(folder, variables.resolve(part, document.place, address)[0])
            home, under = parse_yaml(read_utf8(path, document.place(*address)), path), ()
            part = home.value
        if not isinstance(part, dict) or "mcpServers" in part:
            problem = (
                'servers are a mapping of names to servers, such as "shop: {command: …}", or a file of one'
            )
            raise JobError(home.place(*under), problem)
        for name in part:
            if name in servers:
                first = document.place("servers", name)
                raise JobError(
                    home.place(*under, name), f'"{name}" is already defined at {first}; rename one'
                )
        servers |= part
        depth = len(under)
        document.places |= {
            ("servers", *at[depth:]): place
            for at, place in home.places.items()
            if at[:depth] == under and at[depth:]
        }
    return servers


def compile_server(
    name: str, spec: ServerSpec, folder: Path, place: Callable[..., Place], names: Names
) -> Server:
    cwd = local_path(folder, spec.cwd).resolve()
    if not cwd.is_dir():
        raise JobError(place("cwd"), f"there is no folder {cwd}; paths are relative to the job file")
    rules = spec.writes if isinstance(spec.writes, dict) else {}
    conditions = {glob: Condition(rule, place("writes", glob, "text")) for glob, rule in rules.items()}
    for condition in conditions.values():
        names.check(condition, (), ["args"])
    if spec.script:
        spec = spec.model_copy(update={"script": str(_find_script(folder, spec.script, place("script")))})
    return Server(name, spec, cwd, conditions)


def _find_script(folder: Path, written: str, place: Place) -> Path:
    script = local_path(folder, written).absolute()
    if script.suffix.lower() not in (".py", ".js", ".mjs", ".cjs"):
        raise JobError(place, 'a script is a .py or .js file; start anything else with "command" and "args"')
    if not os.path.isfile(script):  # noqa: PTH113 (Path raises where a name is too long)
        raise JobError(place, f"there is no file {script}; paths are relative to the job file")
    return script


def local_path(folder: Path, written: str) -> Path:
    """A path that may have been written on Windows."""
    return within(folder, written.replace("\\", "/"))
