# Last month's sales at the sample shop, as a page for the board.
#   mcp-run monthly_report.yaml
name: Monthly sales report
model: ${MCP_RUN_MODEL:-local}
period: month
concurrency: 4

servers:
  shop: {module: mcprun_servers.shop}

system: Answer briefly from the tool's result. Copy its figures exactly.
limits: {tool_calls: 4, time: 2m}

# The page is made from each task's calls[0], so each must make the one call that it is meant to.
tasks:
  - id: overview
    prompt: What were the shop's revenue, orders and change from last month in {{ period }}?
    tools: [sales_summary]
    expect:
      calls: [{tool: sales_summary, args: {month: "{{ period }}"}}]
      max_calls: 1
      grounded: true
      that: calls[0].data.revenue[1:] in answer

  - id: best_sellers
    prompt: Which three products had the highest revenue in {{ period }}?
    tools: [top_products]
    expect:
      calls: [{tool: top_products, args: {month: "{{ period }}"}}]
      max_calls: 1
      grounded: true
      that: calls[0].data[0].product in answer

  - id: regions
    prompt: Which region had the highest revenue in {{ period }}, and how much?
    tools: [region_sales]
    expect:
      calls: [{tool: region_sales, args: {month: "{{ period }}"}}]
      max_calls: 1
      grounded: true
      that: calls[0].data[0].region in answer

  - id: category
    each: categories.csv
    key: "{{ row.name | lower }}"
    prompt: What were the {{ row.name }} category's revenue and change from last month in {{ period }}?
    tools: [category_sales]
    expect:
      calls: [{tool: category_sales, args: {month: "{{ period }}", category: "{{ row.name }}"}}]
      max_calls: 1
      grounded: true
      that: calls[0].data.revenue[1:] in answer

  - id: summary
    needs: [overview, best_sellers, regions]
    servers: []
    system: You write short, plain business summaries. Use only the facts given.
    prompt: |
      {{ tasks.overview.answer }}
      The best product was the {{ tasks.best_sellers.calls[0].data[0].product }}.
      The best region was the {{ tasks.regions.calls[0].data[0].region }}.

      Write these facts as one short paragraph for a manager.
    expect:
      grounded: true
      contains:
        - "{{ tasks.best_sellers.calls[0].data[0].product }}"
        - "{{ tasks.regions.calls[0].data[0].region }}"

outputs:
  - template: monthly_report.html.j2
    path: out/monthly_report_{{ period }}.html
