# Works through sample support tickets. It cancels an order only if it has not shipped, and refunds up to $50.
#   mcp-run jobs/customer_service.yaml
# Ticket T4 is for more, so a terminal asks you. With no terminal it waits, and the exit code is 3.
# The orders and their ledger are in jobs/out/desk.db. Delete that file to start again.
name: Support tickets
model: ${MCP_RUN_MODEL:-local}

servers:
  desk:
    module: mcprun_servers.desk
    args: [out/desk.db]
    writes:
      cancel_order: true
      refund: args.amount <= 50

system: You work at a shop's support desk. Use the tool, then answer in one sentence.
limits: {tool_calls: 2}

# `expect` is checked only after the writes are sent, so `when` keeps a shipped order from being cancelled.
tasks:
  - id: look_up
    each: sample/tickets.csv
    tools: [get_order]
    prompt: What is the status of order {{ row.order }}?
    expect:
      calls: [{tool: get_order, args: {order_id: "{{ row.order }}"}}]
      max_calls: 1
      that: calls[0].data.status in answer | lower

  - id: cancel
    each: sample/tickets.csv
    needs: look_up
    partial: true   # one bad ticket does not hold up the others
    when: >-
      row.wants == "cancel" and row.id in
      tasks.look_up.cases | selectattr("calls.0.data.status", "==", "processing") | map(attribute="key")
    tools: [cancel_order]
    prompt: Cancel order {{ row.order }}.
    expect:
      calls: [{tool: cancel_order, args: {order_id: "{{ row.order }}"}}]
      max_calls: 1
      grounded: true

  - id: refund
    each: sample/tickets.csv
    needs: look_up
    partial: true
    when: >-
      row.wants == "refund" and row.id in
      tasks.look_up.cases | selectattr("calls.0.data.refunded", "==", 0) | map(attribute="key")
    tools: [refund]
    prompt: Refund ${{ row.amount }} for order {{ row.order }}.
    expect:
      calls: [{tool: refund, args: {order_id: "{{ row.order }}", amount: "{{ row.amount }}"}}]
      max_calls: 1
      grounded: true
