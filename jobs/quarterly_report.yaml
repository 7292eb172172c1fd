# Last quarter's sales trend at the sample shop, with a comparison of categories, as a PDF.
#   mcp-run quarterly_report.yaml
# It needs the `pdf` extra, and a font for its Chinese headings: apt install fonts-noto-cjk
name: Quarterly sales report
model: ${MCP_RUN_MODEL:-local}
period: quarter

servers:
  shop: {module: mcprun_servers.shop}

# The shop answers for one month at a time. A row is a month of the quarter, counted from 0.
tasks:
  - id: months
    each: [0, 1, 2]
    key: &month "{{ period.start.year }}-{{ '%02d' % (period.start.month + row) }}"
    call: {tool: sales_summary, args: {month: *month}}

  - id: months_before
    each: [0, 1, 2]
    key: &before "{{ period.previous.start.year }}-{{ '%02d' % (period.previous.start.month + row) }}"
    call: {tool: sales_summary, args: {month: *before}}

  - id: category
    each: quarterly_report.csv
    key: "{{ row.name | lower }}-{{ row.month }}"
    call:
      tool: category_sales
      args:
        month: "{{ period.start.year }}-{{ '%02d' % (period.start.month + row.month | int) }}"
        category: "{{ row.name }}"

  # The template does the sums, and the model only the words.
  - id: summary
    needs: [months, months_before]
    servers: []
    system: You write short, plain business summaries. Use only the facts given.
    prompt: |
      {% set sales = tasks.months.cases | map(attribute="data.revenue") | map("to_number") -%}
      {% set before = tasks.months_before.cases | map(attribute="data.revenue") | map("to_number") -%}
      {% set growth = sales | sum / before | sum - 1 -%}
      {% set best = period.start.replace(month=period.start.month + sales.index(sales | max)) -%}
      Revenue for the quarter was {{ sales | sum | money }}.
      That is {{ "up" if growth >= 0 else "down" }} {{ growth | abs | percent }} from the previous quarter.
      The best month was {{ best.strftime("%B") }}, with {{ sales | max | money }}.

      Write these facts as one short paragraph for a manager.
    expect:
      grounded: true
      contains: "{{ tasks.months.cases | map(attribute='data.revenue') | map('to_number') | sum | number }}"

outputs:
  - template: quarterly_report.html.j2
    path: out/quarterly_report_{{ period }}.pdf
