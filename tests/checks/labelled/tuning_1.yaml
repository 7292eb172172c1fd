# Made-up data. A comment after `figures` recomputes that answer's computed figures, in order; C(i) is column i (from 0).
- prompt: How did the regions do in Q2 compared with Q1?
  result: |
    region,q1_revenue,q2_revenue,q2_orders
    North,42150,48210,612
    South,38900,35470,488
    East,51320,56985,731
    West,29760,33140,402
    Central,24480,23915,319
  answers:
    - text: "East led Q2 with $56,985, followed by North at $48,210. Total revenue came to $197,720, up 6.0% on Q1."
      figures: [["$56,985", copied], ["$48,210", copied], ["$197,720", computed], ["6.0%", computed]] # sum(C(2)); pc(sum(C(1)),sum(C(2)))
    - text: "North grew fastest, from $42,150 to $48,210 (+14.4%). South also rose 8.8%, on 488 orders."
      figures: [["$42,150", copied], ["$48,210", copied], ["+14.4%", computed], ["8.8%", sign], ["488", copied]] # pc(42150,48210)
    - text: "第二季度东区收入最高，约5.7万美元，订单612笔；西区收入33,140美元，环比增长15.2%。"
      figures: [["5.7万", copied], ["612", swapped], ["33,140", copied], ["15.2%", invented_percentage]]
    - text: "中部地区表现最弱，第二季度收入23,915美元，比上季度少了1,240美元，共成交356单。"
      figures: [["23,915", copied], ["1,240", invented_amount], ["356", invented_count]]
- prompt: 上周各客服组的工单处理情况怎么样？
  result: |
    | 组别 | 新建工单 | 已解决 | 平均响应(分钟) | 满意度 |
    |---|---|---|---|---|
    | 账单组 | 342 | 318 | 14.5 | 91.2% |
    | 技术组 | 587 | 496 | 32.8 | 84.6% |
    | 物流组 | 421 | 405 | 11.3 | 93.5% |
    | 退换货组 | 276 | 239 | 21.7 | 79.8% |
    | 会员组 | 134 | 131 | 8.9 | 96.1% |
    | 企业组 | 88 | 81 | 17.4 | 89.3% |
  answers:
    - text: "上周共新建工单1,848件，解决1,670件，整体解决率90.4%。技术组压力最大，新建587件，平均响应32.8分钟。"
      figures: [["1,848", computed], ["1,670", computed], ["90.4%", computed], ["587", copied], ["32.8", copied]] # sum(C(1)); sum(C(2)); 100*sum(C(2))/sum(C(1))
    - text: "会员组满意度最高（96.1%），退换货组最低（84.6%），后者还有52件工单未解决。"
      figures: [["96.1%", copied], ["84.6%", swapped], ["52", invented_count]]
    - text: "The technical team resolved 496 of its 587 tickets, leaving 91 open. About 38% of them were escalated."
      figures: [["496", copied], ["587", copied], ["91", computed], ["38%", invented_percentage]] # 587-496
    - text: "Logistics replied in 11.3 minutes on average and closed 405 tickets, at a handling cost of roughly ¥7,600."
      figures: [["11.3", copied], ["405", copied], ["¥7,600", invented_amount]]
- prompt: Which items are below their reorder point, and what will restocking cost?
  result: |
    [{"sku":"HW-101","item":"Hex bolts","on_hand":1840,"reorder_point":1200,"unit_cost":0.35},
     {"sku":"HW-114","item":"Door hinges","on_hand":96,"reorder_point":250,"unit_cost":4.2},
     {"sku":"EL-220","item":"LED panels","on_hand":43,"reorder_point":80,"unit_cost":27.5},
     {"sku":"EL-245","item":"Cable reels","on_hand":172,"reorder_point":60,"unit_cost":38.9},
     {"sku":"PL-310","item":"Ball valves","on_hand":215,"reorder_point":300,"unit_cost":11.75},
     {"sku":"PL-322","item":"PVC elbows","on_hand":930,"reorder_point":500,"unit_cost":0.85},
     {"sku":"TL-407","item":"Cordless drills","on_hand":28,"reorder_point":20,"unit_cost":89.0}]
  answers:
    - text: "3 items are below their reorder point:\n- Door hinges: 96 on hand vs 250\n- LED panels: 43 vs 80\n- Ball valves: 215 vs 300"
      figures: [["3", computed], ["96", copied], ["250", copied], ["43", copied], ["80", copied], ["215", copied], ["300", copied]] # sum(a<b for a,b in zip(C(2),C(3)))
    - text: "Door hinges are 154 units short, which at $4.20 each is $646.80. Topping up everything would cost about $3,150."
      figures: [["154", computed], ["$4.20", copied], ["$646.80", computed], ["$3,150", invented_amount]] # 250-96; 154*4.2
    - text: "LED面板仅剩43件，需补货47件，单价38.9美元。"
      figures: [["43", copied], ["47", invented_count], ["38.9", swapped]]
    - text: "球阀库存215个，比补货点高出85个；门铰链库存只有补货点的45%，最为紧缺。"
      figures: [["215", copied], ["85", sign], ["45%", invented_percentage]]
