# 用中文查询示例商店上个月的销售情况（数据是程序生成的），并写成一份简报。
#   mcp-run sales_zh.yaml
# 简报保存在本文件旁的 out/ 目录下。要查别的月份，请加上 --period 2026-11。
name: 月度销售简报
model: ${MCP_RUN_MODEL:-local}
period: month
timezone: Asia/Shanghai

servers:
  商店: {module: mcprun_servers.shop}

system: 请根据工具返回的结果，用中文简短回答。数字必须照抄，不要换算。

# 工具由 call 直接调用，模型只负责写成句子。每个回答都必须是中文，并且含有工具返回的销售额。
tasks:
  - id: 总览
    call: {tool: sales_summary, args: {month: "{{ period }}"}}
    tools: []
    prompt: 商店在 {{ period }} 的销售额和订单数是多少？
    expect:
      matches: 销售|订单
      grounded: true
      that:
        - calls[0].data.revenue[1:] in answer
        - calls[0].data.orders in answer

  - id: 品类
    each:
      - {名称: 电子产品, 代码: Electronics}
      - {名称: 厨房用品, 代码: Kitchen}
      - {名称: 户外用品, 代码: Outdoor}
      - {名称: 玩具, 代码: Toys}
    key: "{{ row.名称 }}"
    call: {tool: category_sales, args: {month: "{{ period }}", category: "{{ row.代码 }}"}}
    tools: []
    prompt: "{{ row.名称 }}在 {{ period }} 的销售额是多少？"
    expect:
      matches: 销售
      grounded: true
      that: calls[0].data.revenue[1:] in answer

outputs:
  - template: sales_zh.md.j2
    path: out/销售简报_{{ period }}.md
