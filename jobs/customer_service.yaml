# Works through sample support tickets. It cancels an order only if it has not shipped, and refunds up to $50.
#   MCP_RUN_MODEL=deepseek:deepseek-flash mcp-run customer_service.yaml
# Name any capable model. The local one is too small to weigh the condition, and on it the job fails.
# Ticket T4 is for more than $50, so a terminal asks you. With no terminal it waits for `mcp-run approve`.
# The orders and their ledger are in out/desk.db. Delete that file to start again.
name: Support tickets
model: ${MCP_RUN_MODEL:-local}

servers:
  desk:
    module: mcprun_servers.desk
    args: [out/desk.db]
    writes:
      cancel_order: true
      refund: args.amount <= 50

system: You work at a shop's support desk. Answer in one sentence.
limits: {tool_calls: 3}

tasks:
  - id: ticket
    each: sample/tickets.csv
    call: {tool: get_order, args: {order_id: "{{ row.order }}"}}   # read before the model can write anything
    tools: [cancel_order, refund]
    prompt: >-
      {% if row.wants == "cancel" -%}
      The customer wants to cancel order {{ row.order }}. Cancel it only if it has not shipped.
      {%- else -%}
      The customer wants ${{ row.amount }} back for order {{ row.order }}. Refund it only if nothing has been refunded yet.
      {%- endif %}
    expect:
      grounded: true
      that:
        - calls | rejectattr("args.order_id", "==", row.order) | length == 0
        - >-
          calls | selectattr("tool", "==", "cancel_order") | length
          == (1 if row.wants == "cancel" and calls[0].data.status == "processing" else 0)
        - >-
          calls | selectattr("tool", "==", "refund") | map(attribute="args.amount") | sum
          == (row.amount if row.wants == "refund" and calls[0].data.refunded == 0 else 0)