- prompt: Summarise site traffic for March.
  result: |
    date,sessions,signups
    2025-03-01,2140,31
    2025-03-02,1985,27
    2025-03-03,3420,58
    2025-03-04,3615,64
    2025-03-05,3588,61
    2025-03-06,3472,55
    2025-03-07,3104,49
    2025-03-08,2066,29
    2025-03-09,1912,24
    2025-03-10,3551,62
    2025-03-11,3790,70
    2025-03-12,5236,118
    2025-03-13,4418,87
    2025-03-14,3365,56
    2025-03-15,2247,35
    2025-03-16,2093,30
    2025-03-17,3684,66
    2025-03-18,3827,72
    2025-03-19,3759,68
    2025-03-20,3641,63
    2025-03-21,3218,52
    2025-03-22,2175,33
    2025-03-23,2021,28
    2025-03-24,3733,69
    2025-03-25,3902,75
    2025-03-26,3866,71
    2025-03-27,3710,65
    2025-03-28,3297,54
    2025-03-29,2209,34
    2025-03-30,2118,32
    2025-03-31,3954,77
  answers:
    - text: "March brought 99,116 sessions, an average of about 3,197 a day. Traffic peaked on March 12 with 5,236 sessions and 118 signups."
      figures: [["99,116", computed], ["3,197", computed], ["5,236", copied], ["118", copied]] # sum(C(1)); mean(C(1))
    - text: "The quietest day was March 9, with 1,985 sessions. Signups totalled 1,890 for the month, a conversion rate of 2.6%."
      figures: [["1,985", swapped], ["1,890", invented_count], ["2.6%", invented_percentage]]
    - text: "3月12日访问量达到峰值5236次，较前一天增长38.2%，次日回落至4418次。"
      figures: [["5236", copied], ["38.2%", computed], ["4418", copied]] # pc(3790,5236)
    - text: "3月31日有3,954次访问和77个注册，每个注册的获客成本约为42元。"
      figures: [["3,954", copied], ["77", copied], ["42元", invented_amount]]
- prompt: 5月各部门的工资支出是多少？
  result: |
    部门,人数,基本工资(元),加班费(元)
    研发部,46,1058000,63400
    销售部,32,486400,18200
    生产部,118,849600,142750
    财务部,9,121500,4300
    人事部,7,84700,1900
    客服部,24,163200,27600
  answers:
    - text: "5月基本工资合计276.34万元，其中研发部最高，为105.8万元，占38.3%；生产部以84.96万元居次。"
      figures: [["276.34万元", computed], ["105.8万元", copied], ["38.3%", computed], ["84.96万元", copied]] # sum(C(2)); 100*1058000/sum(C(2))
    - text: "生产部118人，加班费约14.3万元，人均约1,480元；销售部加班费为2.76万元。"
      figures: [["118", copied], ["14.3万元", copied], ["1,480元", invented_amount], ["2.76万元", swapped]]
    - text: "R&D has the largest base payroll at ¥1.06M for 46 people, or ¥23,000 per head. Company headcount is 248."
      figures: [["¥1.06M", copied], ["46", copied], ["¥23,000", computed], ["248", invented_count]] # 1058000/46
    - text: "Production paid ¥142,750 in overtime, which is 62% of the company's overtime bill."
      figures: [["¥142,750", copied], ["62%", invented_percentage]]
