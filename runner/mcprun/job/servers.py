"""Loading a job's servers: its own, those in shared files, and those in another client's file."""

from pathlib import Path
from typing import Any

from mcprun.errors import JobError
from mcprun.job.clients import client_servers
from mcprun.job.spec.server import ServerSpec, local_path
from mcprun.job.variables import Variables
from mcprun.parsing.documents import PARSERS, Document, KeyPath, parse_yaml
from mcprun.parsing.files import read_unicode

_NOT_SERVERS = 'servers are a mapping of names to servers, such as "shop: {command: …}", or a file of one'
_NO_SERVERS = 'this file has no MCP servers, such as under "mcpServers"; name the file that has them'


def collect_servers(document: Document, variables: Variables, folder: Path) -> dict[str, Any]:
    """Merge the inline servers and the sets in other files, keeping the place of each."""
    written = document.value["servers"]
    addresses: list[KeyPath] = [("servers",)]
    if isinstance(written, list):
        addresses = [("servers", n) for n in range(len(written))]
    servers: dict[str, Any] = {}
    for part in [_read_part(document, address, variables, folder) for address in addresses]:
        for name, server in part.value.items():
            if name in servers:
                fix = 'rename one, or add keys such as "writes" to the server there'
                problem = f'"{name}" is already defined at {document.place("servers", name)}; {fix}'
                raise JobError(part.place(name), problem)
            if isinstance(server, dict) and server.get("auth") == "oauth":
                # Whatever stands after "auth:" is taken for a secret, and this word is none.
                server = server | {"auth": {"type": "oauth"}}
            servers[name] = server
            document.places["servers", name] = part.place(name)
        document.places |= {("servers", *at): place for at, place in part.places_under().items()}
    return servers


def _read_part(document: Document, address: KeyPath, variables: Variables, folder: Path) -> Document:
    """One set of servers, which the job holds or names at this address."""
    part, path = document.part(*address), None
    if isinstance(part.value, str):
        path = local_path(folder, variables.resolve(part.value, document.place, address)[0])
        part = PARSERS.get(path.suffix.lower(), parse_yaml)(read_unicode(path, part.place()), path)
    # A command that is given the file itself has no job whose folder could be the project.
    is_target = path is not None and path.absolute() == document.place().file.absolute()
    if servers := client_servers(part, path, folder, Path.cwd() if is_target else folder, variables):
        return servers
    if not isinstance(part.value, dict):
        raise JobError(part.place(), _NOT_SERVERS)
    keys = {key for one in part.value.values() if isinstance(one, dict) for key in one}
    suffix = path.suffix.lower() if path else ""
    is_settings = suffix == ".toml" or (suffix in PARSERS and part.value)
    if is_settings and keys.isdisjoint(ServerSpec.model_fields):
        raise JobError(part.place(), _NO_SERVERS)
    return part
