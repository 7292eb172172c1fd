- prompt: How did our three warehouses do on shipping last week?
  calls:
  - tool: warehouse_stats
    args: {warehouse: Reno}
    result: '{"shipped": 8412, "late": 193}'
  - tool: warehouse_stats
    args: {warehouse: Memphis}
    result: '{"shipped": 11275, "late": 468}'
  - tool: warehouse_stats
    args: {warehouse: Allentown}
    result: '{"shipped": 6930, "late": 87}'
  answers:
  - text: Memphis led with 11,275 shipments. Reno shipped 8,412, of which only 87 were late.
    figures:
    - - "11,275"
      - copied
    - - "8,412"
      - copied
    - - "87"
      - swapped
  - text: Memphis was busier than Reno, shipping 11,275 parcels against 8,412. It also had the most late ones (468). Allentown, the smallest site, had just 87.
    figures:
    - - "11,275"
      - copied
    - - "8,412"
      - copied
    - - "468"
      - copied
    - - "87"
      - copied
  - text: 'Reno shipped 8,412, Memphis 11,275 and Allentown 6,930: 26,617 in all.'
    figures:
    - - "8,412"
      - copied
    - - "11,275"
      - copied
    - - "6,930"
      - copied
    - - "26,617"
      - computed
  - text: "| Warehouse | Shipped | Late |\n|---|---|---|\n| Memphis | 11,275 | 468 |\n| Reno | 8,412 | 193 |\n| Allentown | 6,930 | 87 |"
    figures:
    - - "11,275"
      - copied
    - - "468"
      - copied
    - - "8,412"
      - copied
    - - "193"
      - copied
    - - "6,930"
      - copied
    - - "87"
      - copied
- prompt: Is it warmer in Lisbon or Oslo right now?
  calls:
  - tool: get_weather
    args: {city: Lisbon}
    result: Sunny, 24.6°C, humidity 52%, wind 13 km/h
  - tool: get_weather
    args: {city: Oslo}
    result: Light rain, 9.2°C, humidity 88%, wind 27 km/h
  answers:
  - text: Lisbon is much warmer than Oslo. The former is sunny at 24.6°C, while the latter is at 9.2°C with light rain.
    figures:
    - - "24.6°C"
      - copied
    - - "9.2°C"
      - copied
  - text: "- **Lisbon:** 24.6°C, humidity 52%, wind 13 km/h\n- **Oslo:** 9.2°C, humidity 88%, wind 27 km/h"
    figures:
    - - "24.6°C"
      - copied
    - - "52%"
      - copied
    - - "13 km/h"
      - copied
    - - "9.2°C"
      - copied
    - - "88%"
      - copied
    - - "27 km/h"
      - copied
  - text: Oslo is rainy and 9.2°C. Lisbon is warmer at 24.6°C, though the wind there is blowing at 27 km/h.
    figures:
    - - "9.2°C"
      - copied
    - - "24.6°C"
      - copied
    - - "27 km/h"
      - swapped
  - text: Lisbon, by 15.4°C.
    figures:
    - - "15.4°C"
      - computed
- prompt: Compare today's closes for Apple, Microsoft and Nvidia.
  calls:
  - tool: quote
    args: {ticker: AAPL}
    result: '{"close": 227.48, "change_pct": 1.32}'
  - tool: quote
    args: {ticker: MSFT}
    result: '{"close": 416.06, "change_pct": -0.74}'
  - tool: quote
    args: {ticker: NVDA}
    result: '{"close": 138.85, "change_pct": 3.19}'
  answers:
  - text: Nvidia had the best day, up 3.19% to $138.85. Apple rose 1.32% to $227.48, and Microsoft was the only one to fall, ending at $416.06.
    figures:
    - - "3.19%"
      - copied
    - [$138.85, copied]
    - - "1.32%"
      - copied
    - [$227.48, copied]
    - [$416.06, copied]
  - text: AAPL $227.48 (+1.32%), MSFT $416.06 (-0.74%), NVDA $138.85 (+3.19%).
    figures:
    - [$227.48, copied]
    - - "1.32%"
      - copied
    - [$416.06, copied]
    - [-0.74%, copied]
    - [$138.85, copied]
    - - "3.19%"
      - copied
  - text: Apple closed at $138.85, Microsoft at $416.06 and Nvidia at $227.48.
    figures:
    - [$138.85, swapped]
    - [$416.06, copied]
    - [$227.48, swapped]
  - text: "| | AAPL | MSFT | NVDA |\n|---|---|---|---|\n| Close | $227.48 | $416.06 | $138.85 |\n| Change | 1.32% | -0.74% | 3.19% |"
    figures:
    - [$227.48, copied]
    - [$416.06, copied]
    - [$138.85, copied]
    - - "1.32%"
      - copied
    - [-0.74%, copied]
    - - "3.19%"
      - copied
- prompt: How did signups trend over the first quarter?
  calls:
  - tool: signups
    args:
      month: "2025-01"
    result: '{"count": 3184}'
  - tool: signups
    args:
      month: "2025-02"
    result: '{"count": 2947}'
  - tool: signups
    args:
      month: "2025-03"
    result: '{"count": 4066}'
  answers:
  - text: The quarter opened with 2,947 signups in January and finished with 4,066 in March.
    figures:
    - - "2,947"
      - swapped
    - - "4,066"
      - copied
  - text: March was the strongest month. Its 4,066 signups beat February by 1,119, or about 38%.
    figures:
    - - "4,066"
      - copied
    - - "1,119"
      - computed
    - - "38%"
      - computed
  - text: 'January 3,184; February 2,947; March 4,066. Total: 10,197.'
    figures:
    - - "3,184"
      - copied
    - - "2,947"
      - copied
    - - "4,066"
      - copied
    - - "10,197"
      - computed
  - text: Signups slipped from 3,184 in January to 2,947 the following month, then rebounded to 4,066 in March.
    figures:
    - - "3,184"
      - copied
    - - "2,947"
      - copied
    - - "4,066"
      - copied
