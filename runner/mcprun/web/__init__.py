"""`mcp-run serve`: runs, reports and approvals in a browser. Start at `app.py`."""
