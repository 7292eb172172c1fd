# Made-up data, model-written and model-labelled.
- prompt: "How did each sales region do in Q3 compared with Q2?"
  result: |
    [
      {"region": "Northeast", "q2_revenue_usd": 412300, "q3_revenue_usd": 468900, "deals": 87},
      {"region": "Southeast", "q2_revenue_usd": 355800, "q3_revenue_usd": 331200, "deals": 64},
      {"region": "Midwest", "q2_revenue_usd": 289400, "q3_revenue_usd": 301750, "deals": 59},
      {"region": "Mountain", "q2_revenue_usd": 142600, "q3_revenue_usd": 158300, "deals": 31},
      {"region": "Pacific", "q2_revenue_usd": 521900, "q3_revenue_usd": 497400, "deals": 96}
    ]
  answers:
    - text: "Pacific is still the largest region at **$497.4k** from 96 deals, though it slipped 4.7%. Northeast follows with $468.9k."
      figures: [["$497.4k", copied], ["96", copied], ["4.7%", computed], ["$468.9k", copied]]
    - text: "- Northeast: $468,900, up 13.7%\n- Southeast: $331,200, up 6.9%\n- Midwest: $301,750 on 64 deals"
      figures: [["$468,900", copied], ["13.7%", computed], ["$331,200", copied], ["6.9%", sign], ["$301,750", copied], ["64", swapped]]
    - text: "第三季度总收入约 **175.8万美元**。Pacific 以 49.7万美元居首，其中续约客户贡献了 62%；Mountain 最少，为 15.8万美元。"
      figures: [["175.8万", computed], ["49.7万", copied], ["62%", invented_percentage], ["15.8万", copied]]
    - text: "Mountain closed 31 deals worth $158,300, the largest of them coming in at $23,800. Revenue there rose 11.0% on Q2."
      figures: [["31", copied], ["$158,300", copied], ["$23,800", invented_amount], ["11.0%", computed]]
- prompt: "汇总一下各门店上周的经营情况。"
  result: |
    门店,销售额,上期销售额,订单数,退货单数
    徐汇店,286400,263100,1842,37
    静安店,315700,334900,1967,52
    浦东店,402800,371500,2615,44
    闵行店,178300,182600,1204,29
    宝山店,125200,109800,893,18
    虹口店,154900,160700,1076,23
  answers:
    - text: "上周**浦东店**表现最好，销售额 40.28万元，订单 2,615 单，环比增长 8.4%。宝山店规模最小，为 12.5万元。"
      figures: [["40.28万", copied], ["2,615", copied], ["8.4%", computed], ["12.5万", copied]]
    - text: "静安店销售额 315,700 元，较上期增加 19,200 元；退货 52 单，为各店最多。退货率约 2.6%。"
      figures: [["315,700", copied], ["19,200", sign], ["52", copied], ["2.6%", computed]]
    - text: "- 徐汇店：28.6万元，退货 44 单\n- 闵行店：17.8万元，新增会员 216 人\n- 全部门店订单合计 9,597 单"
      figures: [["28.6万", copied], ["44", swapped], ["17.8万", copied], ["216", invented_count], ["9,597", computed]]
    - text: "虹口店完成 1,076 单，销售额 15.49万元，客单价约 144 元，毛利约 4.7万元。"
      figures: [["1,076", copied], ["15.49万", copied], ["144", computed], ["4.7万", invented_amount]]
- prompt: "Summarise last week's support queues. Our first-response target is 30 minutes."
  result: |
    | queue | opened | resolved | first_response_min | csat_pct | prev_csat_pct |
    | --- | --- | --- | --- | --- | --- |
    | Billing | 642 | 611 | 24 | 88.5 | 86.1 |
    | Login | 918 | 902 | 12 | 92.3 | 93.4 |
    | Shipping | 774 | 689 | 47 | 79.8 | 84.6 |
    | Returns | 356 | 341 | 33 | 85.2 | 83.9 |
    | Integrations | 187 | 149 | 68 | 81.7 | 80.2 |
  answers:
    - text: "Integrations (68 min), Shipping (47 min) and Returns (33 min) all missed the 30-minute target. Integrations overshot it by 38 minutes."
      figures: [["68", copied], ["47", copied], ["33", copied], ["30", copied], ["38", computed]]
    - text: "Shipping resolved 689 of 774 tickets, leaving 85 open. Its CSAT improved by 4.8 points, and 41 tickets were escalated."
      figures: [["689", copied], ["774", copied], ["85", computed], ["4.8", sign], ["41", invented_count]]
    - text: "上周共新建工单 2,877 张。Login 队列量最大（918 张），满意度 92.3%；Billing 的满意度为 85.2%。"
      figures: [["2,877", computed], ["918", copied], ["92.3%", copied], ["85.2%", swapped]]
    - text: "**Billing** looks healthy: 611 tickets resolved, a 95.2% resolution rate, with 73% settled on first contact."
      figures: [["611", copied], ["95.2%", computed], ["73%", invented_percentage]]
- prompt: "Give me the headcount update by department."
  result: |
    department,headcount_jan,headcount_jun,open_roles,avg_salary_usd
    Engineering,214,238,19,142500
    Sales,126,117,11,98400
    Marketing,48,52,4,91200
    Finance,33,35,2,104800
    Customer Care,162,149,14,52600
    Legal,12,13,1,156300
    People,21,22,3,87900
  answers:
    - text: "Engineering grew from 214 to **238** people (+11.2%) and is still hiring for 19 roles."
      figures: [["214", copied], ["238", copied], ["+11.2%", computed], ["19", copied]]
    - text: "Customer Care added 13 people and now stands at 149. Sales has 117 staff and 14 open roles."
      figures: [["13", sign], ["149", copied], ["117", copied], ["14", swapped]]
    - text: "截至六月，公司共有 626 名员工。法务部平均年薪最高，为 15.63万美元；市场部有 52 人，其中 9 人为远程办公。"
      figures: [["626", computed], ["15.63万", copied], ["52", copied], ["9", invented_count]]
    - text: "Finance averages $104.8k in salary across 35 employees, with a typical bonus of $12,400. Marketing averages $91.2k. Company-wide, 54 roles are open."
      figures: [["$104.8k", copied], ["35", copied], ["$12,400", invented_amount], ["$91.2k", copied], ["54", computed]]
- prompt: "各条干线九月的运输表现如何？"
  result: |
    | 线路 | 运单数 | 准时率(%) | 上月准时率(%) | 运费(元) |
    | --- | --- | --- | --- | --- |
    | 上海-成都 | 3420 | 91.4 | 93.8 | 1286000 |
    | 广州-武汉 | 2875 | 96.2 | 94.5 | 742500 |
    | 北京-西安 | 1960 | 94.7 | 92.1 | 618300 |
    | 深圳-昆明 | 1345 | 87.9 | 90.6 | 563800 |
    | 杭州-沈阳 | 1108 | 89.3 | 88.2 | 497200 |
  answers:
    - text: "广州-武汉线准时率最高，达 **96.2%**，较上月提升 1.7 个百分点；深圳-昆明线最低，仅 87.9%。两者相差 8.3 个百分点。"
      figures: [["96.2%", copied], ["1.7", computed], ["87.9%", copied], ["8.3", computed]]
    - text: "上海-成都线承运 3,420 单，运费 128.6万元，准时率环比上升 2.4 个百分点。延误中约 38% 由天气造成。"
      figures: [["3,420", copied], ["128.6万", copied], ["2.4", sign], ["38%", invented_percentage]]
    - text: "| 线路 | 运单数 | 运费 |\n|---|---|---|\n| 北京-西安 | 1,960 | 61.8万元 |\n| 杭州-沈阳 | 1,345 | 49.7万元 |"
      figures: [["1,960", copied], ["61.8万", copied], ["1,345", swapped], ["49.7万", copied]]
    - text: "September freight spend came to ¥3.71M. Guangzhou–Wuhan moved 2,875 shipments at about ¥258 each, and 27 of them arrived damaged."
      figures: [["¥3.71M", computed], ["2,875", copied], ["¥258", computed], ["27", invented_count]]
