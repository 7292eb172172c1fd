# Finds the Python files that use Redis, and says whether each closes its connection. It needs Node.js.
#   mcp-run code_search.yaml
# Set MCP_RUN_MODEL to a larger model first: the built-in one finds the files, but fails the review.
# For your own code, change the server's folder and the verdicts under `contains`.
name: Redis connections
model: ${MCP_RUN_MODEL:-local}

servers:
  files:
    command: npx
    args: [-y, "@modelcontextprotocol/server-filesystem@2026.8.31", sample/code]
    writes: deny

limits: {tool_calls: 10}

tasks:
  - id: find
    tools: [search_files]
    prompt: Search the path "." for files with the pattern "**/*.py". How many are there?
    expect:
      calls: [{tool: search_files, args: {path: ., pattern: "**/*.py"}}]
      max_calls: 1

  - id: review
    needs: find
    tools: [read_multiple_files]
    prompt: |
      Read these files:
      {{ tasks.find.calls[0].result }}

      Then write one line of plain text for each file: its path, a colon, and one of these verdicts.
      - no Redis
      - closes its connection
      - leaves its connection open
    expect:
      calls: [read_multiple_files]
      that: tasks.find.calls[0].result.splitlines() | reject("in", answer) | list == []   # none is left out
      contains:
        - "cache.py: closes its connection"
        - "prices.py: no Redis"
        - "visits.py: leaves its connection open"
