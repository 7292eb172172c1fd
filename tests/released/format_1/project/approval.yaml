secrets: [MODEL_URL]
model: {name: m, base_url: "${MODEL_URL}", price: {input: 10000, output: 0}}
timezone: UTC
concurrency: 1
servers:
  t: {script: server.py, args: ['{"name": "t"}'], tools: [refund], writes: ask}
tasks:
  - id: refund
    prompt: Refund order 1007.