- prompt: "Did yesterday's release change service latency?"
  result: |
    [
      {"service": "auth", "p95_before_ms": 142, "p95_after_ms": 118, "requests": 884000, "errors": 265},
      {"service": "checkout", "p95_before_ms": 386, "p95_after_ms": 471, "requests": 213500, "errors": 1922},
      {"service": "search", "p95_before_ms": 254, "p95_after_ms": 231, "requests": 1460000, "errors": 730},
      {"service": "catalog", "p95_before_ms": 97, "p95_after_ms": 104, "requests": 2210000, "errors": 442},
      {"service": "payments", "p95_before_ms": 512, "p95_after_ms": 498, "requests": 176800, "errors": 619},
      {"service": "notifications", "p95_before_ms": 73, "p95_after_ms": 69, "requests": 655000, "errors": 131}
    ]
  answers:
    - text: "Yes. **checkout** regressed from 386 ms to 471 ms (+22%) and logged 1,922 errors."
      figures: [["386 ms", copied], ["471 ms", copied], ["+22%", computed], ["1,922", copied]]
    - text: "- auth: p95 now 118 ms, 24 ms faster\n- search: p95 now 231 ms, 23 ms slower\n- payments: p95 now 512 ms"
      figures: [["118 ms", copied], ["24 ms", computed], ["231 ms", copied], ["23 ms", sign], ["512 ms", swapped]]
    - text: "checkout 的错误率为 0.9%，影响约 1,340 名用户。catalog 处理了 221万次请求，p95 为 104 毫秒。"
      figures: [["0.9%", computed], ["1,340", invented_count], ["221万", copied], ["104", copied]]
    - text: "search served 1.46M requests with just 730 errors, helped by a cache hit rate of 94.6%. Errors across all services came to 4,109."
      figures: [["1.46M", copied], ["730", copied], ["94.6%", invented_percentage], ["4,109", computed]]
- prompt: "Report ward activity for August."
  result: |
    | ward | beds | admissions | prev_admissions | avg_stay_days | occupancy_pct |
    | --- | --- | --- | --- | --- | --- |
    | Cardiology | 42 | 218 | 197 | 5.3 | 88.7 |
    | Orthopaedics | 36 | 164 | 181 | 6.1 | 89.6 |
    | Maternity | 28 | 246 | 232 | 2.4 | 68.0 |
    | Paediatrics | 24 | 153 | 176 | 3.2 | 65.8 |
    | Oncology | 30 | 104 | 99 | 8.5 | 95.1 |
  answers:
    - text: "Oncology was the fullest ward at **95.1%** occupancy across 30 beds, with stays averaging 8.5 days. The wards have 160 beds between them."
      figures: [["95.1%", copied], ["30", copied], ["8.5", copied], ["160", computed]]
    - text: "There were 885 admissions in total. Maternity led with 246, Paediatrics rose 13.1% to 153, and Cardiology had 17 readmissions."
      figures: [["885", computed], ["246", copied], ["13.1%", sign], ["153", copied], ["17", invented_count]]
    - text: "心内科八月收治 218 人，比上月多 21 人，平均住院 6.1 天，床位使用率 88.7%。"
      figures: [["218", copied], ["21", computed], ["6.1", swapped], ["88.7%", copied]]
    - text: "Orthopaedics admitted 164 patients, down from 181, at an average cost of $8,750 per stay."
      figures: [["164", copied], ["181", copied], ["$8,750", invented_amount]]
- prompt: "请总结各光伏电站本月的发电情况。"
  result: |
    [
      {"电站": "青石滩", "装机容量_MW": 120, "发电量_MWh": 17640, "去年同期_MWh": 16380, "电费收入_万元": 582.1},
      {"电站": "白杨沟", "装机容量_MW": 80, "发电量_MWh": 10920, "去年同期_MWh": 11750, "电费收入_万元": 371.3},
      {"电站": "红柳坡", "装机容量_MW": 150, "发电量_MWh": 22850, "去年同期_MWh": 21400, "电费收入_万元": 731.2},
      {"电站": "沙湾", "装机容量_MW": 60, "发电量_MWh": 8130, "去年同期_MWh": 8620, "电费收入_万元": 284.6},
      {"电站": "东岭", "装机容量_MW": 45, "发电量_MWh": 5470, "去年同期_MWh": 5110, "电费收入_万元": 196.9}
    ]
  answers:
    - text: "本月总发电量 **65,010 MWh**。红柳坡贡献最大，发电 22,850 MWh，收入 731.2万元。其发电量占总量的 35.1%。"
      figures: [["65,010", computed], ["22,850", copied], ["731.2万", copied], ["35.1%", computed]]
    - text: "白杨沟发电 10,920 MWh，同比增长 7.1%；沙湾发电 8,130 MWh，弃光率为 3.6%。"
      figures: [["10,920", copied], ["7.1%", sign], ["8,130", copied], ["3.6%", invented_percentage]]
    - text: "青石滩装机 120 MW，发电量同比增长 7.7%，电费收入 582.1万元，运维支出 48.5万元。"
      figures: [["120", copied], ["7.7%", computed], ["582.1万", copied], ["48.5万", invented_amount]]
    - text: "东岭规模最小，装机仅 60 MW，本月发电 5,470 MWh，比去年同期多 360 MWh。"
      figures: [["60", swapped], ["5,470", copied], ["360", computed]]
- prompt: "How did first-year courses go this term?"
  result: |
    course,enrolled,passed,mean_score,last_year_mean
    Calculus,312,241,66.4,69.8
    Biology,268,236,74.1,72.5
    Programming,405,338,71.9,68.2
    Economics,227,198,70.3,71.6
    Writing,184,175,78.6,77.7
    Chemistry,196,152,64.8,67.3
  answers:
    - text: "Writing had the best pass rate, **95.1%** (175 of 184). Chemistry had the lowest mean score at 64.8."
      figures: [["95.1%", computed], ["175", copied], ["184", copied], ["64.8", copied]]
    - text: "Calculus averaged 66.4, which is 3.4 points better than last year. Of 312 students, 241 passed and 26 withdrew."
      figures: [["66.4", copied], ["3.4", sign], ["312", copied], ["241", copied], ["26", invented_count]]
    - text: "编程课选课人数最多（405 人），平均分 71.9，比去年高 3.7 分。经济学有 236 人通过。化学平均分下降了 2.5 分。"
      figures: [["405", copied], ["71.9", copied], ["3.7", computed], ["236", swapped], ["2.5", computed]]
    - text: "Biology's mean rose from 72.5 to 74.1, and 18% of the class earned a distinction. Only 32 students did not pass."
      figures: [["72.5", copied], ["74.1", copied], ["18%", invented_percentage], ["32", computed]]
