# Prices an order with three servers at once: the order is in a file, the product's price comes from a
# search over sample pages, and the delivery fee is on a web page. It needs Node.js.
#   pipx install mcp-server-fetch==2026.10.24
#   python3 -m http.server 8000 --bind 127.0.0.1 --directory sample/site &
#   DELIVERY_PAGE=http://127.0.0.1:8000/delivery.txt mcp-run several_servers.yaml
name: Price of an order
model: ${MCP_RUN_MODEL:-local}

vars:
  page: ${DELIVERY_PAGE}

servers:
  demo: {module: mcprun_servers.demo}
  files:
    command: npx
    args: [-y, "@modelcontextprotocol/server-filesystem@2026.8.31", sample/orders]
    writes: deny
  web:
    command: mcp-server-fetch
    # This lets it reach your own machine and network. Leave it out for a public page.
    args: [--allow-private-ips]

system: Answer in one sentence from the tool's result.
limits: {tool_calls: 3}

tasks:
  - id: order
    call: {tool: files.read_text_file, args: {path: order.txt}}
    tools: []
    prompt: Which product is ordered?
    expect:
      grounded: true

  - id: price   # the model words the search, and below it picks the numbers to add
    needs: order
    tools: [demo.web_search]
    prompt: "{{ tasks.order.answer }} What is the price of that product?"
    expect:
      calls: [web_search]
      matches: \$\d
      grounded: true

  - id: delivery
    call: {tool: web.fetch, args: {url: "{{ vars.page }}"}}
    tools: []
    prompt: What is the delivery fee?
    expect:
      matches: \$\d
      grounded: true

  - id: total
    needs: [price, delivery]
    tools: [demo.add]
    prompt: |
      {{ tasks.price.answer }}
      {{ tasks.delivery.answer }}
      Add up the price and the delivery fee, and say the total.
    expect:
      calls: [add]
      grounded: true
      that:
        - calls[0].args.numbers | length == 2
        - '"$%g" % calls[0].args.numbers[0] in tasks.price.answer'
        - '"$%g" % calls[0].args.numbers[1] in tasks.delivery.answer'
        - calls[0].result in answer