- prompt: 华东、华南、华北上个月的销售额分别是多少？
  calls:
  - tool: region_sales
    args: {region: 华东}
    result: '{"销售额": 5824000, "订单数": 4316}'
  - tool: region_sales
    args: {region: 华南}
    result: '{"销售额": 4371000, "订单数": 3892}'
  - tool: region_sales
    args: {region: 华北}
    result: '{"销售额": 2968000, "订单数": 2145}'
  answers:
  - text: "| 区域 | 销售额（元） | 订单数 |\n|---|---|---|\n| 华东 | 5,824,000 | 4,316 |\n| 华南 | 4,371,000 | 3,892 |\n| 华北 | 2,968,000 | 2,145 |"
    figures:
    - - "5,824,000"
      - copied
    - - "4,316"
      - copied
    - - "4,371,000"
      - copied
    - - "3,892"
      - copied
    - - "2,968,000"
      - copied
    - - "2,145"
      - copied
  - text: 华东、华南、华北的销售额分别为582.4万元、437.1万元和296.8万元。
    figures:
    - - "582.4万"
      - copied
    - - "437.1万"
      - copied
    - - "296.8万"
      - copied
  - text: 华东最高，达582.4万元，比华南多145.3万元。华北垫底，该区只有2,145笔订单。
    figures:
    - - "582.4万"
      - copied
    - - "145.3万"
      - computed
    - - "2,145"
      - copied
  - text: 华东销售额582.4万元，位居第一；华北为437.1万元，订单2,145笔。
    figures:
    - - "582.4万"
      - copied
    - - "437.1万"
      - swapped
    - - "2,145"
      - copied
- prompt: Which of these modules has the weakest coverage?
  calls:
  - tool: coverage
    args: {path: src/billing/invoice.py}
    result: "642 statements, 71 missed, 88.9% covered"
  - tool: coverage
    args: {path: src/auth/tokens.py}
    result: "318 statements, 124 missed, 61.0% covered"
  - tool: coverage
    args: {path: src/api/routes.py}
    result: "905 statements, 43 missed, 95.2% covered"
  answers:
  - text: "- `src/auth/tokens.py`: 61% (124 missed)\n- `src/billing/invoice.py`: 88.9% (71 missed)\n- `src/api/routes.py`: 95.2% (43 missed)"
    figures:
    - - "61%"
      - copied
    - - "124"
      - copied
    - - "88.9%"
      - copied
    - - "71"
      - copied
    - - "95.2%"
      - copied
    - - "43"
      - copied
  - text: '`tokens.py` is weakest at 61.0%. `invoice.py` is comfortable at 95.2%.'
    figures:
    - - "61.0%"
      - copied
    - - "95.2%"
      - swapped
  - text: '`tokens.py`, at 61.0%.'
    figures:
    - - "61.0%"
      - copied
  - text: 'The auth module is weakest: 124 of its 318 statements are untested. Billing is at 88.9% and the API routes reach 95.2%.'
    figures:
    - - "124"
      - copied
    - - "318"
      - copied
    - - "88.9%"
      - copied
    - - "95.2%"
      - copied
- prompt: What share of our tickets comes from enterprise customers?
  calls:
  - tool: ticket_count
    args: {}
    result: '{"open": 1460, "median_age_hours": 31.5}'
  - tool: ticket_count
    args: {tier: enterprise}
    result: '{"open": 219, "median_age_hours": 8.4}'
  answers:
  - text: There are 1,460 open tickets overall, with a median age of 31.5 hours. Enterprise ones are far fresher at 8.4 hours, and there are 219 of them.
    figures:
    - - "1,460"
      - copied
    - - "31.5"
      - copied
    - - "8.4"
      - copied
    - - "219"
      - copied
  - text: Enterprise customers have 219 open tickets, and their median age is 31.5 hours.
    figures:
    - - "219"
      - copied
    - - "31.5"
      - swapped
  - text: "- Enterprise: 219\n- Everyone else: 1,241\n- Total: 1,460"
    figures:
    - - "219"
      - copied
    - - "1,241"
      - computed
    - - "1,460"
      - copied
  - text: Enterprise accounts for 219 of 1,460 open tickets, or 15%.
    figures:
    - - "219"
      - copied
    - - "1,460"
      - copied
    - - "15%"
      - computed
- prompt: 北京和上海今天空气质量怎么样？
  calls:
  - tool: air_quality
    args: {city: Beijing}
    result: '{"aqi": 142, "pm25": 54.3}'
  - tool: air_quality
    args: {city: Shanghai}
    result: '{"aqi": 63, "pm25": 28.7}'
  answers:
  - text: 北京今天 AQI 为142。上海的 AQI 是63，PM2.5 浓度为54.3 μg/m³。
    figures:
    - - "142"
      - copied
    - - "63"
      - copied
    - - "54.3"
      - swapped
  - text: 北京 AQI 142，上海 AQI 63。
    figures:
    - - "142"
      - copied
    - - "63"
      - copied
  - text: "### 北京\n- AQI：142\n- PM2.5：54.3 μg/m³\n\n### 上海\n- AQI：63\n- PM2.5：28.7 μg/m³"
    figures:
    - - "142"
      - copied
    - - "54.3"
      - copied
    - - "63"
      - copied
    - - "28.7"
      - copied
  - text: 上海的空气明显好于北京：前者 AQI 为63，后者达142，相差79。
    figures:
    - - "63"
      - copied
    - - "142"
      - copied
    - - "79"
      - computed
- prompt: How many orders were refunded versus cancelled?
  calls:
  - tool: run_sql
    args: {sql: 'SELECT count(*) n, sum(total) amount FROM orders WHERE status = ''refunded'''}
    result: "n,amount\n734,52918.40"
  - tool: run_sql
    args: {sql: 'SELECT count(*) n, sum(total) amount FROM orders WHERE status = ''cancelled'''}
    result: "n,amount\n1289,87305.15"
  answers:
  - text: Cancellations outnumber refunds, 1,289 to 734. Together they were worth $140,223.55.
    figures:
    - - "1,289"
      - copied
    - - "734"
      - copied
    - ['$140,223.55', computed]
  - text: "| Status | Orders | Value |\n|---|---|---|\n| Refunded | 734 | $52,918.40 |\n| Cancelled | 1,289 | $87,305.15 |"
    figures:
    - - "734"
      - copied
    - ['$52,918.40', copied]
    - - "1,289"
      - copied
    - ['$87,305.15', copied]
  - text: "734 refunded, 1,289 cancelled."
    figures:
    - - "734"
      - copied
    - - "1,289"
      - copied
  - text: We refunded 734 orders worth $87,305.15, and another 1,289 were cancelled.
    figures:
    - - "734"
      - copied
    - ['$87,305.15', swapped]
    - - "1,289"
      - copied