- prompt: Which carrier performed best last month?
  result: |
    {"period":"2025-06","carriers":[
      {"name":"Bluefin Freight","shipments":1284,"late":77,"cost_usd":41730.5,"avg_days":3.2},
      {"name":"Kestrel Express","shipments":946,"late":21,"cost_usd":39258.0,"avg_days":1.8},
      {"name":"Oxcart Lines","shipments":2107,"late":263,"cost_usd":50568.25,"avg_days":4.9},
      {"name":"Marlow Post","shipments":538,"late":44,"cost_usd":14795.0,"avg_days":3.7},
      {"name":"Tern Air","shipments":192,"late":6,"cost_usd":22464.8,"avg_days":1.1}]}
  answers:
    - text: "Kestrel Express was the most reliable: only 21 of 946 shipments were late (2.2%). Oxcart Lines was worst, with a 12.5% late rate."
      figures: [["21", copied], ["946", copied], ["2.2%", computed], ["12.5%", computed]] # 2100/946; 26300/2107
    - text: "Tern Air is fastest at 1.1 days but costs about $98 per shipment. Bluefin Freight billed $39,258 for 1,284 shipments."
      figures: [["1.1", copied], ["$98", invented_amount], ["$39,258", swapped], ["1,284", copied]]
    - text: "Oxcart Lines 运量最大（2107票），运费约5.06万美元，但平均时效比 Kestrel Express 快3.1天。"
      figures: [["2107", copied], ["5.06万", copied], ["3.1", sign]]
    - text: "6月共有438票延误。Marlow Post 延误44票，准时率为88.5%。"
      figures: [["438", invented_count], ["44", copied], ["88.5%", invented_percentage]]
- prompt: Which ad campaign gave the best return?
  result: |
    | Campaign | Spend | Clicks | Conversions | Revenue |
    |---|---|---|---|---|
    | Brand Search | $6,420 | 18,350 | 734 | $44,940 |
    | Generic Search | $15,880 | 22,140 | 487 | $31,270 |
    | Retargeting | $4,150 | 7,920 | 356 | $21,165 |
    | Video | $9,730 | 5,610 | 92 | $6,885 |
    | Social Lookalike | $7,260 | 12,480 | 241 | $16,390 |
    | Newsletter | $1,340 | 2,970 | 68 | $4,510 |
  answers:
    - text: "Brand Search returned $44,940 on $6,420 of spend, a ROAS of 7.0x. Retargeting was next at 5.1x, while Video lost $2,845."
      figures: [["$44,940", copied], ["$6,420", copied], ["7.0x", computed], ["5.1x", computed], ["$2,845", computed]] # 44940/6420; 21165/4150; 9730-6885
    - text: "Generic Search spent the most ($15.9K) and converted 3.4% of its 22,140 clicks, at $27.40 per conversion."
      figures: [["$15.9K", copied], ["3.4%", invented_percentage], ["22,140", copied], ["$27.40", invented_amount]]
    - text: "品牌搜索带来734次转化，再营销带来241次，所有广告合计2,115次。"
      figures: [["734", copied], ["241", swapped], ["2,115", invented_count]]
    - text: "视频广告花费9,730美元，收入6,885美元，净赚2,845美元。"
      figures: [["9,730", copied], ["6,885", copied], ["2,845", sign]]
- prompt: Did our services meet their uptime target in April?
  result: |
    {"month":"2025-04","slo_pct":99.9,"services":{
      "api-gateway":{"uptime_pct":99.97,"downtime_min":13,"incidents":2,"p95_ms":184},
      "auth":{"uptime_pct":99.99,"downtime_min":4,"incidents":1,"p95_ms":92},
      "search":{"uptime_pct":99.62,"downtime_min":164,"incidents":7,"p95_ms":640},
      "billing":{"uptime_pct":99.84,"downtime_min":69,"incidents":3,"p95_ms":315},
      "media":{"uptime_pct":99.93,"downtime_min":30,"incidents":5,"p95_ms":428}}}
  answers:
    - text: "Search (99.62%) and billing (99.84%) missed the 99.9% target. Together they were down for 233 minutes."
      figures: [["99.62%", copied], ["99.84%", copied], ["99.9%", copied], ["233", computed]] # 164+69
    - text: "There were 22 incidents in April. Billing's 69 minutes of downtime cost an estimated $12,500 in credits."
      figures: [["22", invented_count], ["69", copied], ["$12,500", invented_amount]]
    - text: "搜索服务宕机164分钟（约2.7小时），可用率比目标低0.28个百分点，P95延迟为428毫秒。"
      figures: [["164", copied], ["2.7", computed], ["0.28", computed], ["428", swapped]] # 164/60; 99.9-99.62
    - text: "认证服务最稳定，可用率99.99%；媒体服务为99.78%，发生5起故障。"
      figures: [["99.99%", copied], ["99.78%", invented_percentage], ["5", copied]]
