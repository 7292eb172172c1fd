"""`python -m mcprun_servers.desk DATABASE` serves the desk over stdio."""

import argparse
from pathlib import Path

from mcprun_servers.desk.orders import Orders
from mcprun_servers.desk.server import build_server

parser = argparse.ArgumentParser(
    prog="python -m mcprun_servers.desk", description="An MCP server that cancels and refunds sample orders."
)
parser.add_argument("database", type=Path, help="the SQLite file of orders and the ledger, made if need be")
build_server(Orders(parser.parse_args().database)).run()