- prompt: Give me the checkout service's latency percentiles.
  calls:
  - tool: get_metric
    args: {service: checkout, metric: latency_p50}
    result: '{"value": 84, "unit": "ms"}'
  - tool: get_metric
    args: {service: checkout, metric: latency_p95}
    result: '{"value": 412, "unit": "ms"}'
  - tool: get_metric
    args: {service: checkout, metric: latency_p99}
    result: '{"value": 1370, "unit": "ms"}'
  answers:
  - text: 'The median request takes 84 ms, but the tail is long: 412 ms at p95 and 1.37 s at p99.'
    figures:
    - - "84 ms"
      - copied
    - - "412 ms"
      - copied
    - - "1.37 s"
      - copied
  - text: Checkout's p50 is 84 ms and its p99 is 412 ms.
    figures:
    - - "84 ms"
      - copied
    - - "412 ms"
      - swapped
  - text: "**Checkout latency**\n- p99: 1,370 ms\n- p95: 412 ms\n- p50: 84 ms\n\nThe gap between p95 and p99 is 958 ms."
    figures:
    - - "1,370 ms"
      - copied
    - - "412 ms"
      - copied
    - - "84 ms"
      - copied
    - - "958 ms"
      - computed
  - text: p50 84 ms, p95 412 ms, p99 1,370 ms.
    figures:
    - - "84 ms"
      - copied
    - - "412 ms"
      - copied
    - - "1,370 ms"
      - copied
- prompt: 对比一下两款耳机在京东和天猫的价格。
  calls:
  - tool: get_price
    args: {product: 云雀Pro, platform: 京东}
    result: '{"price": 899}'
  - tool: get_price
    args: {product: 云雀Pro, platform: 天猫}
    result: '{"price": 859}'
  - tool: get_price
    args: {product: 海豚Air, platform: 京东}
    result: '{"price": 429}'
  - tool: get_price
    args: {product: 海豚Air, platform: 天猫}
    result: '{"price": 466}'
  answers:
  - text: "| 产品 | 京东 | 天猫 |\n|---|---|---|\n| 云雀Pro | ¥899 | ¥859 |\n| 海豚Air | ¥466 | ¥429 |"
    figures:
    - [¥899, copied]
    - [¥859, copied]
    - [¥466, swapped]
    - [¥429, swapped]
  - text: 云雀Pro：京东899元，天猫859元。海豚Air：京东429元，天猫466元。
    figures:
    - - "899"
      - copied
    - - "859"
      - copied
    - - "429"
      - copied
    - - "466"
      - copied
  - text: 云雀Pro 建议在天猫买，只要859元，比京东便宜40元；海豚Air 正相反，京东的429元更划算。
    figures:
    - - "859"
      - copied
    - - "40"
      - computed
    - - "429"
      - copied
  - text: "| 产品 | 京东 | 天猫 |\n|---|---|---|\n| 云雀Pro | ¥899 | ¥859 |\n| 海豚Air | ¥429 | ¥466 |"
    figures:
    - [¥899, copied]
    - [¥859, copied]
    - [¥429, copied]
    - [¥466, copied]
- prompt: Did traffic improve after the redesign on June 15?
  calls:
  - tool: site_traffic
    args:
      start: "2025-06-01"
      end: "2025-06-14"
    result: '{"visits": 92450, "bounce_pct": 47.8}'
  - tool: site_traffic
    args:
      start: "2025-06-15"
      end: "2025-06-28"
    result: '{"visits": 108630, "bounce_pct": 41.2}'
  answers:
  - text: June 1–14 had 92,450 visits and a bounce rate of 41.2%. June 15–28 had 108,630 visits.
    figures:
    - - "92,450"
      - copied
    - - "41.2%"
      - swapped
    - - "108,630"
      - copied
  - text: Since the redesign, the site has drawn 108,630 visits, compared with 92,450 beforehand. Bounce rate fell 6.6 points to 41.2%.
    figures:
    - - "108,630"
      - copied
    - - "92,450"
      - copied
    - - "6.6"
      - computed
    - - "41.2%"
      - copied
  - text: "| Period | Visits | Bounce |\n|---|---|---|\n| June 1–14 | 92,450 | 47.8% |\n| June 15–28 | 108,630 | 41.2% |"
    figures:
    - - "92,450"
      - copied
    - - "47.8%"
      - copied
    - - "108,630"
      - copied
    - - "41.2%"
      - copied
  - text: Yes. Visits rose from 92,450 to 108,630, up 17.5%.
    figures:
    - - "92,450"
      - copied
    - - "108,630"
      - copied
    - - "17.5%"
      - computed
- prompt: How large are the main tables?
  calls:
  - tool: table_info
    args: {table: events}
    result: rows=48200000 size_gb=36.4
  - tool: table_info
    args: {table: users}
    result: rows=1275000 size_gb=2.1
  - tool: table_info
    args: {table: payments}
    result: rows=6840000 size_gb=7.9
  - tool: table_info
    args: {table: audit_log}
    result: rows=19300000 size_gb=22.6
  answers:
  - text: "- events: 48.2M rows\n- payments: 19.3M rows\n- audit_log: 6.84M rows\n- users: 1.275M rows"
    figures:
    - - "48.2M"
      - copied
    - - "19.3M"
      - swapped
    - - "6.84M"
      - swapped
    - - "1.275M"
      - copied
  - text: "| Table | Rows | GB |\n|---|---|---|\n| events | 48.2M | 36.4 |\n| audit_log | 19.3M | 22.6 |\n| payments | 6.84M | 7.9 |\n| users | 1.275M | 2.1 |"
    figures:
    - - "48.2M"
      - copied
    - - "36.4"
      - copied
    - - "19.3M"
      - copied
    - - "22.6"
      - copied
    - - "6.84M"
      - copied
    - - "7.9"
      - copied
    - - "1.275M"
      - copied
    - - "2.1"
      - copied
  - text: events 36.4 GB, audit_log 22.6 GB, payments 7.9 GB, users 2.1 GB; 69 GB combined.
    figures:
    - - "36.4 GB"
      - copied
    - - "22.6 GB"
      - copied
    - - "7.9 GB"
      - copied
    - - "2.1 GB"
      - copied
    - - "69 GB"
      - computed
  - text: '`events` dominates with 48.2 million rows. It takes 36.4 GB, well ahead of the audit log''s 22.6 GB. By comparison, `users` is tiny at 2.1 GB.'
    figures:
    - - "48.2 million"
      - copied
    - - "36.4 GB"
      - copied
    - - "22.6 GB"
      - copied
    - - "2.1 GB"
      - copied
