# Asks mcp-server-git about a repository: the one that holds this folder, or the one that REPOSITORY names.
# It needs that server beside mcp-run: pip install mcp-server-git
#   mcp-run repository_digest.yaml
name: Repository digest
model: ${MCP_RUN_MODEL:-local}

vars:
  repository: ${REPOSITORY:-..}

servers:
  git:
    module: mcp_server_git
    args: [--repository, "${REPOSITORY:-..}"]
    tools: [git_log, git_status]
    writes: deny

system: Answer briefly from the tool's result.
limits: {tool_calls: 3, time: 2m}

tasks:
  - id: last_commit
    prompt: Show the last 1 commit of the repository at "{{ vars.repository }}". Who is its author?
    tools: [git_log]
    expect:
      calls: [git_log]
      grounded: true

  - id: branch
    prompt: Get the status of the repository at "{{ vars.repository }}". Which branch is it on?
    tools: [git_status]
    expect:
      calls: [git_status]
