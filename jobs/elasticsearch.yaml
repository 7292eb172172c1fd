# Counts the documents in each of three indices, and totals them.
#   pipx install elasticsearch-mcp-server==2.1.6     # it needs mcp<2, so keep it out of mcp-run's environment
#   export SEARCH_URL=http://localhost:9200          # and SEARCH_ENGINE=opensearch, if that is what runs there
#   mcp-run elasticsearch.yaml
# Name your own indices under `each`, or load the nine sample documents first:
#   curl "$SEARCH_URL/_bulk?refresh" --json @sample/indices.ndjson
name: Documents by index
model: ${MCP_RUN_MODEL:-local}

servers:
  search:
    command: ${SEARCH_ENGINE:-elasticsearch}-mcp-server
    env:
      ELASTICSEARCH_HOSTS: ${SEARCH_URL}
      OPENSEARCH_HOSTS: ${SEARCH_URL}
      VERIFY_CERTS: "true"
      FASTMCP_CHECK_FOR_UPDATES: "off"
    # This server marks no tool read-only, so without this list each call would count as a write.
    read_only: [search_documents, "list_*", "get_*"]
    writes: deny
  demo: {module: mcprun_servers.demo}

limits: {tool_calls: 4}

tasks:
  - id: count
    each: [student, teacher, movies]
    key: "{{ row }}"
    tools: [search_documents]
    system: Answer in one sentence from the tool's result. The number of documents is hits.total.value.
    prompt: >-
      Search the index "{{ row }}" with the body {"size": 0, "track_total_hits": true}.
      How many documents does it hold?
    expect:
      # Without track_total_hits, the count stops at 10,000.
      calls: [{tool: search_documents, args: {index: "{{ row }}", body: {size: 0, track_total_hits: true}}}]
      max_calls: 1
      grounded: true
      that: calls[0].data.hits.total.value | string in answer | replace(",", "")

  - id: total
    needs: count
    tools: [add]
    prompt: >-
      Add up these document counts, and say the total:
      {{ tasks.count.cases | map(attribute="calls.0.data.hits.total.value") | list }}
    expect:
      calls: [add]
      grounded: true
      that:
        - calls[0].data == tasks.count.cases | sum(attribute="calls.0.data.hits.total.value")
        - calls[0].result in answer | replace(",", "")