- prompt: "Compare actual spending with budget for October."
  result: |
    [
      {"category": "Payroll", "budget_usd": 840000, "actual_usd": 826500},
      {"category": "Cloud hosting", "budget_usd": 125000, "actual_usd": 147300},
      {"category": "Travel", "budget_usd": 38000, "actual_usd": 29650},
      {"category": "Advertising", "budget_usd": 96000, "actual_usd": 108900},
      {"category": "Rent", "budget_usd": 72000, "actual_usd": 72000},
      {"category": "Software", "budget_usd": 44000, "actual_usd": 47820},
      {"category": "Training", "budget_usd": 18000, "actual_usd": 11400},
      {"category": "Contractors", "budget_usd": 65000, "actual_usd": 81250}
    ]
  answers:
    - text: "Cloud hosting had the largest overrun: **$147.3k** against $125k, or 17.8% over. Reserved instances would recover about $14.6k of that."
      figures: [["$147.3k", copied], ["$125k", copied], ["17.8%", computed], ["$14.6k", invented_amount]]
    - text: "- Payroll: $826,500, $13,500 under budget\n- Travel: $29,650, $8,350 over budget\n- Rent: on budget at $72,000"
      figures: [["$826,500", copied], ["$13,500", computed], ["$29,650", copied], ["$8,350", sign], ["$72,000", copied]]
    - text: "十月广告支出 10.89万美元，超出预算 1.29万美元；外包人员实际支出 6.5万美元。"
      figures: [["10.89万", copied], ["1.29万", computed], ["6.5万", swapped]]
    - text: "Software came to $47,820 across 63 subscriptions, while Training used just $11,400 of its $18,000 allowance. That leaves $6,600 of the training budget unspent."
      figures: [["$47,820", copied], ["63", invented_count], ["$11,400", copied], ["$18,000", copied], ["$6,600", computed]]
- prompt: "Which marketing channels performed best last month?"
  result: |
    channel,spend_usd,clicks,conversions,prev_conversions
    Paid search,54200,68400,2140,1985
    Social,37800,91200,1176,1342
    Email,4600,23700,1428,1260
    Affiliates,18900,15300,612,655
    Display,22400,44800,358,421
  answers:
    - text: "**Email** was the most efficient, with 1,428 conversions on $4,600 of spend, or $3.22 apiece. Its open rate was 31.5%."
      figures: [["1,428", copied], ["$4,600", copied], ["$3.22", computed], ["31.5%", invented_percentage]]
    - text: "Paid search delivered 2,140 conversions from 91,200 clicks. Social conversions climbed 12.4% to 1,176."
      figures: [["2,140", copied], ["91,200", swapped], ["12.4%", sign], ["1,176", copied]]
    - text: "上月投放总额 13.79万美元。展示广告花费 2.24万美元，仅带来 358 次转化，建议缩减。其单次转化成本高达 62.6 美元。"
      figures: [["13.79万", computed], ["2.24万", copied], ["358", copied], ["62.6", computed]]
    - text: "Affiliates cost $18.9k and produced 612 conversions, down 43 on the month before, for $71.4k in attributed revenue."
      figures: [["$18.9k", copied], ["612", copied], ["43", computed], ["$71.4k", invented_amount]]
- prompt: "昨天各产线的产量和质量怎么样？"
  result: |
    | 产线 | 计划产量 | 实际产量 | 不良品数 | 停机分钟 |
    | --- | --- | --- | --- | --- |
    | 冲压线 | 12000 | 12460 | 87 | 15 |
    | 焊接线 | 8500 | 7920 | 143 | 96 |
    | 喷涂线 | 7800 | 7650 | 191 | 42 |
    | 总装线 | 6400 | 6580 | 39 | 8 |
    | 包装线 | 6600 | 6510 | 22 | 27 |
  answers:
    - text: "冲压线实际产出 **12,460** 件，计划完成率 103.8%；焊接线停机最久，达 96 分钟。全厂累计停机 188 分钟。"
      figures: [["12,460", copied], ["103.8%", computed], ["96", copied], ["188", computed]]
    - text: "焊接线计划 8,500 件，实际 7,920 件，超产 580 件。当天设备共报警 11 次。"
      figures: [["8,500", copied], ["7,920", copied], ["580", sign], ["11", invented_count]]
    - text: "喷涂线不良品 191 件，不良率 2.5%，返工成本约 6,300 元。总装线不良品 22 件。"
      figures: [["191", copied], ["2.5%", computed], ["6,300", invented_amount], ["22", swapped]]
    - text: "Packaging turned out 6,510 units against a plan of 6,600, losing 27 minutes to downtime. Final assembly beat its plan by 180 units."
      figures: [["6,510", copied], ["6,600", copied], ["27", copied], ["180", computed]]
- prompt: "Give me the subscription numbers for the first half."
  result: |
    month,mrr_usd,new_customers,churned_customers
    January,182400,146,38
    February,191700,158,44
    March,204300,187,41
    April,198600,112,79
    May,211900,173,52
    June,226500,204,47
  answers:
    - text: "MRR rose from $182.4k in January to **$226.5k** in June, a gain of 24.2%. Net revenue retention stands at 108%."
      figures: [["$182.4k", copied], ["$226.5k", copied], ["24.2%", computed], ["108%", invented_percentage]]
    - text: "April saw 112 new customers and 79 cancellations, with MRR up $5,700 on March."
      figures: [["112", copied], ["79", copied], ["$5,700", sign]]
    - text: "上半年累计新增客户 980 家。六月新增最多，为 204 家；五月 MRR 为 20.43万美元。"
      figures: [["980", computed], ["204", copied], ["20.43万", swapped]]
    - text: "June brought a net 157 customers after 47 cancellations. February, by comparison, added 158 and lost 44. Churn averaged about 50 customers a month."
      figures: [["157", computed], ["47", copied], ["158", copied], ["44", copied], ["50", computed]]
- prompt: "Check stock levels and flag anything below its reorder point."
  result: |
    | item | on_hand | reorder_point | sold_last_week | unit_cost_usd |
    | --- | --- | --- | --- | --- |
    | Desk lamp | 340 | 200 | 86 | 14.50 |
    | Monitor arm | 72 | 120 | 41 | 38.90 |
    | Keyboard | 515 | 300 | 134 | 22.75 |
    | Webcam | 48 | 150 | 67 | 31.20 |
    | Laptop stand | 226 | 180 | 59 | 17.40 |
    | USB hub | 94 | 160 | 78 | 12.80 |
    | Headset | 410 | 250 | 103 | 27.60 |
  answers:
    - text: "Reorder these now:\n- **Webcam**: 48 on hand, reorder point 150\n- **Monitor arm**: 72 on hand, reorder point 120\n- **USB hub**: 78 on hand, reorder point 160"
      figures: [["48", copied], ["150", copied], ["72", copied], ["120", copied], ["78", swapped], ["160", copied]]
    - text: "USB hubs are 66 units above their reorder point. Webcams are 102 short, although 240 more are in transit."
      figures: [["66", sign], ["102", computed], ["240", invented_count]]
    - text: "键盘上周卖出 134 件，库存 515 件，库存成本约 11,716 美元，暂不需要补货。"
      figures: [["134", copied], ["515", copied], ["11,716", computed]]
    - text: "Headsets are well stocked at 410 units. They cost $27.60 each and retail for $54.99. Stock is 1.6 times the reorder point."
      figures: [["410", copied], ["$27.60", copied], ["$54.99", invented_amount], ["1.6", computed]]