- prompt: 各科室本月门诊量和上月比有什么变化？
  result: |
    [{"科室":"内科","上月":3260,"本月":3586,"次均费用":286.5},
     {"科室":"外科","上月":1840,"本月":1712,"次均费用":412.0},
     {"科室":"儿科","上月":2150,"本月":2795,"次均费用":198.4},
     {"科室":"妇科","上月":1375,"本月":1408,"次均费用":335.2},
     {"科室":"口腔科","上月":960,"本月":884,"次均费用":568.7},
     {"科室":"眼科","上月":725,"本月":791,"次均费用":243.9},
     {"科室":"皮肤科","上月":1120,"本月":1066,"次均费用":221.3}]
  answers:
    - text: "儿科增长最快，从2150人次增至2795人次，增幅30%。全院本月门诊约1.22万人次，比上月多812人次。"
      figures: [["2150", copied], ["2795", copied], ["30%", computed], ["1.22万", computed], ["812", computed]] # pc(2150,2795); sum(C(2)); sum(C(2))-sum(C(1))
    - text: "内科本月3586人次，环比增长13.5%；外科1712人次，增加了128人次。"
      figures: [["3586", copied], ["13.5%", invented_percentage], ["1712", copied], ["128", sign]]
    - text: "Dentistry saw 960 visits this month and has the highest cost per visit, ¥568.70. That works out to about ¥468,000 in revenue."
      figures: [["960", swapped], ["¥568.70", copied], ["¥468,000", invented_amount]]
    - text: "Ophthalmology rose to 791 visits, 84 more than last month, while dermatology slipped to 1,066."
      figures: [["791", copied], ["84", invented_count], ["1,066", copied]]
- prompt: How did the classes do on the maths final?
  result: |
    class,students,passed,avg_score
    7A,32,29,78.4
    7B,30,24,71.9
    7C,31,27,75.2
    7D,28,19,66.3
    8A,34,33,84.7
    8B,33,28,76.8
    8C,29,22,70.5
    8D,35,30,77.6
    9A,27,26,82.1
    9B,30,25,73.4
    9C,26,18,64.8
    9D,31,28,79.3
  answers:
    - text: "Across 12 classes, 309 of 366 students passed (84.4%). 8A had the best average, 84.7, and 9C the lowest, 64.8."
      figures: [["12", computed], ["309", computed], ["366", computed], ["84.4%", computed], ["84.7", copied], ["64.8", copied]] # len(C(1)); sum(C(2)); sum(C(1)); 100*sum(C(2))/sum(C(1))
    - text: "7D needs attention: it averaged 70.5 and only 19 students passed, a pass rate of 59%."
      figures: [["70.5", swapped], ["19", copied], ["59%", invented_percentage]]
    - text: "8A班34人中有33人及格，平均分比9C班高19.9分。"
      figures: [["34", copied], ["33", copied], ["19.9", computed]] # 84.7-64.8
    - text: "9A班平均82.1分，居九年级之首；全校共有63人不及格，需要补考。"
      figures: [["82.1", copied], ["63", invented_count]]
- prompt: How has MRR moved this year?
  result: |
    | month | mrr_usd | customers | churn_rate |
    |---|---|---|---|
    | 2025-01 | 182400 | 1216 | 0.031 |
    | 2025-02 | 189750 | 1254 | 0.028 |
    | 2025-03 | 197320 | 1298 | 0.026 |
    | 2025-04 | 193880 | 1271 | 0.047 |
    | 2025-05 | 204560 | 1335 | 0.024 |
    | 2025-06 | 216090 | 1402 | 0.022 |
    | 2025-07 | 224730 | 1449 | 0.025 |
    | 2025-08 | 231150 | 1483 | 0.029 |
  answers:
    - text: "MRR rose from $182.4K in January to $231.2K in August, up 26.7%. That puts ARR at about $2.77M."
      figures: [["$182.4K", copied], ["$231.2K", copied], ["26.7%", computed], ["$2.77M", computed]] # pc(182400,231150); 231150*12
    - text: "In April churn hit 4.7% and MRR grew by $3,440. By June the customer base had reached 1,449."
      figures: [["4.7%", copied], ["$3,440", sign], ["1,449", swapped]]
    - text: "8月MRR为23.1万美元，客户1483家，较1月净增312家，客均收入约172美元。"
      figures: [["23.1万", copied], ["1483", copied], ["312", invented_count], ["172", invented_amount]]
    - text: "6月流失率最低，仅2.2%，当月MRR环比增长7.4%。"
      figures: [["2.2%", copied], ["7.4%", invented_percentage]]
