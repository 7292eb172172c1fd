# Labels the new support tickets in Postgres, and logs each in out/triage.csv.
#   pipx install postgres-mcp==0.3.0 --preinstall 'mcp<2'     # it needs Python 3.12 or later
#   export DATABASE_URI=postgresql://localhost/sample
#   psql "$DATABASE_URI" -f sample/tickets.sql                # 3,000 sample tickets, in a new table
#   mcp-run daily_triage.yaml --var tickets=5                 # without --var, up to 10,000
# A risky ticket's label is not written until you approve it. If a run is killed, run the same command again.
# Set MCP_RUN_MODEL to a larger model for real tickets: the local one misjudges some labels and risks.
name: Daily triage
model: ${MCP_RUN_MODEL:-local}
period: day

vars:
  tickets: 10000

servers:
  db:
    command: postgres-mcp
    env: {DATABASE_URI: "${DATABASE_URI}"}
    read_only: {execute_sql: args.sql is select}
    writes: {execute_sql: not row.output.risky}

tasks:
  - id: tickets
    call:
      tool: execute_sql
      args:
        sql: SELECT id, body FROM tickets WHERE status = 'open' ORDER BY id DESC LIMIT {{ vars.tickets | sql }}

  - id: classify
    needs: tickets
    each: {from: tasks.tickets.data | from_python}   # this server prints its rows as Python does
    once: true    # a ticket that an earlier run has classified keeps its answer
    servers: []   # so a ticket's text cannot talk the model into running SQL
    system: >-
      Label the support ticket as billing, shipping or account.
      It is risky only if it threatens legal action.
    prompt: "{{ row.body }}"
    output:
      properties:
        label: {enum: [billing, shipping, account]}
        risky: {type: boolean}
      required: [label, risky]

  - id: label
    needs: classify
    partial: true   # one ticket that could not be classified does not hold up the others
    each: {from: tasks.classify.cases}
    key: "{{ row.key }}"
    once: true
    call:
      tool: execute_sql
      args:
        sql: UPDATE tickets SET label = {{ row.output.label | sql }} WHERE id = {{ row.row.id | sql }} RETURNING id
    expect:
      that: calls[0].result != "[]"   # an UPDATE that finds no row is no error in SQL

outputs:
  - task: label
    path: out/triage.csv
    append: true
    columns: {ticket: row.key, label: row.output.label, risky: row.output.risky, status: status}