- prompt: 今年前三季度的净利润如何？
  calls:
  - tool: financials
    args:
      period: "2025Q1"
    result: 营业收入 18.6 亿元，净利润 2.14 亿元
  - tool: financials
    args:
      period: "2025Q2"
    result: 营业收入 21.3 亿元，净利润 2.87 亿元
  - tool: financials
    args:
      period: "2025Q3"
    result: 营业收入 19.8 亿元，净利润 1.69 亿元
  answers:
  - text: 净利润在二季度见顶，为2.87亿元，随后一个季度回落至1.69亿元，甚至低于一季度的2.14亿元。
    figures:
    - - "2.87亿"
      - copied
    - - "1.69亿"
      - copied
    - - "2.14亿"
      - copied
  - text: 第三季度营收19.8亿元，净利润2.14亿元；第二季度净利润为2.87亿元。
    figures:
    - - "19.8亿"
      - copied
    - - "2.14亿"
      - swapped
    - - "2.87亿"
      - copied
  - text: 一季度2.14亿元，二季度2.87亿元，三季度1.69亿元，累计6.70亿元。
    figures:
    - - "2.14亿"
      - copied
    - - "2.87亿"
      - copied
    - - "1.69亿"
      - copied
    - - "6.70亿"
      - computed
  - text: "- Q1：营收18.6亿，净利2.14亿\n- Q2：营收21.3亿，净利2.87亿\n- Q3：营收19.8亿，净利1.69亿"
    figures:
    - - "18.6亿"
      - copied
    - - "2.14亿"
      - copied
    - - "21.3亿"
      - copied
    - - "2.87亿"
      - copied
    - - "19.8亿"
      - copied
    - - "1.69亿"
      - copied
- prompt: What are the populations of Porto and Valencia?
  calls:
  - tool: web_search
    args: {query: Porto city population}
    result: The municipality has 248,769 residents and covers 41.4 square kilometres.
  - tool: web_search
    args: {query: Valencia city population}
    result: Latest figures show 807,693 inhabitants across 134.6 square kilometres.
  answers:
  - text: With roughly 808,000 people, Valencia is about 3.2 times the size of Porto, which has around 249,000.
    figures:
    - - "808,000"
      - copied
    - - "3.2"
      - computed
    - - "249,000"
      - copied
  - text: Valencia has 807,693 residents. Porto has 248,769, spread over 134.6 km².
    figures:
    - - "807,693"
      - copied
    - - "248,769"
      - copied
    - - "134.6"
      - swapped
  - text: The Portuguese city has 248,769 residents on 41.4 km², whereas its Spanish counterpart has 807,693 on 134.6 km².
    figures:
    - - "248,769"
      - copied
    - - "41.4"
      - copied
    - - "807,693"
      - copied
    - - "134.6"
      - copied
  - text: 'Porto: 248,769. Valencia: 807,693.'
    figures:
    - - "248,769"
      - copied
    - - "807,693"
      - copied
- prompt: How did each team do against its sprint commitment?
  calls:
  - tool: sprint_report
    args: {team: Platform}
    result: '{"committed": 64, "completed": 58}'
  - tool: sprint_report
    args: {team: Mobile}
    result: '{"committed": 47, "completed": 33}'
  - tool: sprint_report
    args: {team: Growth}
    result: '{"committed": 39, "completed": 42}'
  answers:
  - text: Platform finished 58 of 64 points, Mobile 33 of 47, and Growth 42 against 39.
    figures:
    - - "58"
      - copied
    - - "64"
      - copied
    - - "33"
      - copied
    - - "47"
      - copied
    - - "42"
      - copied
    - - "39"
      - copied
  - text: 'Only Growth beat its plan, completing 42 points. Platform came close with 58. Mobile struggled: they committed to 47 and fell 14 short.'
    figures:
    - - "42"
      - copied
    - - "58"
      - copied
    - - "47"
      - copied
    - - "14"
      - computed
  - text: "## Platform\nCompleted 58 points (90.6%).\n\n## Mobile\nCompleted 33 points (70.2%).\n\n## Growth\nCompleted 42 points (107.7%)."
    figures:
    - - "58"
      - copied
    - - "90.6%"
      - computed
    - - "33"
      - copied
    - - "70.2%"
      - computed
    - - "42"
      - copied
    - - "107.7%"
      - computed
  - text: "## Platform\nCommitted 64, completed 58.\n\n## Mobile\nCommitted 47, completed 42.\n\n## Growth\nCommitted 39, completed 33."
    figures:
    - - "64"
      - copied
    - - "58"
      - copied
    - - "47"
      - copied
    - - "42"
      - swapped
    - - "39"
      - copied
    - - "33"
      - swapped
- prompt: 各渠道的新增用户有多少？抖音占比多大？
  calls:
  - tool: new_users
    args: {channel: all}
    result: '{"new_users": 86400, "retention_pct": 34.2}'
  - tool: new_users
    args: {channel: douyin}
    result: '{"new_users": 38880, "retention_pct": 27.5}'
  - tool: new_users
    args: {channel: wechat}
    result: '{"new_users": 21350, "retention_pct": 46.1}'
  answers:
  - text: 总新增86,400人，其中抖音38,880人，占45%；微信21,350人。
    figures:
    - - "86,400"
      - copied
    - - "38,880"
      - copied
    - - "45%"
      - computed
    - - "21,350"
      - copied
  - text: 全渠道新增86,400人。抖音贡献38,880人，留存率达46.1%。
    figures:
    - - "86,400"
      - copied
    - - "38,880"
      - copied
    - - "46.1%"
      - swapped
  - text: 抖音量最大，带来38,880名新用户，但它的留存率只有27.5%，低于整体的34.2%，更不及微信的46.1%。
    figures:
    - - "38,880"
      - copied
    - - "27.5%"
      - copied
    - - "34.2%"
      - copied
    - - "46.1%"
      - copied
  - text: "- 全渠道：8.64万人\n- 抖音：约3.89万人\n- 微信：21,350人\n- 其他：26,170人"
    figures:
    - - "8.64万"
      - copied
    - - "3.89万"
      - copied
    - - "21,350"
      - copied
    - - "26,170"
      - computed
- prompt: What would 2,500 dollars get me in euros, pounds and francs?
  calls:
  - tool: convert
    args: {amount: 2500, from: USD, to: EUR}
    result: '{"converted": 2306.75}'
  - tool: convert
    args: {amount: 2500, from: USD, to: GBP}
    result: '{"converted": 1961.25}'
  - tool: convert
    args: {amount: 2500, from: USD, to: CHF}
    result: '{"converted": 2204.50}'
  answers:
  - text: You would receive 2,204.50 EUR or 1,961.25 GBP.
    figures:
    - - "2,204.50"
      - swapped
    - - "1,961.25"
      - copied
  - text: €2,306.75, £1,961.25 or CHF 2,204.50.
    figures:
    - ['€2,306.75', copied]
    - ['£1,961.25', copied]
    - - "2,204.50"
      - copied
  - text: You would get about 2,307 euros. In sterling it comes to 1,961.25, and in Swiss francs 2,204.50.
    figures:
    - - "2,307"
      - copied
    - - "1,961.25"
      - copied
    - - "2,204.50"
      - copied
  - text: "| Currency | You receive |\n|---|---|\n| EUR | 2,306.75 |\n| GBP | 1,961.25 |\n| CHF | 2,204.50 |"
    figures:
    - - "2,306.75"
      - copied
    - - "1,961.25"
      - copied
    - - "2,204.50"
      - copied