- prompt: 国庆期间哪家门店卖得最好？
  result: |
    | 门店 | 销售额（万元） | 客流 | 同比 |
    |---|---|---|---|
    | 滨江店 | 186.4 | 21350 | +12.6% |
    | 西湖店 | 243.8 | 30480 | +8.1% |
    | 城北店 | 97.2 | 12960 | -5.4% |
    | 高新店 | 132.5 | 14720 | +21.3% |
    | 机场店 | 74.9 | 6810 | -11.7% |
    | 大学城店 | 58.6 | 11240 | +3.9% |
  answers:
    - text: "西湖店最好，销售额243.8万元，占全部793.4万元的30.7%。高新店增速最快，同比增长21.3%。"
      figures: [["243.8万元", copied], ["793.4万元", computed], ["30.7%", computed], ["21.3%", copied]] # sum(C(1))*1e4; 24380/sum(C(1))
    - text: "城北店销售额97.2万元，同比增长5.4%；滨江店客流约3.05万人次，客单价约105元。"
      figures: [["97.2万元", copied], ["5.4%", sign], ["3.05万", swapped], ["105元", invented_amount]]
    - text: "West Lake led with ¥2.44 million, ¥574,000 ahead of Binjiang. The airport store fell 11.7% year on year."
      figures: [["¥2.44 million", copied], ["¥574,000", computed], ["11.7%", copied]] # (243.8-186.4)*1e4
    - text: "The stores drew 104,300 visitors in all, and combined sales were up 9.8%. The university store sold the least, at ¥586,000."
      figures: [["104,300", invented_count], ["9.8%", invented_percentage], ["¥586,000", copied]]
- prompt: What is outstanding in accounts receivable?
  result: |
    invoice,customer,amount_eur,days_overdue
    INV-3011,Alder Works,4280.00,0
    INV-3014,Brindle Foods,12650.50,47
    INV-3017,Corvid Labs,1895.25,12
    INV-3020,Alder Works,7340.00,33
    INV-3022,Dunmere Hotels,23900.00,94
    INV-3025,Elmcroft Print,860.75,0
    INV-3029,Brindle Foods,5415.00,18
    INV-3031,Fenwick Tools,9120.40,61
    INV-3036,Corvid Labs,3075.00,0
    INV-3040,Gorse Cycles,2230.10,5
  answers:
    - text: "There are 10 open invoices totalling €70,767.00, of which €62,551.25 is overdue. The largest is Dunmere Hotels' €23,900, now 94 days late."
      figures: [["10", computed], ["€70,767.00", computed], ["€62,551.25", computed], ["€23,900", copied], ["94", copied]] # len(C(2)); sum(C(2)); sum(a for a,b in zip(C(2),C(3)) if b)
    - text: "Brindle Foods owes €18,065.50 in total. Fenwick Tools owes €9,120.40 and is 47 days overdue, with late fees of €273 so far."
      figures: [["€18,065.50", computed], ["€9,120.40", copied], ["47", swapped], ["€273", invented_amount]] # 12650.5+5415
    - text: "目前有8张发票逾期，其中 Dunmere Hotels 欠款2.39万欧元，占应收总额的41%。"
      figures: [["8", invented_count], ["2.39万", copied], ["41%", invented_percentage]]
    - text: "Alder Works 的欠款分别为4,280欧元和7,340欧元，合计11,820欧元。"
      figures: [["4,280", copied], ["7,340", copied], ["11,820", invented_amount]]
