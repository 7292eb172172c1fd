secrets: [MODEL_URL]
model: {name: m, base_url: "${MODEL_URL}", price: {input: 10000, output: 0}}
timezone: UTC
concurrency: 1
budget: {monthly_cost: 3}  # each reply costs $1
tasks:
  - id: count
    each: [{id: shelf}, {id: store}]
    prompt: Count the {{ row.id }}.
