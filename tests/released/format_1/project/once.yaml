secrets: [MODEL_URL]
model: {name: m, base_url: "${MODEL_URL}", price: {input: 10000, output: 0}}
timezone: UTC
concurrency: 1
tasks:
  - id: reply
    each: tickets.csv
    once: true
    prompt: Answer ticket {{ row.id }}.
  - id: digest
    needs: reply
    prompt: "List: {% for case in tasks.reply.cases %}{{ case.answer }} {% endfor %}"
