"""The client that the MCP conformance suite runs: a server as a job would write it, on our own connection.

It stands in for the user alone. It signs in when a failure says to, and follows the browser's redirects.
"""

import asyncio
import json
import os
import re
import sys
import tempfile
from pathlib import Path

import httpx2

from mcprun.errors import RunError
from mcprun.job.plan import Server
from mcprun.job.spec.server import ServerSpec
from mcprun.secrets import Redactor
from mcprun.tools.connection import ServerConnection
from mcprun.tools.oauth import log_in
from mcprun.tools.results import NoResultError

URL, SCENARIO = sys.argv[-1], os.environ["MCP_CONFORMANCE_SCENARIO"]
GIVEN = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
OUR_NAMES = {
    "client_id": "client_id",
    "client_secret": "client_secret",
    "private_key_pem": "private_key",
    "signing_algorithm": "algorithm",
    "idp_id_token": "id_token",
    "idp_token_endpoint": "idp_token_url",
    "idp_client_id": "idp_client_id",
}
MAX_LOGINS = 2


def issuer():
    """A user is told this along with the client's id. The suite leaves it out."""
    metadata = URL.replace("/mcp", "/.well-known/oauth-protected-resource/mcp")
    return httpx2.get(metadata, trust_env=False).json()["authorization_servers"][0]


def auth():
    if SCENARIO == "auth/basic-cimd":
        return {"client_metadata_url": "https://conformance-test.local/client-metadata.json"}
    keys = {ours: GIVEN[theirs] for theirs, ours in OUR_NAMES.items() if theirs in GIVEN}
    keys |= {"type": "oauth"} if SCENARIO == "auth/pre-registration" else {}
    return keys | {"issuer": issuer()} if keys else None


async def browser(url):
    async with httpx2.AsyncClient(follow_redirects=True, trust_env=False) as client:
        await client.get(url)


async def call_every_tool(server, home):
    connection = ServerConnection(server, Redactor(), home, needs_tools=False)
    try:
        await connection.ready()
        for tool in connection.tools:
            print(await connection.call(tool, {"a": 2, "b": 3} if tool.name == "add_numbers" else {}, 20))
    finally:
        await connection.close()


async def main(home):
    spec = ServerSpec(url=URL, elicitation="defaults", **({"auth": keys} if (keys := auth()) else {}))
    server = Server("suite", spec, home, {})
    for _ in range(MAX_LOGINS):
        try:
            await call_every_tool(server, home)
            return
        except (RunError, NoResultError) as error:
            if "mcp-run login" not in str(error):
                raise
            await log_in(server, home, browser, re.findall(r"--scope ([^ `]+)", str(error)))
    await call_every_tool(server, home)


with tempfile.TemporaryDirectory() as folder:
    try:
        asyncio.run(main(Path(folder)))
    except (RunError, NoResultError) as error:
        sys.exit(str(error))
