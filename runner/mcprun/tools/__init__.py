"""MCP servers: their processes and connections, the catalog of their tools, and the policy on writes."""