- prompt: Why did our cloud bill go up?
  result: |
    {"account":"prod-main","currency":"USD","budget":60000,"services":[
      {"service":"Compute","july":24310.42,"august":29875.16},
      {"service":"Database","july":11480.00,"august":11926.73},
      {"service":"Storage","july":6742.88,"august":5918.35},
      {"service":"Egress","july":3905.61,"august":8214.90},
      {"service":"Logging","july":2160.27,"august":2487.04},
      {"service":"CDN","july":1833.50,"august":1702.19}]}
  answers:
    - text: "Compute and egress drove it:\n\n| Service | July | August | Change |\n|---|---|---|---|\n| Compute | $24,310 | $29,875 | +$5,565 |\n| Egress | $3,906 | $8,215 | +$4,309 |"
      figures: [["$24,310", copied], ["$29,875", copied], ["+$5,565", computed], ["$3,906", copied], ["$8,215", copied], ["+$4,309", computed]] # 29875.16-24310.42; 8214.9-3905.61
    - text: "August came in $124.37 over the $60,000 budget. Storage was up 12.2%, and logging reached $2,940."
      figures: [["$124.37", computed], ["$60,000", copied], ["12.2%", sign], ["$2,940", invented_amount]] # sum(C(2))-60000
    - text: "出口流量费用上涨了110%，主要因为新增了14台实例；数据库8月费用为11,480美元。"
      figures: [["110%", computed], ["14", invented_count], ["11,480", swapped]] # pc(3905.61,8214.9)
    - text: "8月计算费用约2.99万美元，总账单环比上涨24.5%。"
      figures: [["2.99万", copied], ["24.5%", invented_percentage]]
- prompt: 哪条产线的不良率最高？
  result: |
    产线,产量,不良数,停机分钟,返工成本(元)
    A线,18400,221,95,13260
    B线,15250,412,240,28840
    C线,21080,169,40,9295
    D线,9760,342,310,22230
    E线,12900,181,125,11765
  answers:
    - text: "D线最高：9760件中有342件不良，不良率3.50%，约为C线的4.4倍。"
      figures: [["9760", copied], ["342", copied], ["3.50%", computed], ["4.4倍", computed]] # 34200/9760; (342/9760)/(169/21080)
    - text: "B线不良数最多，为412件，不良率3.1%，停机310分钟。"
      figures: [["412", copied], ["3.1%", invented_percentage], ["310", swapped]]
    - text: "Line C is the cleanest, with 169 defects in 21,080 units. Rework across the plant cost ¥91,400."
      figures: [["169", copied], ["21,080", copied], ["¥91,400", invented_amount]]
    - text: "The plant produced 77,390 units with 1,415 defects. Line D's rework alone cost ¥22,230."
      figures: [["77,390", computed], ["1,415", invented_count], ["¥22,230", copied]] # sum(C(1))
- prompt: How are our hotels doing on occupancy?
  result: |
    [{"hotel":"Harbour View","rooms":220,"occupancy":0.864,"adr":189.0,"occupancy_change_pts":3.1},
     {"hotel":"Old Mill","rooms":64,"occupancy":0.712,"adr":142.5,"occupancy_change_pts":-4.6},
     {"hotel":"Airport Lodge","rooms":310,"occupancy":0.793,"adr":108.0,"occupancy_change_pts":1.2},
     {"hotel":"Pine Ridge","rooms":88,"occupancy":0.547,"adr":231.0,"occupancy_change_pts":-8.3},
     {"hotel":"Market Square","rooms":145,"occupancy":0.908,"adr":167.25,"occupancy_change_pts":5.7}]
  answers:
    - text: "Market Square is fullest at 90.8%, and Pine Ridge is emptiest at 54.7%, down 8.3 points. The simple average across the hotels is 76.5%."
      figures: [["90.8%", copied], ["54.7%", copied], ["8.3", copied], ["76.5%", computed]] # 100*mean(C(2))
    - text: "Harbour View's RevPAR is $163.30, on a daily rate of $189. Old Mill gained 4.6 points to reach 79.3%."
      figures: [["$163.30", computed], ["$189", copied], ["4.6", sign], ["79.3%", swapped]] # 189*.864
    - text: "集团共有857间客房，其中机场酒店最多，有310间，平均房价108美元。"
      figures: [["857", invented_count], ["310", copied], ["108", copied]]
    - text: "松岭酒店房价最高，为231美元，但每间可售房收入只有148美元，取消率达到18%。"
      figures: [["231", copied], ["148", invented_amount], ["18%", invented_percentage]]
