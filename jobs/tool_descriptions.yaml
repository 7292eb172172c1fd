# Tests whether a model picks the shop's right tool, and shows what two rewordings do to that.
#   mcp-run test tool_descriptions.yaml --baseline job
# The questions are model-written and model-labelled. A blank `tool` means that none is needed.
# The local model gets a few wrong even with the shop's own descriptions, so compare with a baseline.
name: Shop tool descriptions
model: ${MCP_RUN_MODEL:-local}
concurrency: 4

servers:
  shop: {module: mcprun_servers.shop}

system: You answer questions about a shop. The month is 2026-11. Answer in at most five words.
limits: {tool_calls: 2}

tasks:
  - id: question
    each: sample/shop_questions.csv
    prompt: "{{ row.question }}"
    choice_only: true   # one request a case, and no call is sent
    expect:
      calls: [{tool: "{{ row.tool }}"}]

variants:
  vague:
    servers:
      shop:
        describe:
          sales_summary: Returns some data.
          top_products: Get info about the shop and how it is doing.
          category_sales: Get details.
          region_sales: Get a breakdown.
  spoiled:   # one rewording, which now sounds like sales_summary
    servers:
      shop:
        describe:
          region_sales: Get the shop's total revenue, orders and growth for one month, over all regions together.
