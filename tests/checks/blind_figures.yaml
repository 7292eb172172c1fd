# Model-labelled answers, written before their author had read the code that traces figures.
# Each answer is followed by its figures, in order, with what each one is.
- result: |
    {"quarter": "Q3", "regions": [
     {"region": "North", "revenue_usd": 482310.55, "orders": 1843, "growth_pct": 6.4},
     {"region": "South", "revenue_usd": 391204.10, "orders": 1522, "growth_pct": -12.3},
     {"region": "East", "revenue_usd": 275880.00, "orders": 968, "growth_pct": 2.1},
     {"region": "West", "revenue_usd": 510442.35, "orders": 1533, "growth_pct": -0.8}]}
  answers:
    - ["North brought in $482,310.55 from 1,843 orders.", copied, copied]
    - ["West led with about $510k, although it slipped 0.8%.", copied, copied]
    - ["South's revenue was $482,310.55.", swapped]
    - ["South grew 12.3% on the quarter.", sign]
    - ["South fell 12.3%, while North rose 6.4%.", copied, copied]
    - ["Revenue across all regions came to $1,659,837.", computed]
    - ["North ($482,311) was ahead of South ($391,204) by $91,107.", copied, copied, computed]
    - ["The company has 1,843 employees.", swapped]
    - ["East's margin was 18.5% on costs of $224k.", invented, invented]
    - ["北区收入为48.2万美元，同比增长6.4%。", copied, copied]
    - ["南区同比增长12.3%。", sign]
    - ["四个区域共有5,866笔订单。", computed]
- result: |
    sku,product,stock,price_jpy,returns
    A-100,Kettle,340,4980,12
    A-101,Toaster,85,7200,31
    A-102,Blender,0,12800,7
    A-103,Rice cooker,126,23500,19
    A-104,Coffee grinder,58,6450,4
  answers:
    - ["The rice cooker costs ¥23,500 and 126 are in stock.", copied, copied]
    - ["The blender sells for $12,800.", swapped]
    - ["We hold 340 toasters.", swapped]
    - ["There were 73 returns in all, 31 of them toasters.", computed, copied]
    - ["The average price is ¥10,986.", computed]
    - ["Kettles have a return rate of 9% and 410 more are on order.", invented, invented]
    - ["Toaster 库存为85台，退货31件。", copied, copied]
    - ["Kettle 的库存为58台。", swapped]
- result: |
    | 部门 | 预算(元) | 实际支出(元) | 人数 | 同比 |
    | --- | --- | --- | --- | --- |
    | 研发部 | 3,200,000 | 2,954,300 | 86 | +8.5% |
    | 市场部 | 1,500,000 | 1,687,250 | 34 | -4.2% |
    | 客服部 | 640,000 | 598,120 | 52 | -11.0% |
    | 财务部 | 420,000 | 401,800 | 13 | +1.7% |
  answers:
    - ["研发部实际支出295.43万元，同比上升8.5%。", copied, copied]
    - ["市场部预算150万元，实际支出1,687,250元，超支187,250元。", copied, copied, computed]
    - ["客服部同比增长11.0%。", sign]
    - ["财务部下降了1.7%。", sign]
    - ["市场部现有86人。", swapped]
    - ["研发部的预算是2,954,300元。", swapped]
    - ["全公司合计185人，预算总额576万元。", computed, computed]
    - ["客服部满意度达到93%，处理工单4,210件。", invented, invented]
    - ["R&D spent 2,954,300 yuan.", copied]
- result: |
    {"service": "checkout", "window": "24h", "requests": 184220, "errors": 921,
     "latency_ms": {"p50": 112, "p95": 438, "p99": 1270}, "uptime": 0.9987, "error_change": -0.35}
  answers:
    - ["Checkout served 184,220 requests with 921 errors, an error rate of 0.5%.", copied, copied, computed]
    - ["Uptime was 99.87% and p95 latency was 438 ms.", copied, copied]
    - ["The p99 latency was 438 ms.", swapped]
    - ["Errors are up 35% on yesterday.", sign]
    - ["About 27,000 customers were affected, costing $47k.", invented, invented]
- result: |
    Tickets closed in March: 412 (February: 365). Median first reply: 38 minutes.
    Open backlog: 97 tickets. Satisfaction: 4.6 out of 5 from 203 ratings.
  answers:
    - ["The team closed 412 tickets in March against 365 in February, up 12.9%.", copied, copied, computed]
    - ["That is 47 more tickets: 412, after 365.", computed, copied, copied]
    - ["The backlog stands at 97 and the median first reply took 38 minutes.", copied, copied]
    - ["Some 64% of tickets were solved at first contact, and 29 were escalated.", invented, invented]
    - ["三月关闭了412张工单，二月为365张，下降12.9%。", copied, copied, sign]
    - ["平均处理时间为55分钟。", invented]