- prompt: Where does the hiring funnel lose the most candidates?
  result: |
    {"role":"Support Engineer","spend_usd":38400,"funnel":[
      {"stage":"Applied","candidates":1460},
      {"stage":"Screened","candidates":385},
      {"stage":"Technical test","candidates":152},
      {"stage":"Onsite","candidates":58},
      {"stage":"Offer","candidates":21},
      {"stage":"Hired","candidates":16}]}
  answers:
    - text: "At screening: only 385 of 1,460 applicants get through, so 73.6% drop out. You made 16 hires at $2,400 each."
      figures: [["385", copied], ["1,460", copied], ["73.6%", computed], ["16", copied], ["$2,400", computed]] # 100-38500/1460; 38400/16
    - text: "Of the 152 who took the technical test, 104 went no further. The offer acceptance rate was 84%."
      figures: [["152", copied], ["104", invented_count], ["84%", invented_percentage]]
    - text: "58人进入现场面试，最终入职21人，招聘总花费3.84万美元。"
      figures: [["58", copied], ["21", swapped], ["3.84万", copied]]
    - text: "筛选环节淘汰了1075人，流失最多；平均每份申请的成本约31美元。"
      figures: [["1075", computed], ["31", invented_amount]] # 1460-385
- prompt: 昨天园区的用电高峰在什么时候？
  result: |
    时间,用电量(kWh),电价(元/kWh)
    00:00,212,0.32
    01:00,198,0.32
    02:00,191,0.32
    03:00,187,0.32
    04:00,194,0.32
    05:00,226,0.32
    06:00,305,0.32
    07:00,448,0.68
    08:00,672,0.68
    09:00,815,1.12
    10:00,879,1.12
    11:00,902,1.12
    12:00,764,0.68
    13:00,858,0.68
    14:00,965,1.12
    15:00,941,1.12
    16:00,887,1.12
    17:00,743,0.68
    18:00,586,0.68
    19:00,472,0.68
    20:00,391,0.68
    21:00,334,0.68
    22:00,278,0.32
    23:00,239,0.32
  answers:
    - text: "高峰在14:00，用电965度，是凌晨低谷（187度）的5.2倍。全天共用电12,687度。"
      figures: [["965", copied], ["187", copied], ["5.2倍", computed], ["12,687", computed]] # 965/187; sum(C(1))
    - text: "11:00用电902度，12:00上升了138度。峰时电价为1.12元，全天电费约8,350元。"
      figures: [["902", copied], ["138", sign], ["1.12元", copied], ["8,350元", invented_amount]]
    - text: "Usage peaked at 14:00 with 941 kWh. Peak-rate hours made up 51% of the day's consumption."
      figures: [["941", swapped], ["51%", invented_percentage]]
    - text: "The site averaged 529 kWh an hour and stayed above that for 13 hours. Overnight power costs just ¥0.32 per kWh."
      figures: [["529", computed], ["13", invented_count], ["¥0.32", copied]] # mean(C(1))
- prompt: How did the fundraising channels do against their goals?
  result: |
    | Channel | Donors | Raised (£) | Goal (£) |
    |---|---|---|---|
    | Gala | 214 | 86,500 | 75,000 |
    | Direct mail | 1,372 | 41,160 | 50,000 |
    | Online | 2,845 | 68,280 | 60,000 |
    | Corporate | 17 | 122,000 | 140,000 |
    | Fun run | 663 | 19,890 | 18,000 |
  answers:
    - text: "You raised £337,830, or 98.5% of the overall goal. Corporate brought in the most (£122,000) but missed its £140,000 target."
      figures: [["£337,830", computed], ["98.5%", computed], ["£122,000", copied], ["£140,000", copied]] # sum(C(2)); 100*sum(C(2))/sum(C(3))
    - text: "Direct mail raised £41,160, finishing £8,840 above goal. The gala's 214 donors gave an average of £460."
      figures: [["£41,160", copied], ["£8,840", sign], ["214", copied], ["£460", invented_amount]]
    - text: "线上渠道捐赠人最多，有2845人，筹得6.83万英镑，超出目标16.5%。"
      figures: [["2845", copied], ["6.83万", copied], ["16.5%", invented_percentage]]
    - text: "慈善跑筹得1.8万英镑，共663人捐款；各渠道捐赠人合计5,311人。"
      figures: [["1.8万", swapped], ["663", copied], ["5,311", invented_count]]
