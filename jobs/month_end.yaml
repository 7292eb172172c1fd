# Last month's invoices in Postgres, as a page with a section for each region.
#   pipx install postgres-mcp==0.3.0 --preinstall 'mcp<2'     # it needs Python 3.12 or later
#   export DATABASE_URI=postgresql://localhost/sample
#   psql "$DATABASE_URI" -f sample/invoices.sql               # 120,000 sample invoices, in a new table
#   MCP_RUN_MODEL=deepseek:deepseek-flash mcp-run month_end.yaml
# Postgres does the sums, and the model writes one sentence for each region.
# Name any capable model. The local one miscopies some amounts, and `grounded` then fails the job.
name: Month-end invoices
model: ${MCP_RUN_MODEL:-local}
period: month

servers:
  db:
    command: postgres-mcp
    env: {DATABASE_URI: "${DATABASE_URI}"}
    read_only: {execute_sql: args.sql is select}
    writes: deny

tasks:
  - id: totals
    call:
      tool: execute_sql
      args:
        sql: |
          SELECT region, count(*) AS invoices, sum(amount) AS billed,
                 coalesce(sum(amount) FILTER (WHERE NOT paid), 0) AS unpaid
          FROM invoices
          WHERE issued_on >= {{ period.start | sql }} AND issued_on < {{ period.end | sql }}
          GROUP BY region
          ORDER BY billed DESC

  - id: region
    needs: totals
    each: {from: tasks.totals.data | from_python}   # this server prints its rows as Python does
    key: "{{ row.region }}"
    call:
      tool: execute_sql
      args:
        sql: |
          SELECT customer, count(*) AS invoices, sum(amount) AS unpaid
          FROM invoices
          WHERE region = {{ row.region | sql }} AND NOT paid
            AND issued_on >= {{ period.start | sql }} AND issued_on < {{ period.end | sql }}
          GROUP BY customer
          ORDER BY unpaid DESC, customer
          LIMIT 5
    tools: []
    system: You write for a finance manager. Answer in one sentence, and copy figures exactly.
    prompt: Which customer has the largest unpaid amount, and how many dollars is it?
    expect:
      grounded: true

outputs:
  - {template: month_end.html.j2, path: "out/month_end_{{ period }}.html"}