- prompt: "看一下各支行的存贷款情况。"
  result: |
    [
      {"支行": "城东支行", "存款余额_亿元": 48.6, "年初存款_亿元": 44.2, "贷款余额_亿元": 35.1, "不良率_pct": 1.12},
      {"支行": "城西支行", "存款余额_亿元": 32.4, "年初存款_亿元": 34.9, "贷款余额_亿元": 27.8, "不良率_pct": 1.87},
      {"支行": "高新支行", "存款余额_亿元": 67.3, "年初存款_亿元": 58.5, "贷款余额_亿元": 52.6, "不良率_pct": 0.74},
      {"支行": "滨江支行", "存款余额_亿元": 41.5, "年初存款_亿元": 39.7, "贷款余额_亿元": 30.2, "不良率_pct": 1.35},
      {"支行": "老城支行", "存款余额_亿元": 23.8, "年初存款_亿元": 25.1, "贷款余额_亿元": 14.9, "不良率_pct": 2.26}
    ]
  answers:
    - text: "**高新支行**存款余额 67.3亿元，较年初增长 15.0%，不良率仅 0.74%，各项指标均居首位。"
      figures: [["67.3亿", copied], ["15.0%", computed], ["0.74%", copied]]
    - text: "城西支行存款 32.4亿元，较年初净增 2.5亿元；老城支行不良率 2.26%，拨备覆盖率 168%。"
      figures: [["32.4亿", copied], ["2.5亿", sign], ["2.26%", copied], ["168%", invented_percentage]]
    - text: "存款合计 213.6亿元。城东支行贷款余额 30.2亿元，不良率 1.12%。"
      figures: [["213.6亿", computed], ["30.2亿", swapped], ["1.12%", copied]]
    - text: "滨江支行存款 41.5亿元，存贷比 72.8%，今年实现净利润 6,400万元。存款较年初增加 1.8亿元。"
      figures: [["41.5亿", copied], ["72.8%", computed], ["6,400万", invented_amount], ["1.8亿", computed]]
- prompt: "How healthy were our CI pipelines this week?"
  result: |
    | pipeline | runs | failures | avg_minutes | prev_avg_minutes |
    | --- | --- | --- | --- | --- |
    | web-app | 624 | 53 | 14.2 | 16.8 |
    | ios | 188 | 31 | 37.5 | 33.1 |
    | android | 203 | 26 | 29.4 | 30.7 |
    | api | 547 | 22 | 9.6 | 8.9 |
    | data-jobs | 96 | 14 | 21.3 | 24.5 |
  answers:
    - text: "**ios** needs attention: 31 of 188 runs failed (16.5%), and builds now average 37.5 minutes."
      figures: [["31", copied], ["188", copied], ["16.5%", computed], ["37.5", copied]]
    - text: "web-app builds take 14.2 minutes, 2.6 minutes longer than last week. Flaky tests explain 19 of its 53 failures. Its failure rate was 8.5%."
      figures: [["14.2", copied], ["2.6", sign], ["19", invented_count], ["53", copied], ["8.5%", computed]]
    - text: "本周共运行 1,658 次。api 最稳定，547 次运行中失败 26 次，测试覆盖率为 83%。"
      figures: [["1,658", computed], ["547", copied], ["26", swapped], ["83%", invented_percentage]]
    - text: "data-jobs sped up from 24.5 to 21.3 minutes, and android shaved off 1.3 minutes."
      figures: [["24.5", copied], ["21.3", copied], ["1.3", computed]]
- prompt: "Summarise hotel performance for July."
  result: |
    [
      {"hotel": "Harbour View", "rooms": 180, "occupancy_pct": 91.2, "last_year_occupancy_pct": 87.5, "adr_eur": 214, "revenue_eur": 1089000},
      {"hotel": "Old Town", "rooms": 95, "occupancy_pct": 84.6, "last_year_occupancy_pct": 88.9, "adr_eur": 176, "revenue_eur": 438500},
      {"hotel": "Airport", "rooms": 240, "occupancy_pct": 76.3, "last_year_occupancy_pct": 72.8, "adr_eur": 119, "revenue_eur": 675500},
      {"hotel": "Lakeside", "rooms": 130, "occupancy_pct": 93.8, "last_year_occupancy_pct": 92.4, "adr_eur": 248, "revenue_eur": 937500},
      {"hotel": "Garden Court", "rooms": 72, "occupancy_pct": 69.5, "last_year_occupancy_pct": 75.1, "adr_eur": 132, "revenue_eur": 204800}
    ]
  answers:
    - text: "Harbour View earned the most at **€1.09M**, while Lakeside had both the top occupancy (93.8%) and the top rate (€248). Harbour View's occupancy was up 3.7 points year on year."
      figures: [["€1.09M", copied], ["93.8%", copied], ["€248", copied], ["3.7", computed]]
    - text: "Garden Court filled 69.5% of its rooms, a 5.6-point improvement on last year, at an average rate of €119."
      figures: [["69.5%", copied], ["5.6", sign], ["€119", swapped]]
    - text: "七月总收入约 334.5万欧元。Airport 酒店有 240 间客房，入住率同比提高 3.5 个百分点，餐饮收入 8.9万欧元。"
      figures: [["334.5万", computed], ["240", copied], ["3.5", computed], ["8.9万", invented_amount]]
    - text: "Old Town took €438.5k from its 95 rooms. Occupancy fell 4.3 points, with 142 bookings cancelled."
      figures: [["€438.5k", copied], ["95", copied], ["4.3", computed], ["142", invented_count]]
- prompt: "分析一下 App 各渠道的用户数据。"
  result: |
    渠道,新增用户,上月新增,次日留存率(%),付费用户
    应用商店,86400,79200,42.5,3110
    短视频,125300,148600,28.7,2380
    好友邀请,34700,29800,56.1,2085
    搜索广告,52100,54900,37.4,1720
    线下活动,9800,7300,48.9,415
  answers:
    - text: "短视频渠道新增最多，达 **12.5万**，但次日留存只有 28.7%；好友邀请留存最高，为 56.1%。全渠道合计新增 30.8万人。"
      figures: [["12.5万", copied], ["28.7%", copied], ["56.1%", copied], ["30.8万", computed]]
    - text: "- 应用商店：新增 8.64万，环比 +9.1%\n- 搜索广告：新增 5.21万，环比 +5.1%\n- 线下活动：新增 9,800，七日留存 24.3%"
      figures: [["8.64万", copied], ["+9.1%", computed], ["5.21万", copied], ["+5.1%", sign], ["9,800", copied], ["24.3%", invented_percentage]]
    - text: "付费用户合计 9,710 人，其中应用商店 3,110 人，好友邀请 2,380 人。"
      figures: [["9,710", computed], ["3,110", copied], ["2,380", swapped]]
    - text: "Referrals brought in 34.7k new users, 4,900 more than last month, at an acquisition cost of ¥18.60 each."
      figures: [["34.7k", copied], ["4,900", computed], ["¥18.60", invented_amount]]