- prompt: Which van is the most expensive to run?
  result: |
    vehicle,km,fuel_l,fuel_cost,repairs
    Van A,4120,453,815.40,120
    Van B,3685,479,862.20,940
    Van C,5240,524,943.20,0
    Van D,2910,407,732.60,1385
    Van E,4475,470,846.00,265
    Van F,3350,362,651.60,75
  answers:
    - text: "Van D, at $2,117.60 for the month: $732.60 in fuel plus $1,385 in repairs. It is also the thirstiest, at 14.0 litres per hundred km."
      figures: [["$2,117.60", computed], ["$732.60", copied], ["$1,385", copied], ["14.0", computed]] # 732.6+1385; 40700/2910
    - text: "Van B covered 4,120 km and needed $940 of repairs over 3 garage visits."
      figures: [["4,120", swapped], ["$940", copied], ["3", invented_count]]
    - text: "C车里程最长，跑了5240公里，耗油524升；车队油费合计5,120美元。"
      figures: [["5240", copied], ["524", copied], ["5,120", invented_amount]]
    - text: "车队维修费共2,785美元，D车占了其中的57%。"
      figures: [["2,785", computed], ["57%", invented_percentage]] # sum(C(4))
- prompt: 各险种的赔付情况如何？
  result: |
    {"年度":2024,"险种":[
      {"名称":"车险","保费":328000000,"赔款":219760000,"案件数":48210},
      {"名称":"健康险","保费":156000000,"赔款":121680000,"案件数":93475},
      {"名称":"意外险","保费":42500000,"赔款":14875000,"案件数":6120},
      {"名称":"家财险","保费":18700000,"赔款":9724000,"案件数":2346},
      {"名称":"货运险","保费":26400000,"赔款":28512000,"案件数":1589}]}
  answers:
    - text: "车险规模最大，保费3.28亿元，赔款约2.2亿元，赔付率67%。货运险赔付率高达108%，已经倒挂。"
      figures: [["3.28亿元", copied], ["2.2亿元", copied], ["67%", computed], ["108%", computed]] # 21976/328; 28512/264
    - text: "健康险案件最多，约9.3万件，案均赔款1,560元；意外险保费为2640万元。"
      figures: [["9.3万", copied], ["1,560元", invented_amount], ["2640万元", swapped]]
    - text: "Health insurance took in ¥156 million and paid out ¥121.7 million. Some 4,800 of its claims were denied."
      figures: [["¥156 million", copied], ["¥121.7 million", copied], ["4,800", invented_count]]
    - text: "Cargo premiums exceeded payouts by ¥2.11 million. Home insurance had 2,346 claims and paid out ¥11.3 million."
      figures: [["¥2.11 million", sign], ["2,346", copied], ["¥11.3 million", invented_amount]]
- prompt: How did library loans change by branch?
  result: |
    | Branch | Loans 2023 | Loans 2024 | Members | Fines ($) |
    |---|---|---|---|---|
    | Central | 214,600 | 228,950 | 31,420 | 18,240 |
    | Riverside | 86,310 | 79,405 | 11,875 | 6,130 |
    | Hilltop | 42,780 | 51,336 | 7,260 | 3,415 |
    | Eastgate | 63,920 | 64,510 | 9,840 | 5,070 |
    | Mobile | 12,450 | 10,085 | 1,930 | 420 |
  answers:
    - text: "Hilltop grew fastest, up 20% to 51,336 loans. Central remains the busiest at about 229,000, while Riverside lost 6,905."
      figures: [["20%", computed], ["51,336", copied], ["229,000", copied], ["6,905", computed]] # pc(42780,51336); 86310-79405
    - text: "Eastgate was nearly flat at 64,510 loans. The mobile library fell 23% and collected $420 of the system's $35,900 in fines."
      figures: [["64,510", copied], ["23%", invented_percentage], ["$420", copied], ["$35,900", invented_amount]]
    - text: "中心馆2024年借阅约22.9万册次，会员3.14万人，人均借阅7.3册。"
      figures: [["22.9万", copied], ["3.14万", copied], ["7.3", computed]] # 228950/31420
    - text: "河滨馆2024年借阅86,310册次，现有会员11,875人，其中新会员1,460人。"
      figures: [["86,310", swapped], ["11,875", copied], ["1,460", invented_count]]