- prompt: Are we within the cloud budget across environments?
  calls:
  - tool: cloud_cost
    args: {env: production}
    result: '{"usd": 41872.30}'
  - tool: cloud_cost
    args: {env: staging}
    result: '{"usd": 6215.80}'
  - tool: cloud_cost
    args: {env: dev}
    result: '{"usd": 3948.10}'
  - tool: get_budget
    args: {category: cloud}
    result: '{"monthly_limit_usd": 55000}'
  answers:
  - text: You are under the $55,000 budget. Production cost $41,872.30, and dev cost $6,215.80.
    figures:
    - ['$55,000', copied]
    - ['$41,872.30', copied]
    - ['$6,215.80', swapped]
  - text: 'Yes: $52,036.20 spent against a $55,000 limit.'
    figures:
    - ['$52,036.20', computed]
    - ['$55,000', copied]
  - text: "- Prod: $41,872.30\n- Staging: $6,215.80\n- Dev: $3,948.10\n\nAll of it fits within the $55,000 budget."
    figures:
    - ['$41,872.30', copied]
    - ['$6,215.80', copied]
    - ['$3,948.10', copied]
    - ['$55,000', copied]
  - text: Production is the bulk at $41.9k, with staging and dev adding $6.2k and $3.9k respectively. That leaves $2,963.80 of headroom.
    figures:
    - [$41.9k, copied]
    - [$6.2k, copied]
    - [$3.9k, copied]
    - ['$2,963.80', computed]
- prompt: 从成都飞三亚、昆明、厦门，哪里最便宜？
  calls:
  - tool: search_flights
    args: {from: 成都, to: 三亚}
    result: 最低价 1180 元，飞行 155 分钟
  - tool: search_flights
    args: {from: 成都, to: 昆明}
    result: 最低价 460 元，飞行 95 分钟
  - tool: search_flights
    args: {from: 成都, to: 厦门}
    result: 最低价 835 元，飞行 170 分钟
  answers:
  - text: 昆明最便宜，只要460元；飞三亚要835元，航程155分钟。
    figures:
    - - "460"
      - copied
    - - "835"
      - swapped
    - - "155"
      - copied
  - text: 去昆明最省，票价460元，95分钟就到。其次是厦门（835元）。三亚最贵，比昆明高出720元。
    figures:
    - - "460"
      - copied
    - - "95"
      - copied
    - - "835"
      - copied
    - - "720"
      - computed
  - text: "- 成都→昆明：460元，95分钟\n- 成都→厦门：835元，170分钟\n- 成都→三亚：1180元，155分钟"
    figures:
    - - "460"
      - copied
    - - "95"
      - copied
    - - "835"
      - copied
    - - "170"
      - copied
    - - "1180"
      - copied
    - - "155"
      - copied
  - text: 昆明最便宜，460元起。
    figures:
    - - "460"
      - copied
- prompt: Which checkout variant won?
  calls:
  - tool: experiment_results
    args: {variant: control}
    result: "visitors,purchases\n20140,826"
  - tool: experiment_results
    args: {variant: one_page}
    result: "visitors,purchases\n19875,1014"
  answers:
  - text: One-page won, converting 5.10% against 4.10% for control.
    figures:
    - - "5.10%"
      - computed
    - - "4.10%"
      - computed
  - text: "| Metric | Control | One-page |\n|---|---|---|\n| Visitors | 20,140 | 19,875 |\n| Purchases | 826 | 1,014 |"
    figures:
    - - "20,140"
      - copied
    - - "19,875"
      - copied
    - - "826"
      - copied
    - - "1,014"
      - copied
  - text: Despite fewer visitors than control (19,875 vs 20,140), the one-page checkout produced 1,014 purchases. That is 188 more than the old flow managed.
    figures:
    - - "19,875"
      - copied
    - - "20,140"
      - copied
    - - "1,014"
      - copied
    - - "188"
      - computed
  - text: Control came out ahead with 1,014 purchases, while one-page had 826.
    figures:
    - - "1,014"
      - swapped
    - - "826"
      - swapped
- prompt: Compare store revenue in Austin and Denver for 2023 and 2024.
  calls:
  - tool: store_revenue
    args:
      store: Austin
      year: "2023"
    result: '{"usd": 1842000}'
  - tool: store_revenue
    args:
      store: Austin
      year: "2024"
    result: '{"usd": 2156000}'
  - tool: store_revenue
    args:
      store: Denver
      year: "2023"
    result: '{"usd": 1673000}'
  - tool: store_revenue
    args:
      store: Denver
      year: "2024"
    result: '{"usd": 1591000}'
  answers:
  - text: In 2024 Austin took $2,156,000, up from $1,842,000 a year earlier. Denver went the other way, losing $82,000 to end at $1,591,000.
    figures:
    - ['$2,156,000', copied]
    - ['$1,842,000', copied]
    - ['$82,000', computed]
    - ['$1,591,000', copied]
  - text: Austin grew from $1.84M in 2023 to $2.16M in 2024; Denver slid from $1.67M to $1.59M.
    figures:
    - [$1.84M, copied]
    - [$2.16M, copied]
    - [$1.67M, copied]
    - [$1.59M, copied]
  - text: In 2024, Austin brought in $2,156,000 and Denver $1,673,000.
    figures:
    - ['$2,156,000', copied]
    - ['$1,673,000', swapped]
  - text: "### 2023\n- Austin: $1,842,000\n- Denver: $1,673,000\n\n### 2024\n- Austin: $2,156,000\n- Denver: $1,591,000"
    figures:
    - ['$1,842,000', copied]
    - ['$1,673,000', copied]
    - ['$2,156,000', copied]
    - ['$1,591,000', copied]
- prompt: 看看这三台服务器的负载。
  calls:
  - tool: host_status
    args: {host: web-01}
    result: cpu=37.5% mem=62.1%
  - tool: host_status
    args: {host: web-02}
    result: cpu=91.8% mem=78.4%
  - tool: host_status
    args: {host: db-01}
    result: cpu=54.2% mem=86.9%
  answers:
  - text: web-01 的 CPU 高达91.8%，建议排查；db-01 内存为86.9%。
    figures:
    - - "91.8%"
      - swapped
    - - "86.9%"
      - copied
  - text: web-02 需要关注。它的 CPU 已到91.8%，远高于 web-01 的37.5%。数据库那台 CPU 正常，但内存占用达86.9%。
    figures:
    - - "91.8%"
      - copied
    - - "37.5%"
      - copied
    - - "86.9%"
      - copied
  - text: "| 指标 | web-01 | web-02 | db-01 |\n|---|---|---|---|\n| CPU | 37.5% | 91.8% | 54.2% |\n| 内存 | 62.1% | 78.4% | 86.9% |"
    figures:
    - - "37.5%"
      - copied
    - - "91.8%"
      - copied
    - - "54.2%"
      - copied
    - - "62.1%"
      - copied
    - - "78.4%"
      - copied
    - - "86.9%"
      - copied
  - text: CPU：web-01 37.5%，web-02 91.8%，db-01 54.2%。
    figures:
    - - "37.5%"
      - copied
    - - "91.8%"
      - copied
    - - "54.2%"
      - copied