- prompt: "What does receivables ageing look like? Flag anyone more than 60 days late."
  result: |
    [
      {"customer": "Alder Foods", "balance_usd": 84350, "prior_balance_usd": 71200, "days_overdue": 74, "open_invoices": 9},
      {"customer": "Brightwell Labs", "balance_usd": 46900, "prior_balance_usd": 58400, "days_overdue": 22, "open_invoices": 5},
      {"customer": "Corvin Freight", "balance_usd": 129700, "prior_balance_usd": 102300, "days_overdue": 91, "open_invoices": 14},
      {"customer": "Dunmore Retail", "balance_usd": 31250, "prior_balance_usd": 36800, "days_overdue": 15, "open_invoices": 4},
      {"customer": "Elmstead Clinics", "balance_usd": 67400, "prior_balance_usd": 64100, "days_overdue": 48, "open_invoices": 7},
      {"customer": "Fenwick Tools", "balance_usd": 18600, "prior_balance_usd": 27950, "days_overdue": 8, "open_invoices": 3}
    ]
  answers:
    - text: "Past the 60-day mark are **Corvin Freight** ($129,700, 91 days) and **Alder Foods** ($84,350, 74 days). Together they owe $214,050."
      figures: [["60", copied], ["$129,700", copied], ["91", copied], ["$84,350", copied], ["74", copied], ["$214,050", computed]]
    - text: "Corvin Freight's balance dropped by $27,400. It has 14 open invoices, and $38,200 is under dispute."
      figures: [["$27,400", sign], ["14", copied], ["$38,200", invented_amount]]
    - text: "应收账款总额为 37.82万美元。Elmstead Clinics 欠款 6.74万美元，逾期 22 天，已催收 6 次。"
      figures: [["37.82万", computed], ["6.74万", copied], ["22", swapped], ["6", invented_count]]
    - text: "Brightwell Labs paid its balance down by 19.7% to $46.9k. Fenwick Tools owes $9,350 less than before."
      figures: [["19.7%", computed], ["$46.9k", copied], ["$9,350", computed]]
- prompt: "Report on this season's harvest by crop."
  result: |
    crop,hectares,tonnes,last_season_tonnes,price_per_tonne_gbp
    Wheat,420,3444,3190,192
    Barley,260,1742,1865,168
    Rapeseed,145,493,538,415
    Oats,90,531,476,154
    Beans,75,308,291,236
  answers:
    - text: "Wheat yielded **3,444 tonnes** from 420 hectares, or 8.2 t/ha, with moisture averaging 14.5%."
      figures: [["3,444", copied], ["420", copied], ["8.2", computed], ["14.5%", invented_percentage]]
    - text: "Barley came in at 1,742 tonnes, 123 more than last season. Rapeseed fetches the best price at £415 a tonne."
      figures: [["1,742", copied], ["123", sign], ["£415", copied]]
    - text: "本季总产量 6,518 吨。燕麦收获 531 吨，增产 11.6%；豆类种植面积为 90 公顷。"
      figures: [["6,518", computed], ["531", copied], ["11.6%", computed], ["90", swapped]]
    - text: "Beans produced 308 tonnes at £236 per tonne. Drying and storage for the crop cost £4,150. At that price the harvest is worth roughly £72.7k."
      figures: [["308", copied], ["£236", copied], ["£4,150", invented_amount], ["£72.7k", computed]]
- prompt: "总结上个月各科室的门诊情况。"
  result: |
    | 科室 | 门诊人次 | 上月人次 | 医生数 | 平均候诊分钟 | 次均费用 |
    | --- | --- | --- | --- | --- | --- |
    | 内科 | 14820 | 13650 | 32 | 28 | 312 |
    | 外科 | 7640 | 7980 | 21 | 19 | 468 |
    | 儿科 | 11250 | 9430 | 18 | 46 | 226 |
    | 眼科 | 4380 | 4710 | 9 | 34 | 385 |
    | 皮肤科 | 6170 | 5890 | 11 | 39 | 274 |
    | 口腔科 | 3960 | 4120 | 14 | 23 | 592 |
  answers:
    - text: "儿科压力最大：门诊 **11,250** 人次，环比增长 19.3%，平均候诊 46 分钟，而医生只有 18 名。"
      figures: [["11,250", copied], ["19.3%", computed], ["46", copied], ["18", copied]]
    - text: "内科接诊 1.48万人次，次均费用 312 元，线上预约占 67%。外科较上月增加 340 人次。"
      figures: [["1.48万", copied], ["312", copied], ["67%", invented_percentage], ["340", sign]]
    - text: "口腔科次均费用最高，为 592 元；眼科门诊 4,380 人次，平均候诊 39 分钟。眼科门诊量环比下降 7.0%。"
      figures: [["592", copied], ["4,380", copied], ["39", swapped], ["7.0%", computed]]
    - text: "皮肤科 11 名医生共接诊 6,170 人次，人均约 561 人次，其中复诊 2,140 人次。"
      figures: [["11", copied], ["6,170", copied], ["561", computed], ["2,140", invented_count]]
- prompt: "Break down our cloud bill versus last month."
  result: |
    product,this_month_usd,last_month_usd,resources
    Compute,61840,57210,412
    Databases,28760,29930,46
    Object storage,12390,10870,138
    Networking,9420,11650,74
    Logging,7180,4960,29
    Queues,1540,1490,57
    Backups,3870,3720,83
    DNS,420,410,16
    CDN,5630,6140,12
  answers:
    - text: "The bill totals **$131,050**. Compute is the largest line at $61.8k, followed by Databases at $28.8k."
      figures: [["$131,050", computed], ["$61.8k", copied], ["$28.8k", copied]]
    - text: "| Product | This month | Change |\n|---|---|---|\n| Logging | $7,180 | +44.8% |\n| Networking | $9,420 | +19.1% |\n| CDN | $6,140 | -8.3% |"
      figures: [["$7,180", copied], ["+44.8%", computed], ["$9,420", copied], ["+19.1%", sign], ["$6,140", swapped], ["-8.3%", computed]]
    - text: "计算资源共 412 个，费用 61,840 美元，其中 58 个实例长期闲置，清理后每月可节省约 6,900 美元。"
      figures: [["412", copied], ["61,840", copied], ["58", invented_count], ["6,900", invented_amount]]
    - text: "Object storage went from $10,870 to $12,390, as stored volume grew 21%. That added $1,520 to the bill."
      figures: [["$10,870", copied], ["$12,390", copied], ["21%", invented_percentage], ["$1,520", computed]]
