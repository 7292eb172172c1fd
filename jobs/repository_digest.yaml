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

tasks:
  - id: last_commit
    call: {tool: git_log, args: {repo_path: "{{ vars.repository }}", max_count: 1}}
    tools: []
    prompt: Who is the author of the last commit?
    expect:
      grounded: true

  - id: branch
    call: {tool: git_status, args: {repo_path: "{{ vars.repository }}"}}
    tools: []
    prompt: Which branch is the repository on?