- prompt: How much protein and energy is in a serving of each of these foods?
  calls:
  - tool: nutrition
    args: {food: lentils}
    result: '{"kcal": 230, "protein_g": 17.9}'
  - tool: nutrition
    args: {food: tofu}
    result: '{"kcal": 181, "protein_g": 21.8}'
  - tool: nutrition
    args: {food: quinoa}
    result: '{"kcal": 222, "protein_g": 8.1}'
  - tool: nutrition
    args: {food: chickpeas}
    result: '{"kcal": 269, "protein_g": 14.5}'
  - tool: nutrition
    args: {food: edamame}
    result: '{"kcal": 188, "protein_g": 18.4}'
  answers:
  - text: You get 17.9 g from lentils, 21.8 g from tofu, 8.1 g from quinoa, 14.5 g from chickpeas and 18.4 g from edamame. Chickpeas are the most calorific at 269 kcal.
    figures:
    - - "17.9 g"
      - copied
    - - "21.8 g"
      - copied
    - - "8.1 g"
      - copied
    - - "14.5 g"
      - copied
    - - "18.4 g"
      - copied
    - - "269"
      - copied
  - text: 'Protein, highest first: tofu 21.8 g, edamame 18.4 g, lentils 17.9 g, chickpeas 14.5 g, quinoa 8.1 g.'
    figures:
    - - "21.8 g"
      - copied
    - - "18.4 g"
      - copied
    - - "17.9 g"
      - copied
    - - "14.5 g"
      - copied
    - - "8.1 g"
      - copied
  - text: "- Tofu: 21.8 g, 181 kcal\n- Edamame: 18.4 g, 188 kcal\n- Lentils: 14.5 g, 230 kcal\n- Quinoa: 8.1 g, 222 kcal"
    figures:
    - - "21.8 g"
      - copied
    - - "181"
      - copied
    - - "18.4 g"
      - copied
    - - "188"
      - copied
    - - "14.5 g"
      - swapped
    - - "230"
      - copied
    - - "8.1 g"
      - copied
    - - "222"
      - copied
  - text: Tofu is the standout, with 21.8 g of protein for 181 kcal. Quinoa has nearly as many calories as lentils (222 versus 230) but only 8.1 g of protein.
    figures:
    - - "21.8 g"
      - copied
    - - "181"
      - copied
    - - "222"
      - copied
    - - "230"
      - copied
    - - "8.1 g"
      - copied
- prompt: How often did timeouts and refused connections show up in the logs yesterday?
  calls:
  - tool: search_logs
    args:
      query: timeout
      date: "2025-09-08"
    result: "1,873 matches in 26 files"
  - tool: search_logs
    args:
      query: connection refused
      date: "2025-09-08"
    result: "409 matches in 11 files"
  - tool: search_logs
    args:
      query: out of memory
      date: "2025-09-08"
    result: "57 matches in 4 files"
  answers:
  - text: "- \"timeout\": 1,873 hits\n- \"connection refused\": 409 hits\n- \"out of memory\": 57 hits\n\nThat is 2,339 in total."
    figures:
    - - "1,873"
      - copied
    - - "409"
      - copied
    - - "57"
      - copied
    - - "2,339"
      - computed
  - text: 'Timeouts: 1,873. Refused connections: 409.'
    figures:
    - - "1,873"
      - copied
    - - "409"
      - copied
  - text: Timeouts were by far the most common, appearing 1,873 times across 26 files. Connections were refused 409 times, and I also found 57 OOM errors.
    figures:
    - - "1,873"
      - copied
    - - "26"
      - copied
    - - "409"
      - copied
    - - "57"
      - copied
  - text: There were 1,873 timeout entries and 57 "connection refused" entries.
    figures:
    - - "1,873"
      - copied
    - - "57"
      - swapped
- prompt: 研发部和市场部的人数与平均月薪是多少？
  calls:
  - tool: hr_summary
    args: {department: Engineering}
    result: '{"headcount": 236, "avg_salary": 28400}'
  - tool: hr_summary
    args: {department: Marketing}
    result: '{"headcount": 74, "avg_salary": 19650}'
  answers:
  - text: 研发部有236人。市场部规模较小，只有74人，其平均月薪为28,400元。
    figures:
    - - "236"
      - copied
    - - "74"
      - copied
    - - "28,400"
      - swapped
  - text: 两个部门共310人。相比市场部，研发部的平均月薪高出8,750元，达到2.84万元。
    figures:
    - - "310"
      - computed
    - - "8,750"
      - computed
    - - "2.84万"
      - copied
  - text: "**研发部**\n人数236，平均月薪28,400元。\n\n**市场部**\n人数74，平均月薪19,650元。"
    figures:
    - - "236"
      - copied
    - - "28,400"
      - copied
    - - "74"
      - copied
    - - "19,650"
      - copied
  - text: 研发部236人，平均月薪28,400元；市场部74人，平均月薪19,650元。
    figures:
    - - "236"
      - copied
    - - "28,400"
      - copied
    - - "74"
      - copied
    - - "19,650"
      - copied
- prompt: Do we have enough stock of these items?
  calls:
  - tool: inventory
    args: {sku: KB-2041}
    result: '{"name": "Walnut keyboard tray", "on_hand": 342, "reserved": 118}'
  - tool: inventory
    args: {sku: LM-7730}
    result: '{"name": "Brass desk lamp", "on_hand": 96, "reserved": 89}'
  answers:
  - text: KB-2041 has 224 available; LM-7730 only 7.
    figures:
    - - "224"
      - computed
    - - "7"
      - computed
  - text: 'The keyboard tray is fine, with 342 on hand and 118 reserved. The lamp is tight: 89 of its 96 units are spoken for.'
    figures:
    - - "342"
      - copied
    - - "118"
      - copied
    - - "89"
      - copied
    - - "96"
      - copied
  - text: The brass desk lamp has 342 units on hand, with 89 reserved.
    figures:
    - - "342"
      - swapped
    - - "89"
      - copied
  - text: "| SKU | Item | On hand | Reserved |\n|---|---|---|---|\n| KB-2041 | Walnut keyboard tray | 342 | 118 |\n| LM-7730 | Brass desk lamp | 96 | 89 |"
    figures:
    - - "342"
      - copied
    - - "118"
      - copied
    - - "96"
      - copied
    - - "89"
      - copied