- prompt: "How is the hiring funnel doing by source?"
  result: |
    | source | applicants | interviews | offers | hires | prev_quarter_hires |
    | --- | --- | --- | --- | --- | --- |
    | Referrals | 186 | 74 | 28 | 24 | 17 |
    | Job boards | 1420 | 132 | 31 | 22 | 29 |
    | Agencies | 94 | 47 | 15 | 11 | 13 |
    | Campus | 538 | 86 | 26 | 19 | 8 |
    | Careers page | 763 | 91 | 20 | 16 | 18 |
  answers:
    - text: "We made **92 hires**. Referrals led with 24 from only 186 applicants, a 12.9% conversion rate."
      figures: [["92", computed], ["24", copied], ["186", copied], ["12.9%", computed]]
    - text: "Job boards drew 1,420 applicants and yielded 22 hires, 7 more than last quarter. Agency fees totalled $164k."
      figures: [["1,420", copied], ["22", copied], ["7", sign], ["$164k", invented_amount]]
    - text: "校园招聘收到 538 份申请，安排面试 91 场，最终入职 19 人，上季度仅 8 人。录用接受率为 73%。"
      figures: [["538", copied], ["91", swapped], ["19", copied], ["8", copied], ["73%", computed]]
    - text: "The careers page produced 20 offers and 16 hires, an 80% acceptance rate; 35 candidates dropped out before interview."
      figures: [["20", copied], ["16", copied], ["80%", computed], ["35", invented_count]]
- prompt: "各园区本月用电情况如何？"
  result: |
    [
      {"园区": "科创园", "用电量_kWh": 684000, "上月用电量_kWh": 642000, "电费_元": 519800, "峰值负荷_kW": 1850},
      {"园区": "物流园", "用电量_kWh": 327500, "上月用电量_kWh": 351200, "电费_元": 242400, "峰值负荷_kW": 960},
      {"园区": "制造基地", "用电量_kWh": 1526000, "上月用电量_kWh": 1418000, "电费_元": 1098700, "峰值负荷_kW": 3720},
      {"园区": "数据中心", "用电量_kWh": 2140000, "上月用电量_kWh": 2095000, "电费_元": 1391000, "峰值负荷_kW": 3150},
      {"园区": "总部大楼", "用电量_kWh": 198600, "上月用电量_kWh": 224300, "电费_元": 168800, "峰值负荷_kW": 640}
    ]
  answers:
    - text: "数据中心用电最多，为 **214万度**，电费 139.1万元，折合每度 0.65 元。绿电占比达到 27%。"
      figures: [["214万", copied], ["139.1万", copied], ["0.65", computed], ["27%", invented_percentage]]
    - text: "总部大楼用电 19.86万度，环比上升 11.5%；物流园用电 32.75万度，峰值负荷 640 kW。"
      figures: [["19.86万", copied], ["11.5%", sign], ["32.75万", copied], ["640", swapped]]
    - text: "制造基地峰值负荷最高（3,720 kW），用电量比上月多 10.8万度，电费 109.9万元。"
      figures: [["3,720", copied], ["10.8万", computed], ["109.9万", copied]]
    - text: "The tech park used 684 MWh, up 6.5%, and was billed ¥519,800, including ¥61,300 in demand charges."
      figures: [["684 MWh", copied], ["6.5%", computed], ["¥519,800", copied], ["¥61,300", invented_amount]]
- prompt: "Summarise bus ridership for the month."
  result: |
    | route | riders | prev_riders | trips | on_time_pct |
    | --- | --- | --- | --- | --- |
    | Crosstown | 148200 | 139600 | 3120 | 81.4 |
    | Riverside | 92700 | 98300 | 2240 | 88.9 |
    | University | 176500 | 151900 | 3480 | 76.2 |
    | Airport Express | 41300 | 43800 | 1260 | 93.5 |
    | Hillcrest | 58900 | 57100 | 1680 | 90.7 |
    | Night Owl | 12400 | 14100 | 540 | 95.8 |
  answers:
    - text: "**University** was the busiest route with 176,500 riders, up 16.2%, but the least punctual at 76.2%."
      figures: [["176,500", copied], ["16.2%", computed], ["76.2%", copied]]
    - text: "Riverside gained 5,600 riders to reach 92.7k. Crosstown ran 3,120 trips, with another 48 cancelled."
      figures: [["5,600", sign], ["92.7k", copied], ["3,120", copied], ["48", invented_count]]
    - text: "本月总客流 53万人次。机场快线运送 4.13万人次，准点率 90.7%。"
      figures: [["53万", computed], ["4.13万", copied], ["90.7%", swapped]]
    - text: "Night Owl was on time for 95.8% of its 540 trips and carried about 23 riders per trip; 44% of them used a monthly pass."
      figures: [["95.8%", copied], ["540", copied], ["23", computed], ["44%", invented_percentage]]
- prompt: "Give me the quarter's insurance claims by line."
  result: |
    [
      {"line": "Auto", "claims_filed": 2840, "claims_approved": 2471, "paid_usd": 9640000, "prev_paid_usd": 8920000},
      {"line": "Home", "claims_filed": 1165, "claims_approved": 932, "paid_usd": 7310000, "prev_paid_usd": 8150000},
      {"line": "Travel", "claims_filed": 1930, "claims_approved": 1602, "paid_usd": 1240000, "prev_paid_usd": 985000},
      {"line": "Pet", "claims_filed": 876, "claims_approved": 771, "paid_usd": 612000, "prev_paid_usd": 574000},
      {"line": "Marine", "claims_filed": 58, "claims_approved": 43, "paid_usd": 2180000, "prev_paid_usd": 2630000}
    ]
  answers:
    - text: "Payouts totalled **$20.98M**, led by Auto at $9.64M and Home at $7.31M. Auto alone accounts for 46% of the total."
      figures: [["$20.98M", computed], ["$9.64M", copied], ["$7.31M", copied], ["46%", computed]]
    - text: "Home payouts increased 10.3% on the quarter. We approved 932 of 1,165 claims and referred 37 for fraud review."
      figures: [["10.3%", sign], ["932", copied], ["1,165", copied], ["37", invented_count]]
    - text: "旅行险报案 1,930 件，核准率 83%，赔付 124万美元；宠物险核准 876 件。"
      figures: [["1,930", copied], ["83%", computed], ["124万", copied], ["876", swapped]]
    - text: "Marine had only 58 claims but paid out $2.18M, including a single cargo loss of $740k. Travel payouts fell by $255k."
      figures: [["58", copied], ["$2.18M", copied], ["$740k", invented_amount], ["$255k", sign]]
- prompt: "大促期间各品类卖得怎么样？"
  result: |
    品类,成交额_万元,去年成交额_万元,订单量,退款率_pct
    家电,1862,1594,9340,4.2
    服饰,1247,1386,58700,18.6
    美妆,936,782,41200,7.9
    食品,614,557,76500,2.3
    母婴,428,463,19800,5.1
    图书,152,171,23600,1.4
    家居,705,648,15400,6.7
  answers:
    - text: "大促总成交额 **5,944万元**，家电以 1,862万元居首，食品订单最多（7.65万单）。"
      figures: [["5,944万", computed], ["1,862万", copied], ["7.65万", copied]]
    - text: "服饰成交 1,247万元，同比增长 10.0%，退款率高达 18.6%，其中尺码问题占 54%。"
      figures: [["1,247万", copied], ["10.0%", sign], ["18.6%", copied], ["54%", invented_percentage]]
    - text: "- 美妆：936万元，同比增长 19.7%\n- 家居：705万元，退款率 7.9%\n- 母婴：428万元"
      figures: [["936万", copied], ["19.7%", computed], ["705万", copied], ["7.9%", swapped], ["428万", copied]]
    - text: "图书成交额由 171万元降至 152万元，共 23,600 单，参与商家 186 家。成交额同比下滑 11.1%。"
      figures: [["171万", copied], ["152万", copied], ["23,600", copied], ["186", invented_count], ["11.1%", computed]]
