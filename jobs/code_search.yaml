# Finds the Python files that use Redis, and says whether each closes its connection. It needs Node.js.
#   mcp-run code_search.yaml
# Set MCP_RUN_MODEL to a larger model first: the built-in one fails the review.
# For your own code, change the server's folder and the verdicts under `contains`.
name: Redis connections
model: ${MCP_RUN_MODEL:-local}

servers:
  files:
    command: npx
    args: [-y, "@modelcontextprotocol/server-filesystem@2026.8.31", sample/code]
    writes: deny

tasks:
  - id: find
    call: {tool: search_files, args: {path: ., pattern: "**/*.py"}}

  - id: review
    needs: find
    call: {tool: read_multiple_files, args: {paths: "{{ tasks.find.answer.splitlines() }}"}}
    tools: []
    prompt: |
      Write one line of plain text for each file: its path, a colon, and one of these verdicts.
      - no Redis
      - closes its connection
      - leaves its connection open
    expect:
      that: tasks.find.answer.splitlines() | reject("in", answer) | list == []   # none is left out
      contains:
        - "cache.py: closes its connection"
        - "prices.py: no Redis"
        - "visits.py: leaves its connection open"
