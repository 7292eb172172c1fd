"""What the tests run against: a scripted model endpoint, an MCP server, and the command itself."""