- prompt: What would I pay on a 15-year versus a 30-year mortgage?
  calls:
  - tool: mortgage_quote
    args:
      principal: 380000
      term: "15-year"
    result: '{"rate_pct": 5.75, "monthly": 3155.56}'
  - tool: mortgage_quote
    args:
      principal: 380000
      term: "30-year"
    result: '{"rate_pct": 6.5, "monthly": 2401.86}'
  answers:
  - text: "15-year: $3,155.56 a month. 30-year: $2,401.86."
    figures:
    - ['$3,155.56', copied]
    - ['$2,401.86', copied]
  - text: The shorter loan has the better rate, 5.75% rather than 6.5%, but it costs $753.70 more each month.
    figures:
    - - "5.75%"
      - copied
    - - "6.5%"
      - copied
    - [$753.70, computed]
  - text: Expect about $2,402 monthly at 6.5% on the 30-year, or about $3,156 at 5.75% on the 15-year.
    figures:
    - ['$2,402', copied]
    - - "6.5%"
      - copied
    - ['$3,156', copied]
    - - "5.75%"
      - copied
  - text: The 30-year comes at 5.75% and costs $2,401.86 a month; the 15-year costs $3,155.56.
    figures:
    - - "5.75%"
      - swapped
    - ['$2,401.86', copied]
    - ['$3,155.56', copied]
- prompt: 国庆前三天景区客流怎么样？
  calls:
  - tool: visitor_count
    args:
      date: "2025-10-01"
    result: 入园 42,680 人次
  - tool: visitor_count
    args:
      date: "2025-10-02"
    result: 入园 58,915 人次
  - tool: visitor_count
    args:
      date: "2025-10-03"
    result: 入园 51,240 人次
  answers:
  - text: 客流最高的是10月2日，当天入园58,915人次，较10月1日增长38.0%。
    figures:
    - - "58,915"
      - copied
    - - "38.0%"
      - computed
  - text: 首日接待约4.27万人次，次日冲到5.89万的峰值，第三天回落至5.12万，累计152,835人次。
    figures:
    - - "4.27万"
      - copied
    - - "5.89万"
      - copied
    - - "5.12万"
      - copied
    - - "152,835"
      - computed
  - text: "10月1日入园42,680人次，10月3日入园58,915人次。"
    figures:
    - - "42,680"
      - copied
    - - "58,915"
      - swapped
  - text: "10月1日42,680人次，2日58,915人次，3日51,240人次。"
    figures:
    - - "42,680"
      - copied
    - - "58,915"
      - copied
    - - "51,240"
      - copied
- prompt: Compare unemployment and inflation in Germany and Spain.
  calls:
  - tool: indicator
    args: {country: DE, series: unemployment}
    result: '{"value": 3.6}'
  - tool: indicator
    args: {country: ES, series: unemployment}
    result: '{"value": 10.9}'
  - tool: indicator
    args: {country: DE, series: inflation}
    result: '{"value": 2.2}'
  - tool: indicator
    args: {country: ES, series: inflation}
    result: '{"value": 2.8}'
  answers:
  - text: Spain's jobless rate of 10.9% is 7.3 points above Germany's. Prices are rising at a more similar pace, 2.8% in Spain and 2.2% in Germany.
    figures:
    - - "10.9%"
      - copied
    - - "7.3"
      - computed
    - - "2.8%"
      - copied
    - - "2.2%"
      - copied
  - text: 'Germany: unemployment 3.6%, inflation 2.2%. Spain: unemployment 10.9%, inflation 2.8%.'
    figures:
    - - "3.6%"
      - copied
    - - "2.2%"
      - copied
    - - "10.9%"
      - copied
    - - "2.8%"
      - copied
  - text: "| Country | Unemployment | Inflation |\n|---|---|---|\n| Germany | 3.6% | 2.2% |\n| Spain | 10.9% | 2.8% |"
    figures:
    - - "3.6%"
      - copied
    - - "2.2%"
      - copied
    - - "10.9%"
      - copied
    - - "2.8%"
      - copied
  - text: Unemployment is 3.6% in Germany and 10.9% in Spain. German inflation stands at 2.8%.
    figures:
    - - "3.6%"
      - copied
    - - "10.9%"
      - copied
    - - "2.8%"
      - swapped
- prompt: How did the two email campaigns perform by device?
  calls:
  - tool: campaign_report
    args: {campaign: Spring Sale}
    result: "device,opens,clicks\nmobile,14820,1936\ndesktop,6275,1108"
  - tool: campaign_report
    args: {campaign: Win-back}
    result: "device,opens,clicks\nmobile,5390,472\ndesktop,3144,615"
  answers:
  - text: "**Spring Sale**\n- Mobile opens: 14,820\n- Desktop opens: 3,144\n\n**Win-back**\n- Mobile opens: 5,390\n- Mobile clicks: 472"
    figures:
    - - "14,820"
      - copied
    - - "3,144"
      - swapped
    - - "5,390"
      - copied
    - - "472"
      - copied
  - text: Spring Sale did best on mobile, with 1,936 clicks to desktop's 1,108. Win-back showed the reverse pattern. Its desktop readers clicked 615 times and its mobile readers 472.
    figures:
    - - "1,936"
      - copied
    - - "1,108"
      - copied
    - - "615"
      - copied
    - - "472"
      - copied
  - text: "| Campaign | Device | Opens | Clicks |\n|---|---|---|---|\n| Spring Sale | Mobile | 14,820 | 1,936 |\n| | Desktop | 6,275 | 1,108 |\n| Win-back | Mobile | 5,390 | 472 |\n| | Desktop | 3,144 | 615 |"
    figures:
    - - "14,820"
      - copied
    - - "1,936"
      - copied
    - - "6,275"
      - copied
    - - "1,108"
      - copied
    - - "5,390"
      - copied
    - - "472"
      - copied
    - - "3,144"
      - copied
    - - "615"
      - copied
  - text: Spring Sale drew 3,044 clicks and Win-back 1,087.
    figures:
    - - "3,044"
      - computed
    - - "1,087"
      - computed
