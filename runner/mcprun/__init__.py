"""Run scripted natural-language tasks against MCP servers, unattended."""