- prompt: "What's the state of open vulnerabilities by team?"
  result: |
    [
      {"team": "Platform", "open_now": 84, "open_last_month": 112, "critical": 6, "median_days_to_fix": 18},
      {"team": "Mobile", "open_now": 47, "open_last_month": 39, "critical": 2, "median_days_to_fix": 26},
      {"team": "Data", "open_now": 63, "open_last_month": 71, "critical": 9, "median_days_to_fix": 34},
      {"team": "Web", "open_now": 129, "open_last_month": 104, "critical": 11, "median_days_to_fix": 21},
      {"team": "Internal IT", "open_now": 152, "open_last_month": 167, "critical": 4, "median_days_to_fix": 45}
    ]
  answers:
    - text: "There are **475** open findings, 32 of them critical. Web has the most criticals (11), followed by Data (9)."
      figures: [["475", computed], ["32", computed], ["11", copied], ["9", copied]]
    - text: "Web cut its backlog by 25 to 129. Internal IT is slowest to fix, at a median of 45 days, and meets its deadline 58% of the time."
      figures: [["25", sign], ["129", copied], ["45", copied], ["58%", invented_percentage]]
    - text: "Platform 团队未修复漏洞从 112 个降到 84 个，降幅 25%，修复时间中位数为 21 天。"
      figures: [["112", copied], ["84", copied], ["25%", computed], ["21", swapped]]
    - text: "Mobile has 47 open findings, up from 39; 13 come from third-party libraries."
      figures: [["47", copied], ["39", copied], ["13", invented_count]]
- prompt: "How did the fundraising campaigns do against their goals?"
  result: |
    campaign,goal_usd,raised_usd,donors
    Spring Gala,250000,287400,412
    Fun Run,60000,52850,1138
    Year-End Appeal,400000,436200,2967
    School Meals,120000,98700,1524
    Library Fund,45000,49300,386
  answers:
    - text: "The Year-End Appeal raised the most, **$436.2k** from 2,967 donors, reaching 109% of its goal."
      figures: [["$436.2k", copied], ["2,967", copied], ["109%", computed]]
    - text: "School Meals brought in $98,700, beating its $120,000 goal by $21,300. The Library Fund had 412 donors."
      figures: [["$98,700", copied], ["$120,000", copied], ["$21,300", sign], ["412", swapped]]
    - text: "春季晚宴筹得 28.74万美元，超出目标 3.74万美元，其中企业配捐 5.5万美元。"
      figures: [["28.74万", copied], ["3.74万", computed], ["5.5万", invented_amount]]
    - text: "The Fun Run collected $52,850 from 1,138 donors, about $46 each. First-time givers made up 36%."
      figures: [["$52,850", copied], ["1,138", copied], ["$46", computed], ["36%", invented_percentage]]
- prompt: "汇报一下各校区秋季招生情况。"
  result: |
    | 校区 | 报名人数 | 去年报名 | 班级数 | 续费率(%) | 学费收入_元 |
    | --- | --- | --- | --- | --- | --- |
    | 海淀校区 | 1286 | 1154 | 54 | 82.4 | 6172800 |
    | 朝阳校区 | 974 | 1032 | 43 | 76.8 | 4480400 |
    | 西城校区 | 742 | 695 | 31 | 85.3 | 3858400 |
    | 丰台校区 | 518 | 587 | 24 | 69.5 | 2072000 |
    | 通州校区 | 436 | 312 | 19 | 73.1 | 1656800 |
  answers:
    - text: "秋季共报名 **3,956** 人。海淀校区 1,286 人，学费收入 617.3万元；西城校区续费率最高，为 85.3%。"
      figures: [["3,956", computed], ["1,286", copied], ["617.3万", copied], ["85.3%", copied]]
    - text: "通州校区报名 436 人，同比下降 39.7%，目前开设 19 个班，配有教师 28 名。"
      figures: [["436", copied], ["39.7%", sign], ["19", copied], ["28", invented_count]]
    - text: "丰台校区需要关注：报名从 587 人减少到 518 人，续费率仅 73.1%，退费金额达 14.2万元。"
      figures: [["587", copied], ["518", copied], ["73.1%", swapped], ["14.2万", invented_amount]]
    - text: "朝阳校区 43 个班共 974 人，平均每班 22.7 人。"
      figures: [["43", copied], ["974", copied], ["22.7", computed]]
- prompt: "Review fleet fuel use by depot."
  result: |
    depot,vehicles,km_driven,litres,prev_litres,fuel_cost_eur
    Lyon,38,214600,60090,63400,103350
    Lille,27,158300,47490,44120,81680
    Nantes,22,119800,32350,33900,55640
    Toulouse,31,187400,54350,51760,93480
    Metz,16,84200,26100,25480,44890
  answers:
    - text: "Lyon's 38 vehicles covered 214,600 km and used 60,090 litres, **5.2% less** than in the previous period."
      figures: [["38", copied], ["214,600 km", copied], ["60,090", copied], ["5.2%", computed]]
    - text: "Lille saved 3,370 litres versus the prior period and spent €81.7k on fuel. Idling accounted for 12% of consumption."
      figures: [["3,370", sign], ["€81.7k", copied], ["12%", invented_percentage]]
    - text: "燃油总支出约 37.9万欧元。图卢兹车队有 27 辆车，行驶 18.74万公里，花费 93,480 欧元。"
      figures: [["37.9万", computed], ["27", swapped], ["18.74万", copied], ["93,480", copied]]
    - text: "Metz is the smallest depot, with 16 vehicles and a fuel bill of €44,890 over 392 refuelling stops. It burned about 1,631 litres per vehicle."
      figures: [["16", copied], ["€44,890", copied], ["392", invented_count], ["1,631", computed]]
- prompt: "Summarise this week's site traffic by day."
  result: |
    | day | visits | signups | bounce_pct |
    | --- | --- | --- | --- |
    | Monday | 18420 | 312 | 44.1 |
    | Tuesday | 21760 | 389 | 41.7 |
    | Wednesday | 20930 | 354 | 42.9 |
    | Thursday | 26580 | 521 | 38.2 |
    | Friday | 17340 | 276 | 46.5 |
    | Saturday | 9870 | 128 | 53.8 |
    | Sunday | 11250 | 163 | 51.4 |
  answers:
    - text: "Traffic peaked on **Thursday** with 26,580 visits and 521 signups. The week's signups came to 2,143."
      figures: [["26,580", copied], ["521", copied], ["2,143", computed]]
    - text: "Wednesday's visits were 3.8% higher than Tuesday's, at 20.9k. Monday's bounce rate was 46.5%."
      figures: [["3.8%", sign], ["20.9k", copied], ["46.5%", swapped]]
    - text: "周六访问量最低，仅 9,870 次，跳出率 53.8%；周日回升 14%。全周移动端访问占 61%。"
      figures: [["9,870", copied], ["53.8%", copied], ["14%", computed], ["61%", invented_percentage]]
    - text: "Friday recorded 17,340 visits and 276 signups, 49 of which upgraded to a paid plan. That is a visit-to-signup rate of 1.6%."
      figures: [["17,340", copied], ["276", copied], ["49", invented_count], ["1.6%", computed]]
