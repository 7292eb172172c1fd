# Counts the documents in each of three indices, and totals them. It uses no model.
#   pipx install elasticsearch-mcp-server==2.1.6     # it needs mcp<2, so keep it out of mcp-run's environment
#   export SEARCH_URL=http://localhost:9200          # and SEARCH_ENGINE=opensearch, if that is what runs there
#   mcp-run elasticsearch.yaml
# Name your own indices under `each`, or load the nine sample documents first:
#   curl "$SEARCH_URL/_bulk?refresh" --json @sample/indices.ndjson
name: Documents by index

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

tasks:
  - id: count
    each: [student, teacher, movies]
    key: "{{ row }}"
    call:
      tool: search_documents
      # Without track_total_hits, the count stops at 10,000.
      args: {index: "{{ row }}", body: {size: 0, track_total_hits: true}}

outputs:
  - {template: elasticsearch.md.j2, path: out/documents_by_index.md}
