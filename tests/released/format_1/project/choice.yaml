secrets: [MODEL_URL]
model: {name: m, base_url: "${MODEL_URL}", price: {input: 10000, output: 0}}
timezone: UTC
concurrency: 1
servers:
  t: {script: server.py, args: ['{"name": "t"}'], tools: [echo, save], writes: allow}
tasks:
  - id: choose
    each: [{id: read, tool: echo}, {id: write, tool: save}]
    prompt: Choose a tool to {{ row.id }} with.
    expect:
      calls: [{tool: "{{ row.tool }}"}]
