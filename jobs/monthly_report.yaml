# Last month's sales at the sample shop, as a page for a manager. Run it with: make demo
name: Monthly sales report
model: ${MCP_RUN_MODEL:-local}
period: month
concurrency: 4

servers:
  shop: {module: mcprun_servers.shop}

system: Answer briefly from the tool's result. Copy its figures exactly.
limits: {tool_calls: 4, time: 2m}

tasks:
  - id: overview
    prompt: What were the shop's revenue, orders and revenue change in {{ period }}?
    tools: [sales_summary]
    expect:
      calls: [{tool: sales_summary, args: {month: "{{ period }}"}}]
      grounded: true

  - id: best_sellers
    prompt: Which three products had the highest revenue in {{ period }}?
    tools: [top_products]
    expect:
      calls: [{tool: top_products, args: {month: "{{ period }}"}}]
      grounded: true

  - id: regions
    prompt: Which region had the highest revenue in {{ period }}, and how much?
    tools: [region_sales]
    expect:
      calls: [{tool: region_sales, args: {month: "{{ period }}"}}]
      grounded: true

  - id: category
    each: categories.csv
    key: "{{ row.name | lower }}"
    prompt: What were the revenue and revenue change of the {{ row.name }} category in {{ period }}?
    tools: [category_sales]
    expect:
      calls: [{tool: category_sales, args: {month: "{{ period }}", category: "{{ row.name }}"}}]
      grounded: true

  - id: summary
    needs: [overview, best_sellers, regions]
    servers: []
    system: You write short, plain business summaries. Use only the facts given.
    prompt: |
      {{ tasks.overview.answer }}
      {{ tasks.best_sellers.answer }}
      {{ tasks.regions.answer }}

      Sum this up in three sentences: the revenue and its change, the best product, the best region.
    expect:
      grounded: true
