secrets: [MODEL_URL]
model: {name: m, base_url: "${MODEL_URL}", price: {input: 10000, output: 0}}
timezone: UTC
concurrency: 1
name: Monthly report
period: month
system: You report on a shop.
servers:
  t: {script: server.py, args: ['{"name": "t"}'], tools: [echo, raw, refund], writes: ask}
tasks:
  - id: sales
    prompt: Chart the sales of {{ period }}.
    attach: [notes.md, logo.png]
    expect:
      calls: [{tool: echo}]
      contains: "1,250"
      grounded: true
      judge: It names the revenue.
  - id: region
    each: [{id: west}, {id: 华东}, {id: "10"}, {id: "9"}, {id: closed}, {id: east}]
    when: row.id != "closed"
    servers: []
    prompt: Describe region {{ row.id }}.
  - id: refund
    prompt: Refund the broken kettle.
  - id: busy
    servers: []
    model:
      name: overloaded
      base_url: "${MODEL_URL}"
      price: {input: 10000, output: 0}
      fallback: {name: m, base_url: "${MODEL_URL}", price: {input: 10000, output: 0}}
    prompt: Greet the board.
  - id: board
    needs: sales
    servers: []
    prompt: "Sum up: {{ tasks.sales.answer }}"
    output: {type: object, properties: {revenue: {type: number}}, required: [revenue]}
