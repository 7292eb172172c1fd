secrets: [MODEL_URL]
model: {name: m, base_url: "${MODEL_URL}", price: {input: 10000, output: 0}}
timezone: UTC
concurrency: 1
servers:
  t: {script: server.py, args: ['{"name": "t"}'], tools: [refund], writes: allow}
tasks:
  - id: pay
    each: [{id: c, amount: 30}, {id: b, amount: 20}, {id: a, amount: 10}]
    prompt: Pay back {{ row.amount }}.
  - id: total
    needs: pay
    servers: []
    prompt: "Add up: {% for case in tasks.pay.cases %}{{ case.answer }} {% endfor %}"
