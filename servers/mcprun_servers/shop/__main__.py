"""`python -m mcprun_servers.shop` serves the shop over stdio."""

import argparse
from pathlib import Path

import platformdirs

from mcprun_servers.shop.sales import Sales
from mcprun_servers.shop.server import build_server

parser = argparse.ArgumentParser(
    prog="python -m mcprun_servers.shop", description="An MCP server over sample sales."
)
parser.add_argument("--seed", type=int, default=1, help="the same seed gives the same sales (1)")
parser.add_argument(
    "--database", type=Path, help="the SQLite file, made if need be (one in the user's cache)"
)
options = parser.parse_args()
cache = platformdirs.user_cache_path("mcp-run", appauthor=False)
build_server(Sales(options.database or cache / f"sample-shop-{options.seed}.db", options.seed)).run()
