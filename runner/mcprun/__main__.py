"""`python -m mcprun` is the `mcp-run` command."""

from mcprun.cli import main

main()