- prompt: 查一下会员和非会员的客单价。
  calls:
  - tool: run_sql
    args: {sql: 'SELECT avg(amount) aov, count(*) n FROM orders WHERE is_member = true'}
    result: "aov,n\n286.4,15732"
  - tool: run_sql
    args: {sql: 'SELECT avg(amount) aov, count(*) n FROM orders WHERE is_member = false'}
    result: "aov,n\n173.9,24518"
  answers:
  - text: 会员286.4元，非会员173.9元。
    figures:
    - - "286.4"
      - copied
    - - "173.9"
      - copied
  - text: "| 类型 | 客单价 | 订单数 |\n|---|---|---|\n| 会员 | 286.4 | 15,732 |\n| 非会员 | 173.9 | 24,518 |"
    figures:
    - - "286.4"
      - copied
    - - "15,732"
      - copied
    - - "173.9"
      - copied
    - - "24,518"
      - copied
  - text: 非会员订单更多（24,518单对15,732单），但客单价比会员低112.5元。
    figures:
    - - "24,518"
      - copied
    - - "15,732"
      - copied
    - - "112.5"
      - computed
  - text: 会员客单价为173.9元，非会员为286.4元。
    figures:
    - - "173.9"
      - swapped
    - - "286.4"
      - swapped
- prompt: What's the quickest way to the airport?
  calls:
  - tool: route
    args: {destination: airport, mode: driving}
    result: "38 min, 29.4 km"
  - tool: route
    args: {destination: airport, mode: transit}
    result: "52 min, 31.7 km"
  - tool: route
    args: {destination: airport, mode: cycling}
    result: "96 min, 26.8 km"
  answers:
  - text: Driving is quickest at 38 minutes over 31.7 km; transit takes 52 minutes.
    figures:
    - - "38"
      - copied
    - - "31.7 km"
      - swapped
    - - "52"
      - copied
  - text: Going by car takes 38 minutes, 14 fewer than public transport. The bike route is the shortest at 26.8 km, but you would need 96 minutes.
    figures:
    - - "38"
      - copied
    - - "14"
      - computed
    - - "26.8 km"
      - copied
    - - "96"
      - copied
  - text: 'Driving: 38 minutes.'
    figures:
    - - "38"
      - copied
  - text: "- Drive: 38 min (29.4 km)\n- Transit: 52 min (31.7 km)\n- Cycle: 96 min (26.8 km)"
    figures:
    - - "38 min"
      - copied
    - - "29.4 km"
      - copied
    - - "52 min"
      - copied
    - - "31.7 km"
      - copied
    - - "96 min"
      - copied
    - - "26.8 km"
      - copied
- prompt: 这次期中考试各科平均分如何？
  calls:
  - tool: exam_stats
    args: {subject: 语文}
    result: '{"avg": 81.3, "pass_pct": 96.2}'
  - tool: exam_stats
    args: {subject: 数学}
    result: '{"avg": 72.6, "pass_pct": 83.5}'
  - tool: exam_stats
    args: {subject: 英语}
    result: '{"avg": 78.9, "pass_pct": 91.4}'
  - tool: exam_stats
    args: {subject: 物理}
    result: '{"avg": 65.8, "pass_pct": 74.7}'
  - tool: roster
    args: {grade: 初二}
    result: '{"students": 418}'
  answers:
  - text: 全年级418人。平均分最高的是语文（81.3分），英语以78.9分紧随其后。物理最弱，比数学还低6.8分，及格率仅74.7%。
    figures:
    - - "418"
      - copied
    - - "81.3"
      - copied
    - - "78.9"
      - copied
    - - "6.8"
      - computed
    - - "74.7%"
      - copied
  - text: "- 语文：81.3分\n- 数学：78.9分\n- 英语：72.6分\n- 物理：65.8分"
    figures:
    - - "81.3"
      - copied
    - - "78.9"
      - swapped
    - - "72.6"
      - swapped
    - - "65.8"
      - copied
  - text: 语文81.3、数学72.6、英语78.9、物理65.8。
    figures:
    - - "81.3"
      - copied
    - - "72.6"
      - copied
    - - "78.9"
      - copied
    - - "65.8"
      - copied
  - text: 文科较好，语文和英语的及格率分别为96.2%和91.4%；理科偏弱，数学、物理平均分依次是72.6和65.8。
    figures:
    - - "96.2%"
      - copied
    - - "91.4%"
      - copied
    - - "72.6"
      - copied
    - - "65.8"
      - copied
- prompt: Did the new release make the bundle bigger?
  calls:
  - tool: build_stats
    args: {ref: v3.8.0}
    result: '{"bundle_kb": 1284, "build_seconds": 147}'
  - tool: build_stats
    args: {ref: v3.9.0}
    result: '{"bundle_kb": 1419, "build_seconds": 112}'
  answers:
  - text: 'v3.9.0 weighs 1,419 KB, up from 1,284 KB in the previous release. It builds faster, though: 112 seconds instead of 147.'
    figures:
    - - "1,419 KB"
      - copied
    - - "1,284 KB"
      - copied
    - - "112"
      - copied
    - - "147"
      - copied
  - text: "- Bundle: 1,284 KB (v3.8.0) → 1,419 KB (v3.9.0)\n- Build time: 147 s → 112 s"
    figures:
    - - "1,284 KB"
      - copied
    - - "1,419 KB"
      - copied
    - - "147 s"
      - copied
    - - "112 s"
      - copied
  - text: Yes, by 135 KB.
    figures:
    - - "135 KB"
      - computed
  - text: Yes, v3.9.0 is 1,419 KB and takes 147 seconds to build. v3.8.0 was 1,284 KB.
    figures:
    - - "1,419 KB"
      - copied
    - - "147"
      - swapped
    - - "1,284 KB"
      - copied
- prompt: 比亚迪和宁德时代现在的股价和市盈率？
  calls:
  - tool: stock_quote
    args:
      code: "002594.SZ"
    result: '{"name": "比亚迪", "price": 287.35, "pe": 23.4}'
  - tool: stock_quote
    args:
      code: "300750.SZ"
    result: '{"name": "宁德时代", "price": 254.18, "pe": 21.7}'
  answers:
  - text: 宁德时代报254.18元，比比亚迪低33.17元。估值上它也略便宜，市盈率为21.7倍，而比亚迪是23.4倍。
    figures:
    - - "254.18"
      - copied
    - - "33.17"
      - computed
    - - "21.7"
      - copied
    - - "23.4"
      - copied
  - text: 比亚迪现价287.35元。宁德时代现价254.18元，对应市盈率23.4倍。
    figures:
    - - "287.35"
      - copied
    - - "254.18"
      - copied
    - - "23.4"
      - swapped
  - text: 比亚迪287.35元，市盈率23.4倍；宁德时代254.18元，市盈率21.7倍。
    figures:
    - - "287.35"
      - copied
    - - "23.4"
      - copied
    - - "254.18"
      - copied
    - - "21.7"
      - copied
  - text: "| 股票 | 股价 | 市盈率 |\n|---|---|---|\n| 比亚迪（002594） | 287.35 | 23.4 |\n| 宁德时代（300750） | 254.18 | 21.7 |"
    figures:
    - - "287.35"
      - copied
    - - "23.4"
      - copied
    - - "254.18"
      - copied
    - - "21.7"
      - copied
