secrets: [MODEL_URL]
model: {name: m, base_url: "${MODEL_URL}", price: {input: 10000, output: 0}}
timezone: UTC
concurrency: 1
schedule: "0 6 * * *"
period: day
tasks:
  - id: news
    prompt: Give the news of {{ period }}.