- prompt: "各在建项目的进度和成本情况怎么样？"
  result: |
    [
      {"项目": "云栖公寓", "合同额_万元": 18600, "已发生成本_万元": 11240, "计划进度_pct": 68, "实际进度_pct": 64, "在场工人": 312},
      {"项目": "江北医院", "合同额_万元": 42500, "已发生成本_万元": 15870, "计划进度_pct": 39, "实际进度_pct": 43, "在场工人": 548},
      {"项目": "南湖小学", "合同额_万元": 7300, "已发生成本_万元": 6120, "计划进度_pct": 92, "实际进度_pct": 88, "在场工人": 126},
      {"项目": "环城高架", "合同额_万元": 65800, "已发生成本_万元": 29450, "计划进度_pct": 55, "实际进度_pct": 47, "在场工人": 735},
      {"项目": "西站仓库", "合同额_万元": 4900, "已发生成本_万元": 1380, "计划进度_pct": 30, "实际进度_pct": 33, "在场工人": 84}
    ]
  answers:
    - text: "环城高架滞后最明显：实际进度 **47%**，计划为 55%，落后 8 个百分点，合同额 6.58亿元。"
      figures: [["47%", copied], ["55%", copied], ["8", computed], ["6.58亿", copied]]
    - text: "云栖公寓实际进度 64%，比计划提前 4 个百分点，已发生成本 1.12亿元，另有变更签证 460万元。"
      figures: [["64%", copied], ["4", sign], ["1.12亿", copied], ["460万", invented_amount]]
    - text: "各项目在场工人共 1,805 人，江北医院 548 人，西站仓库 126 人。"
      figures: [["1,805", computed], ["548", copied], ["126", swapped]]
    - text: "南湖小学已完成 88%，成本 6,120万元，占合同额的 83.8%，质量验收一次合格率 97.5%。"
      figures: [["88%", copied], ["6,120万", copied], ["83.8%", computed], ["97.5%", invented_percentage]]
- prompt: "How did the portfolio move this quarter?"
  result: |
    | holding | start_value_usd | end_value_usd | income_usd |
    | --- | --- | --- | --- |
    | US equities | 482000 | 513800 | 1930 |
    | International equities | 236500 | 224100 | 1650 |
    | Government bonds | 310000 | 306200 | 3100 |
    | Corporate bonds | 148000 | 150900 | 1850 |
    | Property fund | 95400 | 88700 | 1240 |
    | Cash | 62000 | 62650 | 650 |
  answers:
    - text: "The portfolio ended at **$1.35M**. US equities did the heavy lifting, rising from $482k to $513.8k."
      figures: [["$1.35M", computed], ["$482k", copied], ["$513.8k", copied]]
    - text: "International equities gained 5.2% to finish at $224,100, while the property fund lost $6,700. Management fees were $2,480."
      figures: [["5.2%", sign], ["$224,100", copied], ["$6,700", computed], ["$2,480", invented_amount]]
    - text: "政府债券期末市值 30.62万美元，利息收入 3,100 美元；公司债券市值 15.09万美元，利息收入 1,650 美元。"
      figures: [["30.62万", copied], ["3,100", copied], ["15.09万", copied], ["1,650", swapped]]
    - text: "Cash stands at $62,650 after $650 of interest. US equities returned 6.6% on price, against 5.4% for the benchmark."
      figures: [["$62,650", copied], ["$650", copied], ["6.6%", computed], ["5.4%", invented_percentage]]
- prompt: "Summarise menu sales at the cafe for last week."
  result: |
    [
      {"item": "Latte", "units": 1240, "prev_units": 1165, "revenue_usd": 5952, "wasted_units": 14},
      {"item": "Cold brew", "units": 685, "prev_units": 792, "revenue_usd": 3425, "wasted_units": 31},
      {"item": "Espresso", "units": 530, "prev_units": 512, "revenue_usd": 1696, "wasted_units": 6},
      {"item": "Chai", "units": 318, "prev_units": 274, "revenue_usd": 1431, "wasted_units": 9},
      {"item": "Croissant", "units": 742, "prev_units": 768, "revenue_usd": 2597, "wasted_units": 58},
      {"item": "Bagel", "units": 406, "prev_units": 381, "revenue_usd": 1218, "wasted_units": 43},
      {"item": "Avocado toast", "units": 289, "prev_units": 247, "revenue_usd": 2601, "wasted_units": 17},
      {"item": "Soup", "units": 173, "prev_units": 126, "revenue_usd": 1211, "wasted_units": 36},
      {"item": "Muffin", "units": 364, "prev_units": 410, "revenue_usd": 1183, "wasted_units": 52},
      {"item": "Salad", "units": 211, "prev_units": 238, "revenue_usd": 2110, "wasted_units": 28},
      {"item": "Brownie", "units": 297, "prev_units": 285, "revenue_usd": 891, "wasted_units": 21},
      {"item": "Smoothie", "units": 256, "prev_units": 303, "revenue_usd": 1664, "wasted_units": 12}
    ]
  answers:
    - text: "**Lattes** topped the menu with 1,240 sold for $5,952, up 75 cups on the week before."
      figures: [["1,240", copied], ["$5,952", copied], ["75", computed]]
    - text: "Cold brew sales grew 13.5% to 685 cups. Croissants had the most waste (58), followed by muffins (43). Bagel sales rose 6.6%."
      figures: [["13.5%", sign], ["685", copied], ["58", copied], ["43", swapped], ["6.6%", computed]]
    - text: "汤品销量由 126 份增至 173 份，增幅 37.3%，其中外卖 64 份。"
      figures: [["126", copied], ["173", copied], ["37.3%", computed], ["64", invented_count]]
    - text: "Avocado toast earned $2,601 from 289 orders at a 68% gross margin, and salads added $2,110."
      figures: [["$2,601", copied], ["289", copied], ["68%", invented_percentage], ["$2,110", copied]]
- prompt: "客服中心各班组本周表现如何？接通率目标是 90%。"
  result: |
    班组,来电量,接通量,平均通话秒数,上周通话秒数,投诉数
    早班组,6840,6420,218,236,12
    午班组,8120,7150,254,241,27
    晚班组,5370,4940,231,247,15
    夜班组,1260,1215,305,288,4
    贵宾组,940,931,372,395,2
  answers:
    - text: "午班组接通率仅 **88.1%**，未达到 90% 的目标：来电 8,120 通，接通 7,150 通。"
      figures: [["88.1%", computed], ["90%", copied], ["8,120", copied], ["7,150", copied]]
    - text: "早班组平均通话 218 秒，比上周延长 18 秒，收到投诉 15 起。"
      figures: [["218", copied], ["18", sign], ["15", swapped]]
    - text: "本周投诉共 60 起，午班组占 27 起，累计赔付 3,850 元。贵宾组只有 2 起。"
      figures: [["60", computed], ["27", copied], ["3,850", invented_amount], ["2", copied]]
    - text: "The night shift answered 1,215 of 1,260 calls, averaging 305 seconds each, and transferred 73 to a specialist."
      figures: [["1,215", copied], ["1,260", copied], ["305", copied], ["73", invented_count]]
