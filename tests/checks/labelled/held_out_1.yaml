# Made-up data, model-written and model-labelled. A comment after `figures` recomputes that answer's computed figures.
# In comments, A, B, C, ... are the result's columns in order, with rows indexed from 0.
- prompt: "Send the weekly accounts receivable aging summary."
  result: |
    [
      {"customer": "Brindlewick Supply", "current_usd": 48200, "overdue_usd": 12650, "open_invoices": 14, "oldest_days": 47},
      {"customer": "Calloway Fenn", "current_usd": 31750, "overdue_usd": 0, "open_invoices": 6, "oldest_days": 22},
      {"customer": "Dunmarsh Foods", "current_usd": 22480, "overdue_usd": 38910, "open_invoices": 19, "oldest_days": 104},
      {"customer": "Elderpine Labs", "current_usd": 67300, "overdue_usd": 5420, "open_invoices": 11, "oldest_days": 38},
      {"customer": "Farrowgate Retail", "current_usd": 15960, "overdue_usd": 21375, "open_invoices": 23, "oldest_days": 81},
      {"customer": "Gullhaven Marine", "current_usd": 9840, "overdue_usd": 7215, "open_invoices": 8, "oldest_days": 63}
    ]
  answers:
    - text: "Overdue receivables total **$85,570**. Dunmarsh Foods accounts for $38,910 of that, or 45.5%, and its oldest invoice is 104 days old."
      figures: [["$85,570", computed], ["$38,910", copied], ["45.5%", computed], ["104", copied]] # sum(C); C[2]/sum(C)*100
    - text: "Farrowgate Retail has $21,375 overdue and 19 open invoices, the oldest at 81 days. Its overdue balance is $5,415 smaller than its current balance."
      figures: [["$21,375", copied], ["19", swapped], ["81", copied], ["$5,415", sign]]
    - text: "Elderpine Labs carries the largest current balance at $67.3k, with just $5,420 past due. That is 7.5% of its total balance. Across all customers, current balances come to $203,480."
      figures: [["$67.3k", copied], ["$5,420", copied], ["7.5%", computed], ["$203,480", invented_amount]] # 5420/(5420+67300)*100
    - text: "Dunmarsh Foods 逾期38,910美元，最长账龄104天，建议优先催收。全部客户的未结发票合计92张。"
      figures: [["38,910", copied], ["104", copied], ["92", invented_count]]
- prompt: "How did the hotels do last night?"
  result: |
    property,rooms_available,rooms_sold,adr,revpar_change_pct
    Harbor Quay,220,198,214.50,6.2
    Old Mill,96,71,168.00,-3.8
    Airport North,310,279,132.25,2.4
    Lakeside Lodge,140,84,189.75,-11.5
    Midtown Suites,185,161,246.00,4.9
    Canyon Gate,120,93,155.40,-1.7
    Garden Court,78,66,177.80,8.3
  answers:
    - text: "Harbor Quay sold 198 of 220 rooms (90% occupancy) at an ADR of $214.50. Lakeside Lodge was weakest, with RevPAR down 11.5%."
      figures: [["198", copied], ["220", copied], ["90%", computed], ["$214.50", copied], ["11.5%", copied]] # 198/220*100
    - text: "The portfolio sold 952 rooms. Midtown Suites had the best rate at $246, while Old Mill's RevPAR improved 3.8% on an ADR of $155.40."
      figures: [["952", computed], ["$246", copied], ["3.8%", sign], ["$155.40", swapped]] # sum(C)
    - text: "机场北店售出279间客房，平均房价132.25美元；湖畔旅舍售出84间，入住率仅67%。"
      figures: [["279", copied], ["132.25", copied], ["84", copied], ["67%", invented_percentage]]
    - text: "Garden Court posted the strongest RevPAR growth, up 8.3%. Its 66 rooms sold brought in about $12,460 of room revenue. Only 12 of its 78 rooms stayed empty."
      figures: [["8.3%", copied], ["66", copied], ["$12,460", invented_amount], ["12", computed], ["78", copied]] # 78-66
- prompt: "汇总一下昨天各产线的产量和不良情况。"
  result: |
    | 产线 | 计划产量 | 实际产量 | 不良数 | 停机分钟 |
    |---|---|---|---|---|
    | 冲压一线 | 4800 | 4935 | 62 | 18 |
    | 冲压二线 | 4500 | 4120 | 97 | 85 |
    | 焊接线 | 3200 | 3264 | 41 | 12 |
    | 喷涂线 | 3000 | 2710 | 133 | 126 |
    | 总装一线 | 2600 | 2648 | 23 | 9 |
    | 总装二线 | 2400 | 2315 | 35 | 44 |
  answers:
    - text: "昨日各产线实际产量合计19,992件，计划达成率97.5%。喷涂线问题最突出，不良133件，停机126分钟。"
      figures: [["19,992", computed], ["97.5%", computed], ["133", copied], ["126", copied]] # sum(C); sum(C)/sum(B)*100
    - text: "冲压二线实际产出4120件，比计划多380件，不良数为62件。该线停机85分钟，占全厂停机时间的28.9%。"
      figures: [["4120", copied], ["380", sign], ["62", swapped], ["85", copied], ["28.9%", computed]] # 85/sum(E)*100
    - text: "焊接线完成3264件，超出计划64件，停机仅12分钟。全厂不良品共427件。"
      figures: [["3264", copied], ["64", computed], ["12", copied], ["427", invented_count]] # 3264-3200
    - text: "The painting line produced 2,710 units against a plan of 3,000, with a defect rate of 6.3%."
      figures: [["2,710", copied], ["3,000", copied], ["6.3%", invented_percentage]]
- prompt: "Give me the monthly cloud cost report by service."
  result: |
    {"rows": [
      {"service": "Compute", "august_usd": 84210.55, "september_usd": 91764.2, "budget_usd": 88000},
      {"service": "Object Storage", "august_usd": 19340.1, "september_usd": 20115.85, "budget_usd": 21000},
      {"service": "Managed Database", "august_usd": 36780.0, "september_usd": 33492.4, "budget_usd": 37500},
      {"service": "Data Transfer", "august_usd": 11205.75, "september_usd": 15880.3, "budget_usd": 12500},
      {"service": "Logging", "august_usd": 8934.6, "september_usd": 6420.15, "budget_usd": 9500},
      {"service": "Kubernetes", "august_usd": 14560.25, "september_usd": 14987.9, "budget_usd": 15500},
      {"service": "CDN", "august_usd": 5312.8, "september_usd": 5078.45, "budget_usd": 6000},
      {"service": "Backup", "august_usd": 3145.0, "september_usd": 3390.6, "budget_usd": 3600}
    ]}
  answers:
    - text: "September spend reached **$191,130**, up 4.2% on August. Compute was the largest line at $91,764, against a budget of $88,000."
      figures: [["$191,130", computed], ["4.2%", computed], ["$91,764", copied], ["$88,000", copied]] # sum(C); (sum(C)/sum(B)-1)*100
    - text: "Data Transfer jumped from $11,206 to $15,880, a rise of 34.6%. Managed Database also grew, by $3,288. Of the 8 services, 2 ran over budget."
      figures: [["$11,206", copied], ["$15,880", copied], ["34.6%", invented_percentage], ["$3,288", sign], ["8", computed], ["2", computed]] # len(B); sum(c>d for c,d in zip(C,D))
    - text: "日志服务费用从8,934.60美元降至6,420.15美元，节省约2,514美元。"
      figures: [["8,934.60", copied], ["6,420.15", copied], ["2,514", computed]] # B[4]-C[4]
    - text: "9月对象存储花费19,340.10美元，预算为2.1万美元；计算服务花费9.18万美元，超支4,930美元。"
      figures: [["19,340.10", swapped], ["2.1万", copied], ["9.18万", copied], ["4,930", invented_amount]]
- prompt: "Summarise yesterday's support queues."
  result: |
    queue,opened,resolved,first_reply_min,csat
    Billing,312,287,24,0.88
    Login and access,458,471,11,0.93
    Shipping,529,446,52,0.79
    Returns,203,218,37,0.85
    Integrations,94,76,143,0.82
    Enterprise,41,39,8,0.96
  answers:
    - text: "Shipping was the busiest queue, with 529 tickets opened and 446 resolved, so its backlog grew by 83. It also had the lowest CSAT, 79%."
      figures: [["529", copied], ["446", copied], ["83", computed], ["79%", copied]] # 529-446
    - text: "The team resolved 1,537 tickets yesterday. Billing closed 25 more than it received, with a first reply in 37 minutes. Login and access resolved 471, or 31% of the total."
      figures: [["1,537", computed], ["25", sign], ["37", swapped], ["471", copied], ["31%", computed]] # sum(C); 471/sum(C)*100
    - text: "Integrations customers waited 143 minutes for a first reply, versus 8 in Enterprise. In all, 1,712 new tickets came in."
      figures: [["143", copied], ["8", copied], ["1,712", invented_count]]
    - text: "退货队列新增203张工单，解决218张，满意度85%；物流队列的解决率只有76.4%。"
      figures: [["203", copied], ["218", copied], ["85%", copied], ["76.4%", invented_percentage]]
- prompt: "What does this month's headcount report show?"
  result: |
    | Department | Opening headcount | Hires | Exits | Closing headcount | Payroll (USD) |
    |---|---|---|---|---|---|
    | Engineering | 284 | 17 | 9 | 292 | 3650000 |
    | Sales | 163 | 12 | 21 | 154 | 1478400 |
    | Customer Success | 97 | 8 | 5 | 100 | 742000 |
    | Marketing | 46 | 2 | 6 | 42 | 399500 |
    | Finance | 33 | 3 | 1 | 35 | 318700 |
    | Operations | 128 | 14 | 10 | 132 | 831600 |
    | Legal | 13 | 1 | 0 | 14 | 187300 |
    | People | 24 | 0 | 4 | 20 | 164800 |
  answers:
    - text: "Headcount closed at 789 after 57 hires and 56 exits. Sales lost the most people, with 21 departures."
      figures: [["789", computed], ["57", computed], ["56", computed], ["21", copied]] # sum(E); sum(C); sum(D)
    - text: "Engineering hired 17 people and ended at 292, on a payroll of $3.65M. Marketing grew by 4 to finish at 42. Company-wide payroll was $7.77M."
      figures: [["17", copied], ["292", copied], ["$3.65M", copied], ["4", sign], ["42", copied], ["$7.77M", computed]] # sum(F)
    - text: "Operations closed at 132 staff after 12 hires. Its payroll was $831,600, or about $6,850 per person."
      figures: [["132", copied], ["12", swapped], ["$831,600", copied], ["$6,850", invented_amount]]
    - text: "销售部人数从163人降至154人，按月初人数计，离职率为15.2%。"
      figures: [["163", copied], ["154", copied], ["15.2%", invented_percentage]]
- prompt: "本周各门店销售日报汇总，重点说变化。"
  result: |
    {"data": [
      {"门店": "滨江店", "本周销售额": 486200, "上周销售额": 451800, "客流量": 9320, "会员新增": 214},
      {"门店": "城西店", "本周销售额": 372500, "上周销售额": 398400, "客流量": 7845, "会员新增": 156},
      {"门店": "高新店", "本周销售额": 529800, "上周销售额": 497300, "客流量": 10460, "会员新增": 287},
      {"门店": "老街店", "本周销售额": 218600, "上周销售额": 246900, "客流量": 6130, "会员新增": 92},
      {"门店": "大学城店", "本周销售额": 304700, "上周销售额": 281500, "客流量": 11275, "会员新增": 341},
      {"门店": "机场店", "本周销售额": 415300, "上周销售额": 422600, "客流量": 5218, "会员新增": 68},
      {"门店": "湖畔店", "本周销售额": 267400, "上周销售额": 259100, "客流量": 4906, "会员新增": 123}
    ]}
  answers:
    - text: "高新店本周销售额**52.98万元**，居各店之首，环比增长6.5%。老街店降至21.86万元，比上周少2.83万元。"
      figures: [["52.98万", copied], ["6.5%", computed], ["21.86万", copied], ["2.83万", computed]] # (B[2]/C[2]-1)*100; C[3]-B[3]
    - text: "城西店本周销售372,500元，环比上升6.5%，客流9320人次。机场店销售415,300元，环比下降1.7%。"
      figures: [["372,500", copied], ["6.5%", sign], ["9320", swapped], ["415,300", copied], ["1.7%", computed]] # (B[5]/C[5]-1)*100
    - text: "大学城店客流11,275人次、新增会员341人，均为最高。全部门店本周销售额合计271.3万元，新增会员共1,346人。"
      figures: [["11,275", copied], ["341", copied], ["271.3万", invented_amount], ["1,346", invented_count]]
    - text: "滨江店销售额由45.18万元增至48.62万元，增加3.44万元。"
      figures: [["45.18万", copied], ["48.62万", copied], ["3.44万", computed]] # B[0]-C[0]
- prompt: "Weekly paid media report, please."
  result: |
    campaign,spend,clicks,conversions,revenue
    Brand search,6420,18340,912,58370
    Generic search,14875,21960,538,36210
    Shopping feed,11230,27415,704,47890
    Social prospecting,9650,15280,187,8140
    Social retargeting,3980,7125,296,19460
    Video preroll,7340,4610,63,3925
    Affiliate,2760,5890,241,14780
    Podcast,4500,1375,58,5230
    Display,3215,9040,79,2870
  answers:
    - text: "Brand search returned $58,370 on $6,420 of spend, a ROAS of 9.1x. Total spend for the week was $63,970."
      figures: [["$58,370", copied], ["$6,420", copied], ["9.1", computed], ["$63,970", computed]] # E[0]/B[0]; sum(B)
    - text: "Video preroll spent $7,340 for 79 conversions, and its revenue exceeded its cost by $3,415. Affiliate was far more efficient, with 241 conversions at $11.45 each."
      figures: [["$7,340", copied], ["79", swapped], ["$3,415", sign], ["241", copied], ["$11.45", computed]] # 2760/241
    - text: "购物广告带来704次转化和47,890美元收入，单次转化成本约18.40美元。"
      figures: [["704", copied], ["47,890", copied], ["18.40", invented_amount]]
    - text: "社交再营销花费3,980美元，获得7,125次点击，转化率为4.2%。所有广告系列合计转化3,340次。"
      figures: [["3,980", copied], ["7,125", copied], ["4.2%", computed], ["3,340", invented_count]] # 296/7125*100
- prompt: "How did our carriers perform last week?"
  result: |
    | Carrier | Shipments | Late | Damaged | Freight cost | Cost vs prior week |
    |---|---|---|---|---|---|
    | Arrowmere Freight | 1840 | 129 | 14 | $96420 | +3.1% |
    | Bluefen Express | 2615 | 94 | 22 | $118750 | -2.6% |
    | Copperlane | 730 | 117 | 9 | $41380 | +7.4% |
    | Driftway Parcel | 4120 | 206 | 37 | $63910 | -5.2% |
    | Eastmoor Haulage | 395 | 18 | 3 | $52640 | +0.8% |
  answers:
    - text: "Copperlane was late on 117 of 730 shipments, or **16.0%**, the worst rate of any carrier. Its cost also rose 7.4%."
      figures: [["117", copied], ["730", copied], ["16.0%", computed], ["7.4%", copied]] # 117/730*100
    - text: "Driftway Parcel moved 4,120 shipments for $63,910, up 5.2% in cost from the prior week. Late deliveries across all carriers totalled 612."
      figures: [["4,120", copied], ["$63,910", copied], ["5.2%", sign], ["612", invented_count]]
    - text: "Freight cost $373,100 in total. Bluefen Express was the largest bill at $118,750, with 129 late shipments and 22 damaged."
      figures: [["$373,100", computed], ["$118,750", copied], ["129", swapped], ["22", copied]] # 96420+118750+41380+63910+52640
    - text: "Eastmoor Haulage 承运395票，延误18票，平均每票运费约147美元。其准时率为95.4%。"
      figures: [["395", copied], ["18", copied], ["147", invented_amount], ["95.4%", computed]] # (1-18/395)*100
- prompt: "请生成本月各支行存贷款简报。"
  result: |
    支行,存款余额(万元),较上月(万元),贷款余额(万元),不良率(%),新开户数
    东湖支行,186400,5230,142700,1.12,846
    南岸支行,134900,-3180,118300,1.87,592
    西城支行,221500,8760,169800,0.94,1073
    北苑支行,97300,-1450,80600,2.35,418
    开发区支行,158200,2940,151400,1.46,735
    临港支行,76800,1120,59200,0.78,364
  answers:
    - text: "全行存款余额87.51亿元，较上月净增13,420万元。西城支行增量最大，为8760万元；北苑支行不良率最高，达2.35%。"
      figures: [["87.51", computed], ["13,420", computed], ["8760", copied], ["2.35%", copied]] # sum(B)/1e4; sum(C)
    - text: "南岸支行存款余额13.49亿元，较上月增加3180万元，不良率为1.46%。其贷款余额为118,300万元，存贷比87.7%。"
      figures: [["13.49", copied], ["3180", sign], ["1.46%", swapped], ["118,300", copied], ["87.7%", computed]] # D[1]/B[1]*100
    - text: "开发区支行贷款余额151,400万元，存贷比达88.3%。本月全行新开户4,260户。"
      figures: [["151,400", copied], ["88.3%", invented_percentage], ["4,260", invented_count]]
    - text: "Donghu branch added ¥52.3 million in deposits and opened 846 accounts, with a non-performing loan ratio of 1.12%."
      figures: [["52.3", copied], ["846", copied], ["1.12%", copied]]
- prompt: "Post the monthly MRR movement by plan."
  result: |
    [
      {"plan": "Starter", "starting_mrr": 42600, "new_mrr": 5180, "churned_mrr": 6940, "net_change": -1760, "accounts": 1408},
      {"plan": "Team", "starting_mrr": 128400, "new_mrr": 14320, "churned_mrr": 7850, "net_change": 6470, "accounts": 927},
      {"plan": "Business", "starting_mrr": 236900, "new_mrr": 21760, "churned_mrr": 9410, "net_change": 12350, "accounts": 416},
      {"plan": "Enterprise", "starting_mrr": 418500, "new_mrr": 18000, "churned_mrr": 26500, "net_change": -8500, "accounts": 53},
      {"plan": "Education", "starting_mrr": 15700, "new_mrr": 2240, "churned_mrr": 610, "net_change": 1630, "accounts": 189}
    ]
  answers:
    - text: "Net MRR rose $10,190 this month. Business added $12,350, while Enterprise shrank by $8,500 after $26,500 of churn."
      figures: [["$10,190", computed], ["$12,350", copied], ["$8,500", copied], ["$26,500", copied]] # sum(E)
    - text: "Starter gained a net $1,760 in MRR and now has 1,408 accounts. Team brought in $21,760 of new MRR. The customer base stands at 2,993 accounts."
      figures: [["$1,760", sign], ["1,408", copied], ["$21,760", swapped], ["2,993", computed]] # sum(F)
    - text: "企业版月初 MRR 为41.85万美元，流失率4.9%；各套餐流失金额合计54,720美元。"
      figures: [["41.85万", copied], ["4.9%", invented_percentage], ["54,720", invented_amount]]
    - text: "团队版现有927个账户，MRR 净增6,470美元，增幅5.0%，月末达到134,870美元。"
      figures: [["927", copied], ["6,470", copied], ["5.0%", computed], ["134,870", computed]] # 6470/128400*100; 128400+6470
- prompt: "Daily solar generation for the first half of June, please."
  result: |
    | Date | Generated (MWh) | Forecast (MWh) | Inverter faults | Revenue (USD) |
    |---|---|---|---|---|
    | 06-01 | 412 | 405 | 0 | 21836 |
    | 06-02 | 438 | 420 | 1 | 23652 |
    | 06-03 | 296 | 380 | 4 | 14504 |
    | 06-04 | 351 | 365 | 2 | 17901 |
    | 06-05 | 447 | 430 | 0 | 25479 |
    | 06-06 | 459 | 442 | 0 | 26622 |
    | 06-07 | 423 | 435 | 3 | 21573 |
    | 06-08 | 188 | 310 | 7 | 8836 |
    | 06-09 | 274 | 290 | 2 | 13426 |
    | 06-10 | 396 | 385 | 1 | 20988 |
    | 06-11 | 441 | 428 | 0 | 24696 |
    | 06-12 | 468 | 450 | 0 | 28548 |
    | 06-13 | 452 | 455 | 1 | 26668 |
    | 06-14 | 379 | 410 | 5 | 19708 |
    | 06-15 | 417 | 400 | 0 | 22518 |
  answers:
    - text: "The farm generated 5,841 MWh, averaging 389 MWh a day. June 12 was the best day, with 468 MWh and $28,548 in revenue."
      figures: [["5,841", computed], ["389", computed], ["468", copied], ["$28,548", copied]] # sum(B); sum(B)/15
    - text: "June 8 produced only 188 MWh, 122 MWh above forecast, with 7 inverter faults. The period saw 33 faults overall."
      figures: [["188", copied], ["122", sign], ["7", copied], ["33", invented_count]]
    - text: "Revenue for the period came to $329,400. June 6 contributed $26,622 from 447 MWh. Output beat the forecast on 8 of the 15 days."
      figures: [["$329,400", invented_amount], ["$26,622", copied], ["447", swapped], ["8", computed], ["15", computed]] # sum(b>c for b,c in zip(B,C)); len(B)
    - text: "6月3日发电296兆瓦时，比预测的380兆瓦时低22.1%，当天逆变器故障4次。"
      figures: [["296", copied], ["380", copied], ["22.1%", computed], ["4", copied]] # 84/380*100
- prompt: "上周各科室门诊运营情况怎么样？"
  result: |
    | 科室 | 预约人次 | 就诊人次 | 平均候诊(分钟) | 收入(元) | 收入环比 |
    |---|---|---|---|---|---|
    | 内科 | 2860 | 2617 | 34 | 758900 | +4.3% |
    | 儿科 | 1940 | 1825 | 47 | 401500 | +12.6% |
    | 骨科 | 1120 | 1008 | 29 | 534200 | -3.9% |
    | 皮肤科 | 1375 | 1169 | 38 | 292300 | -7.1% |
    | 眼科 | 860 | 802 | 22 | 368700 | +2.8% |
    | 口腔科 | 745 | 633 | 16 | 487400 | +5.5% |
    | 妇科 | 1230 | 1144 | 31 | 423600 | -1.4% |
    | 中医科 | 590 | 561 | 19 | 196800 | +0.7% |
  answers:
    - text: "上周门诊共接诊9,759人次，其中内科2617人次。儿科收入环比增长12.6%，但平均候诊时间长达47分钟。"
      figures: [["9,759", computed], ["2617", copied], ["12.6%", copied], ["47", copied]] # sum(C)
    - text: "皮肤科预约1375人次，有206人次未到诊；收入29.23万元，环比增长7.1%。"
      figures: [["1375", copied], ["206", computed], ["29.23万", copied], ["7.1%", sign]] # 1375-1169
    - text: "口腔科收入48.74万元，次均费用约835元，平均候诊22分钟。该科预约745人次，到诊率85%。"
      figures: [["48.74万", copied], ["835", invented_amount], ["22", swapped], ["745", copied], ["85%", computed]] # 633/745*100
    - text: "骨科就诊1008人次，到诊率为93.5%，收入环比下降3.9%。"
      figures: [["1008", copied], ["93.5%", invented_percentage], ["3.9%", copied]]
- prompt: "Run the monthly claims report by line of business."
  result: |
    {"rows": [
      {"line": "Auto", "claims_filed": 1284, "claims_closed": 1192, "paid_usd": 4318000, "premium_usd": 6240000},
      {"line": "Homeowners", "claims_filed": 467, "claims_closed": 398, "paid_usd": 3726000, "premium_usd": 3410000},
      {"line": "Renters", "claims_filed": 212, "claims_closed": 225, "paid_usd": 284500, "premium_usd": 715000},
      {"line": "Commercial property", "claims_filed": 89, "claims_closed": 64, "paid_usd": 2153000, "premium_usd": 3870000},
      {"line": "Travel", "claims_filed": 631, "claims_closed": 658, "paid_usd": 396200, "premium_usd": 922000},
      {"line": "Pet", "claims_filed": 845, "claims_closed": 811, "paid_usd": 512800, "premium_usd": 684000}
    ]}
  answers:
    - text: "Homeowners paid out $3.73M against $3.41M in premium, a loss ratio of **109%**. Auto had the most claims filed, at 1,284."
      figures: [["$3.73M", copied], ["$3.41M", copied], ["109%", computed], ["1,284", copied]] # D[1]/E[1]*100
    - text: "Travel closed 658 claims, 27 fewer than were filed, and paid $512,800. Auto paid $4,318,000, about $3,622 per closed claim."
      figures: [["658", copied], ["27", sign], ["$512,800", swapped], ["$4,318,000", copied], ["$3,622", computed]] # D[0]/C[0]
    - text: "Customers filed 3,528 claims and we closed 3,190. Commercial property closed just 64 of its 89."
      figures: [["3,528", computed], ["3,190", invented_count], ["64", copied], ["89", copied]] # sum(B)
    - text: "宠物险报案845件，赔付51.28万美元，赔付率为68.2%。各险种赔付总额约1,139万美元。"
      figures: [["845", copied], ["51.28万", copied], ["68.2%", invented_percentage], ["1,139万", computed]] # sum(D)
- prompt: "What did the weekly cycle count find?"
  result: |
    item,system_qty,counted_qty,unit_cost,variance_value
    Nitrile gloves,2400,2352,6.50,-312.00
    Packing tape,1850,1874,1.75,42.00
    Barcode scanner,64,59,219.00,-1095.00
    Stretch wrap,720,706,14.20,-198.80
    Pallet jack,18,18,385.00,0.00
    Thermal labels,3100,3165,4.40,286.00
    Safety vest,430,417,8.90,-115.70
    Box cutter,560,531,3.25,-94.25
    Large carton,5200,5080,1.10,-132.00
    Hand truck,27,28,96.00,96.00
    Bubble roll,310,302,22.50,-180.00
    Dock light,45,43,74.00,-148.00
  answers:
    - text: "The count shows a net shortage of $1,851.75. Barcode scanners drove most of it: 59 counted against 64 on the system, a loss of $1,095."
      figures: [["$1,851.75", computed], ["59", copied], ["64", copied], ["$1,095", copied]] # sum(E)
    - text: "Thermal labels came up 65 units short, with 3,165 counted at $4.40 each. Nitrile gloves were short by $198.80. In all, 8 of the 12 items were under their system quantity."
      figures: [["65", sign], ["3,165", copied], ["$4.40", copied], ["$198.80", swapped], ["8", computed], ["12", computed]] # sum(x<0 for x in E); len(E)
    - text: "大号纸箱账面5200个，实盘5080个，盘亏120个，价值132美元。"
      figures: [["5200", copied], ["5080", copied], ["120", computed], ["132", copied]] # 5200-5080
    - text: "Box cutters were off by 41 units, with 531 on the shelf. Items with shortages add up to $2,610."
      figures: [["41", invented_count], ["531", copied], ["$2,610", invented_amount]]
- prompt: "给我昨天各配送站的履约日报。"
  result: |
    {"data": [
      {"配送站": "朝晖站", "订单量": 3842, "超时单": 173, "骑手数": 96, "平均时长_分钟": 31.4, "单量日环比": 0.058},
      {"配送站": "望湖站", "订单量": 2965, "超时单": 89, "骑手数": 78, "平均时长_分钟": 27.9, "单量日环比": -0.032},
      {"配送站": "金桥站", "订单量": 4517, "超时单": 361, "骑手数": 103, "平均时长_分钟": 36.8, "单量日环比": 0.114},
      {"配送站": "梧桐站", "订单量": 1876, "超时单": 47, "骑手数": 52, "平均时长_分钟": 25.3, "单量日环比": -0.067},
      {"配送站": "石门站", "订单量": 2408, "超时单": 132, "骑手数": 61, "平均时长_分钟": 33.1, "单量日环比": 0.021}
    ]}
  answers:
    - text: "昨日共配送15,608单。金桥站单量最高，达4517单，日环比增长11.4%，但超时率也达到8.0%。"
      figures: [["15,608", computed], ["4517", copied], ["11.4%", copied], ["8.0%", computed]] # sum(B); 361/4517*100
    - text: "梧桐站完成1876单，较前一日增长6.7%，平均配送时长27.9分钟。该站超时47单，超时率2.5%，为各站最低。"
      figures: [["1876", copied], ["6.7%", sign], ["27.9", swapped], ["47", copied], ["2.5%", computed]] # 47/1876*100
    - text: "朝晖站96名骑手完成3842单，超时率6.1%。各站超时单合计874单。"
      figures: [["96", copied], ["3842", copied], ["6.1%", invented_percentage], ["874", invented_count]]
    - text: "Wanghu station delivered 2,965 orders with 78 riders, or about 38 each. Its volume fell 3.2% from the day before."
      figures: [["2,965", copied], ["78", copied], ["38", computed], ["3.2%", copied]] # 2965/78
- prompt: "Morning report: API health for the last day."
  result: |
    endpoint,requests,errors_5xx,p95_ms,p95_prev_ms
    /checkout,184200,921,640,515
    /search,1265000,1518,285,310
    /login,392700,275,172,168
    /cart,548300,713,198,224
    /catalog,2140000,856,94,91
    /payments,121600,1459,1180,870
    /profile,236400,118,126,133
    /recommendations,874500,2624,455,490
    /orders,167900,302,338,329
    /reviews,98300,59,147,162
  answers:
    - text: "`/payments` needs attention: p95 rose from 870 ms to **1,180 ms**, and 1.2% of its 121,600 requests failed."
      figures: [["870", copied], ["1,180", copied], ["1.2%", computed], ["121,600", copied]] # 1459/121600*100
    - text: "`/search` served 1.27M requests with 856 errors. Its p95 slowed by 25 ms to 285 ms. `/catalog` took 2.14M requests, 35% of all traffic."
      figures: [["1.27M", copied], ["856", swapped], ["25", sign], ["285", copied], ["2.14M", copied], ["35%", computed]] # B[4]/sum(B)*100
    - text: "结算接口 p95 延迟为640毫秒，比前一天上升31.5%。所有接口共出现9,420次服务端错误。"
      figures: [["640", copied], ["31.5%", invented_percentage], ["9,420", invented_count]]
    - text: "推荐接口报错最多，共2624次，占全部错误的29.7%；不过其 p95 延迟下降了35毫秒。"
      figures: [["2624", copied], ["29.7%", computed], ["35", computed]] # 2624/sum(C)*100; 490-455
- prompt: "Summarise the monthly rent roll."
  result: |
    | Building | Units | Vacant | Rent billed | Rent collected | Net income |
    |---|---|---|---|---|---|
    | Alder House | 84 | 3 | 142560 | 139210 | 48320 |
    | Birch Row | 120 | 11 | 178760 | 166940 | 39150 |
    | Cedar Point | 56 | 2 | 118800 | 117650 | 51780 |
    | Dover Lofts | 48 | 14 | 71400 | 62380 | -8460 |
    | Elm Terrace | 102 | 6 | 153600 | 149870 | 42610 |
    | Foxglove Court | 36 | 5 | 43090 | 39720 | -2190 |
  answers:
    - text: "We collected $675,770 of $708,210 billed. Dover Lofts is the concern, with 14 of 48 units vacant and a loss of $8,460."
      figures: [["$675,770", computed], ["$708,210", computed], ["14", copied], ["48", copied], ["$8,460", copied]] # sum(E); sum(D)
    - text: "Cedar Point earned the most, at $51,780. Foxglove Court made a small profit of $2,190 despite 6 vacant units. Net income for the portfolio was $171,210."
      figures: [["$51,780", copied], ["$2,190", sign], ["6", swapped], ["$171,210", computed]] # sum(F)
    - text: "Birch Row billed $178,760 and still has $13,540 outstanding. Portfolio vacancy stands at 7.4%."
      figures: [["$178,760", copied], ["$13,540", invented_amount], ["7.4%", invented_percentage]]
    - text: "Elm Terrace 共102套房源，空置6套，本月实收租金149,870美元，净收益45,900美元。"
      figures: [["102", copied], ["6", copied], ["149,870", copied], ["45,900", invented_amount]]
- prompt: "本月各养殖场的产蛋情况如何？"
  result: |
    养殖场,存栏(只),产蛋量(公斤),饲料消耗(公斤),死淘数(只),利润(元)
    青山场,52000,81120,174400,312,96500
    柳河场,38500,57750,129900,424,41200
    白沙场,64000,101760,213700,288,138700
    松岭场,27000,37260,92400,567,-23800
    红旗场,45500,69160,152800,341,62400
  answers:
    - text: "本月总产蛋347,050公斤，利润合计31.5万元。白沙场盈利最多，为13.87万元；松岭场亏损2.38万元。"
      figures: [["347,050", computed], ["31.5万", computed], ["13.87万", copied], ["2.38万", copied]] # sum(C); sum(F)
    - text: "松岭场存栏2.7万只，死淘424只，本月盈利23,800元。"
      figures: [["2.7万", copied], ["424", swapped], ["23,800", sign]]
    - text: "青山场产蛋81,120公斤，消耗饲料174,400公斤，料蛋比为2.15。各场死淘合计2,105只。"
      figures: [["81,120", copied], ["174,400", copied], ["2.15", computed], ["2,105", invented_count]] # D[0]/C[0]
    - text: "红旗场实现利润62,400元，比柳河场多18,700元。该场产蛋69,160公斤，平均每只鸡1.52公斤。"
      figures: [["62,400", copied], ["18,700", invented_amount], ["69,160", copied], ["1.52", computed]] # C[4]/B[4]
- prompt: "Where does each sales rep stand against quota this quarter?"
  result: |
    [
      {"rep": "Mara Velloway", "quota": 450000, "closed_won": 512300, "deals_won": 14, "open_pipeline": 386000},
      {"rep": "Tobin Askerly", "quota": 400000, "closed_won": 297800, "deals_won": 9, "open_pipeline": 541500},
      {"rep": "Ines Quarrow", "quota": 500000, "closed_won": 468900, "deals_won": 17, "open_pipeline": 623000},
      {"rep": "Dev Halloran-Pike", "quota": 350000, "closed_won": 381600, "deals_won": 21, "open_pipeline": 194700},
      {"rep": "Yuna Prestwold", "quota": 425000, "closed_won": 226400, "deals_won": 6, "open_pipeline": 718200},
      {"rep": "Oskar Lindmere", "quota": 375000, "closed_won": 359100, "deals_won": 12, "open_pipeline": 267400},
      {"rep": "Petra Oakhollow", "quota": 300000, "closed_won": 334500, "deals_won": 15, "open_pipeline": 148900}
    ]
  answers:
    - text: "Mara Velloway leads with $512,300 closed, 114% of quota. The team has closed $2.58M against a combined $2.8M target."
      figures: [["$512,300", copied], ["114%", computed], ["$2.58M", computed], ["$2.8M", computed]] # C[0]/B[0]*100; sum(C); sum(B)
    - text: "Ines Quarrow has won 17 deals worth $468,900, putting her $31,100 over quota. Her open pipeline is $541,500. Reps averaged 13.4 wins each."
      figures: [["17", copied], ["$468,900", copied], ["$31,100", sign], ["$541,500", swapped], ["13.4", computed]] # sum(D)/7
    - text: "Yuna Prestwold is at 61% of her $425k quota, though she holds the largest pipeline, at $718,200."
      figures: [["61%", invented_percentage], ["$425k", copied], ["$718,200", copied]]
    - text: "Dev Halloran-Pike 赢单最多，共21单，成交38.16万美元，平均每单约19,850美元。"
      figures: [["21", copied], ["38.16万", copied], ["19,850", invented_amount]]
- prompt: "Give me the weekly route performance summary."
  result: |
    | Route | Flights | Seats | Passengers | Delayed | Margin (USD) |
    |---|---|---|---|---|---|
    | Northport–Vale | 42 | 7560 | 6728 | 7 | 184300 |
    | Northport–Corra | 28 | 5040 | 3679 | 11 | -26700 |
    | Vale–Isle Bay | 21 | 3150 | 2961 | 2 | 112800 |
    | Corra–Stonefield | 35 | 4900 | 3822 | 9 | 38400 |
    | Isle Bay–Northport | 14 | 2520 | 2218 | 4 | 67900 |
    | Stonefield–Vale | 18 | 1368 | 848 | 5 | -41500 |
  answers:
    - text: "Vale–Isle Bay filled 2,961 of 3,150 seats, a 94% load factor. Northport–Vale earned the highest margin, $184,300."
      figures: [["2,961", copied], ["3,150", copied], ["94%", computed], ["$184,300", copied]] # 2961/3150*100
    - text: "Stonefield–Vale carried 848 passengers on 18 flights and earned a positive margin of $41,500. The network flew 21,430 passengers in total."
      figures: [["848", copied], ["18", copied], ["$41,500", sign], ["21,430", invented_count]]
    - text: "Northport–Corra 航线执飞28班，延误9班，客座率79%，亏损26,700美元。"
      figures: [["28", copied], ["9", swapped], ["79%", invented_percentage], ["26,700", copied]]
    - text: "本周共执飞158个航班，其中38班延误，全网利润为33.52万美元。"
      figures: [["158", computed], ["38", computed], ["33.52万", computed]] # sum(B); sum(E); sum(F)
- prompt: "出一份本周直播带货周报。"
  result: |
    | 场次 | 观看人数 | 下单人数 | 成交额(元) | 退款额(元) | 投流费用(元) |
    |---|---|---|---|---|---|
    | 周一美妆专场 | 86400 | 2592 | 414700 | 49800 | 36000 |
    | 周二零食专场 | 124300 | 6215 | 279600 | 16700 | 28500 |
    | 周三家电专场 | 52700 | 738 | 886500 | 141800 | 64000 |
    | 周四服饰专场 | 158900 | 4449 | 622800 | 186900 | 55000 |
    | 周五母婴专场 | 67200 | 2285 | 365400 | 25600 | 31200 |
    | 周六家居专场 | 93500 | 1964 | 471300 | 56400 | 42800 |
    | 周日生鲜专场 | 110600 | 5087 | 330900 | 29700 | 24600 |
  answers:
    - text: "本周成交额合计**337.12万元**，家电专场以88.65万元居首。服饰专场退款18.69万元，退款率高达30%。"
      figures: [["337.12万", computed], ["88.65万", copied], ["18.69万", copied], ["30%", computed]] # sum(D); E[3]/D[3]*100
    - text: "零食专场有12.43万人观看、5087人下单，成交额比生鲜专场高51,300元。该场投流28,500元，投产比约9.8。"
      figures: [["12.43万", copied], ["5087", swapped], ["51,300", sign], ["28,500", copied], ["9.8", computed]] # D[1]/F[1]
    - text: "母婴专场成交365,400元，下单转化率4.1%。全周投流费用共29.65万元。"
      figures: [["365,400", copied], ["4.1%", invented_percentage], ["29.65万", invented_amount]]
    - text: "The beauty session drew 86,400 viewers and 2,592 buyers, netting ¥364,900 after refunds."
      figures: [["86,400", copied], ["2,592", copied], ["¥364,900", computed]] # D[0]-E[0]
- prompt: "Monthly fundraising update by channel, please."
  result: |
    {"rows": [
      {"channel": "Direct mail", "donors": 2140, "raised": 96300, "raised_last_year": 108700, "cost": 31400},
      {"channel": "Email", "donors": 1685, "raised": 74150, "raised_last_year": 61900, "cost": 4200},
      {"channel": "Monthly giving", "donors": 3920, "raised": 113680, "raised_last_year": 98450, "cost": 6800},
      {"channel": "Spring gala", "donors": 310, "raised": 186000, "raised_last_year": 204500, "cost": 72600},
      {"channel": "Corporate match", "donors": 148, "raised": 52900, "raised_last_year": 47300, "cost": 1900},
      {"channel": "Peer-to-peer", "donors": 876, "raised": 38540, "raised_last_year": 44100, "cost": 5750}
    ]}
  answers:
    - text: "We raised $561,570, slightly below last year's $564,950. Monthly giving grew to $113,680 from 3,920 donors."
      figures: [["$561,570", computed], ["$564,950", computed], ["$113,680", copied], ["3,920", copied]] # sum(C); sum(D)
    - text: "The spring gala raised $186,000, up 9.0% on last year, and cost $31,400 to run. It still supplied 33% of all funds, from only 310 donors."
      figures: [["$186,000", copied], ["9.0%", sign], ["$31,400", swapped], ["33%", computed], ["310", copied]] # C[3]/sum(C)*100
    - text: "Email raised $74,150 at a cost of just $4,200, with an average gift of $52. In all, 8,640 donors gave across the channels."
      figures: [["$74,150", copied], ["$4,200", copied], ["$52", invented_amount], ["8,640", invented_count]]
    - text: "直邮渠道筹得96,300美元，低于去年的108,700美元，降幅为11.4%。"
      figures: [["96,300", copied], ["108,700", copied], ["11.4%", computed]] # (1-C[0]/D[0])*100
- prompt: "Send the monthly fleet fuel report."
  result: |
    vehicle,miles,gallons,fuel_cost,idle_hours
    Van-A,2140,142,511.20,18
    Van-B,1875,131,475.53,26
    Van-C,2460,158,565.64,15
    Van-D,1320,104,379.60,41
    Van-E,2015,137,494.57,22
    Van-F,2290,149,533.42,17
    Box-A,3180,338,1345.24,34
    Box-B,2845,316,1264.00,48
    Box-C,3410,352,1393.92,29
    Box-D,2670,311,1250.22,57
    Box-E,3055,329,1312.71,36
    Semi-A,8920,1338,5271.72,64
    Semi-B,9475,1394,5464.48,52
    Semi-C,7630,1272,5049.84,93
    Semi-D,8210,1244,4913.80,61
    Reefer-A,6540,1128,4500.72,112
    Reefer-B,7105,1203,4775.91,98
    Pickup-A,1460,81,289.17,9
    Pickup-B,1185,69,247.71,13
    Pickup-C,940,58,209.96,20
  answers:
    - text: "The fleet of 20 vehicles spent $40,249 on fuel. Semi-B drove the farthest, 9,475 miles, and Reefer-A idled the longest, at 112 hours."
      figures: [["20", computed], ["$40,249", computed], ["9,475", copied], ["112", copied]] # len(B); sum(D)
    - text: "Semi-C burned 1,272 gallons over 7,630 miles and idled for 98 hours. That is 28 gallons less than Semi-D used."
      figures: [["1,272", copied], ["7,630", copied], ["98", swapped], ["28", sign]]
    - text: "Box-D cost $1,250.22 in fuel and idled for 57 hours. The box trucks together cost $6,890, or 17.8% of the fuel bill."
      figures: [["$1,250.22", copied], ["57", copied], ["$6,890", invented_amount], ["17.8%", invented_percentage]]
    - text: "冷藏车 Reefer-B 行驶7105英里，耗油1203加仑，平均每加仑行驶5.9英里。"
      figures: [["7105", copied], ["1203", copied], ["5.9", computed]] # 7105/1203
- prompt: "本月各部门费用预算执行情况怎样？"
  result: |
    {"data": [
      {"部门": "市场部", "预算": 680000, "实际支出": 742600, "报销单数": 186, "退回单数": 17},
      {"部门": "研发部", "预算": 920000, "实际支出": 861300, "报销单数": 143, "退回单数": 8},
      {"部门": "销售部", "预算": 750000, "实际支出": 813900, "报销单数": 412, "退回单数": 46},
      {"部门": "行政部", "预算": 240000, "实际支出": 218700, "报销单数": 97, "退回单数": 5},
      {"部门": "人力资源部", "预算": 185000, "实际支出": 172400, "报销单数": 64, "退回单数": 3},
      {"部门": "客服部", "预算": 160000, "实际支出": 166800, "报销单数": 52, "退回单数": 7},
      {"部门": "法务部", "预算": 130000, "实际支出": 94500, "报销单数": 21, "退回单数": 2},
      {"部门": "采购部", "预算": 115000, "实际支出": 108200, "报销单数": 78, "退回单数": 11}
    ]}
  answers:
    - text: "本月实际支出317.84万元，基本与318万元的预算持平。销售部支出81.39万元，超支最多，达6.39万元。"
      figures: [["317.84万", computed], ["318万", computed], ["81.39万", copied], ["6.39万", computed]] # sum(C); sum(B); C[2]-B[2]
    - text: "研发部预算92万元，实际支出86.13万元，超支5.87万元，提交报销单186张。行政部支出218,700元，结余21,300元。"
      figures: [["92万", copied], ["86.13万", copied], ["5.87万", sign], ["186", swapped], ["218,700", copied], ["21,300", computed]] # B[3]-C[3]
    - text: "法务部仅支出94,500元，预算执行率78.4%。全公司共退回报销单114张。"
      figures: [["94,500", copied], ["78.4%", invented_percentage], ["114", invented_count]]
    - text: "Marketing spent ¥742,600 against a budget of ¥680,000, an overrun of ¥58,200."
      figures: [["¥742,600", copied], ["¥680,000", copied], ["¥58,200", invented_amount]]
- prompt: "How are the gyms doing on membership this month?"
  result: |
    club,members,joins,cancellations,visits,dues_revenue
    Riverside,2840,196,143,21870,139160
    Uptown,3415,228,267,27320,201485
    Westfield Park,1960,154,88,13720,88200
    Station Square,2575,172,209,18540,133900
    Hillcrest,1230,117,61,9470,52890
    Marina,1685,93,104,11290,107840
  answers:
    - text: "Membership grew by a net 88 across the clubs. Westfield Park did best, with 154 joins against 88 cancellations."
      figures: [["88", computed], ["154", copied], ["88", copied]] # sum(C)-sum(D)
    - text: "Uptown remains the largest club at 3,415 members and added a net 39 this month. It collected $201,485 in dues from members who visited 21,870 times. Marina, with 1,685 members, averaged $64 in dues per member."
      figures: [["3,415", copied], ["39", sign], ["$201,485", copied], ["21,870", swapped], ["1,685", copied], ["$64", computed]] # F[5]/B[5]
    - text: "山顶店现有会员1230人，本月新增117人，退会61人，人均到店7.7次。"
      figures: [["1230", copied], ["117", copied], ["61", copied], ["7.7", computed]] # 9470/1230
    - text: "车站广场店退会209人，相当于会员数的6.7%；各店会费收入合计748,300美元。"
      figures: [["209", copied], ["6.7%", invented_percentage], ["748,300", invented_amount]]
- prompt: "What came out of the weekly vulnerability scan?"
  result: |
    | Asset group | Hosts | Open last week | Open now | Critical | Patch coverage |
    |---|---|---|---|---|---|
    | Web servers | 146 | 412 | 357 | 12 | 94.5% |
    | Databases | 38 | 127 | 149 | 9 | 86.8% |
    | Laptops | 1240 | 2865 | 2410 | 31 | 91.2% |
    | Build agents | 72 | 233 | 298 | 18 | 77.8% |
    | Network gear | 95 | 174 | 161 | 6 | 88.4% |
    | Point of sale | 310 | 520 | 584 | 27 | 81.0% |
  answers:
    - text: "Open findings fell from 4,331 to 3,959. Build agents have the weakest patch coverage, 77.8%, and 18 critical findings."
      figures: [["4,331", computed], ["3,959", computed], ["77.8%", copied], ["18", copied]] # sum(C); sum(D)
    - text: "Point-of-sale findings dropped by 64 to 584, with 31 rated critical. Web servers cleared a net 55, leaving 357 open."
      figures: [["64", sign], ["584", copied], ["31", swapped], ["55", computed], ["357", copied]] # 412-357
    - text: "Laptops are down to 2,410 open findings, a 21% reduction, at 91.2% patch coverage. There are 118 critical findings overall."
      figures: [["2,410", copied], ["21%", invented_percentage], ["91.2%", copied], ["118", invented_count]]
    - text: "数据库的未修复漏洞从127个增至149个，增加22个，补丁覆盖率为86.8%。"
      figures: [["127", copied], ["149", copied], ["22", computed], ["86.8%", copied]] # 149-127
- prompt: "汇报一下各充电站上周的运营数据。"
  result: |
    站点,充电桩数,充电次数,充电量(度),服务费收入(元),收入环比(%)
    高铁南站,48,3264,104450,41780,7.6
    科技园,32,2418,67700,30465,3.2
    物流港,40,1875,131250,45938,-4.8
    会展中心,24,962,26940,12123,-18.5
    万和广场,20,1540,38500,19250,9.1
    体育公园,16,784,20380,8152,-2.3
    东郊服务区,28,2106,75820,37910,14.7
    市民中心,12,893,22330,10049,1.9
    江北机场,36,2730,90090,43243,5.4
  answers:
    - text: "物流港充电量最高，达131,250度，服务费收入45,938元，但环比下降4.8%。全部站点共充电16,572次。"
      figures: [["131,250", copied], ["45,938", copied], ["4.8%", copied], ["16,572", computed]] # sum(C)
    - text: "会展中心收入12,123元，环比上涨18.5%；东郊服务区收入3.79万元，环比上涨9.1%。江北机场收入43,243元，折合每度0.48元。"
      figures: [["12,123", copied], ["18.5%", sign], ["3.79万", copied], ["9.1%", swapped], ["43,243", copied], ["0.48", computed]] # E[8]/D[8]
    - text: "高铁南站48个充电桩共充电3264次，平均每桩74次。全网服务费收入合计26.14万元。"
      figures: [["48", copied], ["3264", copied], ["74", invented_count], ["26.14万", invented_amount]]
    - text: "科技园站充电2418次、共6.77万度，平均每次约28度。"
      figures: [["2418", copied], ["6.77万", copied], ["28", computed]] # 67700/2418
- prompt: "Summarise this week's email newsletter performance."
  result: |
    [
      {"newsletter": "Morning Brief", "delivered": 248000, "opens": 109120, "clicks": 13640, "unsubscribes": 372, "net_subscribers": 1840},
      {"newsletter": "Markets Weekly", "delivered": 96500, "opens": 37635, "clicks": 5790, "unsubscribes": 193, "net_subscribers": -265},
      {"newsletter": "Food and Home", "delivered": 132400, "opens": 47664, "clicks": 9268, "unsubscribes": 159, "net_subscribers": 920},
      {"newsletter": "Tech Notes", "delivered": 74800, "opens": 32912, "clicks": 4114, "unsubscribes": 224, "net_subscribers": -410},
      {"newsletter": "Weekend Reads", "delivered": 181300, "opens": 83398, "clicks": 16317, "unsubscribes": 127, "net_subscribers": 2315}
    ]
  answers:
    - text: "Weekend Reads had the best open rate, **46%**, along with 16,317 clicks and a net gain of 2,315 subscribers."
      figures: [["46%", computed], ["16,317", copied], ["2,315", copied]] # C[4]/B[4]*100
    - text: "Tech Notes reached 74,800 inboxes and gained 410 subscribers on net. Unsubscribes across all newsletters totalled 1,190."
      figures: [["74,800", copied], ["410", sign], ["1,190", invented_count]]
    - text: "《晨间简报》送达24.8万封，打开率44%，点击13,640次，退订224人。"
      figures: [["24.8万", copied], ["44%", computed], ["13,640", copied], ["224", swapped]] # C[0]/B[0]*100
    - text: "Food and Home drew 9,268 clicks from 132,400 delivered emails, a click rate of 8.4%."
      figures: [["9,268", copied], ["132,400", copied], ["8.4%", invented_percentage]]
- prompt: "Give me the monthly cost report for active construction projects."
  result: |
    | Project | Budget | Forecast cost | Complete | Change orders | Days ahead (+) or behind (-) |
    |---|---|---|---|---|---|
    | Quarry Road School | 12400000 | 12935000 | 68% | 23 | -19 |
    | Tern Street Clinic | 7850000 | 7620000 | 84% | 11 | 6 |
    | Millpond Bridge | 18600000 | 20140000 | 41% | 37 | -52 |
    | Oakline Depot | 5300000 | 5215000 | 93% | 8 | 12 |
    | Saltmarsh Apartments | 24750000 | 25080000 | 27% | 15 | -4 |
  answers:
    - text: "Millpond Bridge is the main risk: it is forecast at $20.14M, $1.54M over budget, and is 52 days behind at 41% complete."
      figures: [["$20.14M", copied], ["$1.54M", computed], ["52", copied], ["41%", copied]] # C[2]-B[2]
    - text: "Quarry Road School is 68% complete and 19 days ahead of schedule, with 37 change orders logged. Its forecast cost is 4.3% above the $12.4M budget."
      figures: [["68%", copied], ["19", sign], ["37", swapped], ["4.3%", computed], ["$12.4M", copied]] # (C[0]/B[0]-1)*100
    - text: "Tern Street Clinic should finish $230,000 under its $7.85M budget. The whole portfolio is forecast to overrun by $2.65M."
      figures: [["$230,000", computed], ["$7.85M", copied], ["$2.65M", invented_amount]] # B[1]-C[1]
    - text: "Oakline 车辆段已完成93%，工期提前12天，预计成本521.5万美元。所有项目累计变更单106份。"
      figures: [["93%", copied], ["12", copied], ["521.5万", copied], ["106", invented_count]]
- prompt: "本月供应商到货质量和采购额报告。"
  result: |
    | 供应商 | 采购额(万元) | 到货批次 | 不合格批次 | 准时率 | 单价变动 |
    |---|---|---|---|---|---|
    | 启岚电子 | 386.4 | 124 | 5 | 96.8% | -2.1% |
    | 澄岳五金 | 172.9 | 88 | 9 | 87.5% | +3.4% |
    | 禾砚包装 | 64.3 | 56 | 2 | 98.2% | -0.8% |
    | 朗樾塑胶 | 218.7 | 73 | 12 | 82.2% | +5.7% |
    | 沐川线缆 | 143.5 | 47 | 3 | 93.6% | +1.6% |
    | 砺舟化工 | 97.8 | 35 | 1 | 94.3% | -4.5% |
  answers:
    - text: "本月采购总额1083.6万元。朗樾塑胶表现最差，73批到货中有12批不合格，准时率仅82.2%。"
      figures: [["1083.6", computed], ["73", copied], ["12", copied], ["82.2%", copied]] # sum(B)
    - text: "启岚电子采购额386.4万元，占总额的41.2%，单价上涨2.1%。其124批到货的合格率为96.0%。"
      figures: [["386.4", copied], ["41.2%", invented_percentage], ["2.1%", sign], ["124", copied], ["96.0%", computed]] # 119/124*100
    - text: "澄岳五金到货88批，不合格9批，准时率93.6%；采购额比沐川线缆多34.6万元。"
      figures: [["88", copied], ["9", copied], ["93.6%", swapped], ["34.6", invented_amount]]
    - text: "Lizhou Chemicals cut unit prices by 4.5% and delivered 35 batches, of which 34 passed inspection."
      figures: [["4.5%", copied], ["35", copied], ["34", computed]] # 35-1
- prompt: "Daily active users and purchases for the game so far this month?"
  result: |
    date,dau,installs,payers,revenue_usd
    2025-03-01,58420,3910,1285,17460
    2025-03-02,60135,4125,1342,18930
    2025-03-03,51780,2870,984,12315
    2025-03-04,50940,2745,951,11870
    2025-03-05,51265,2812,1007,12640
    2025-03-06,52610,3034,1068,13725
    2025-03-07,56890,3560,1476,22180
    2025-03-08,66340,5218,1923,31540
    2025-03-09,64715,4790,1754,27395
    2025-03-10,54270,3105,1096,14050
    2025-03-11,52985,2930,1021,12980
    2025-03-12,43610,2164,738,8725
    2025-03-13,52150,2887,1043,13410
    2025-03-14,55730,3375,1219,16265
    2025-03-15,61480,4260,1438,20110
    2025-03-16,62095,4385,1467,20845
    2025-03-17,53340,2996,1052,13290
    2025-03-18,52470,2851,998,12535
  answers:
    - text: "March 8 was the peak, with 66,340 active users and $31,540 in revenue. Month-to-date revenue is $300,265, or $16,681 a day."
      figures: [["66,340", copied], ["$31,540", copied], ["$300,265", computed], ["$16,681", computed]] # sum(E); sum(E)/18
    - text: "On March 12, DAU rose by 9,375 to 43,610, and revenue was $12,980. The daily average so far is 55,624 active users."
      figures: [["9,375", sign], ["43,610", copied], ["$12,980", swapped], ["55,624", computed]] # sum(B)/18
    - text: "3月7日有1476名付费玩家，贡献收入22,180美元，人均付费16.75美元。本月累计安装65,480次。"
      figures: [["1476", copied], ["22,180", copied], ["16.75", invented_amount], ["65,480", invented_count]]
    - text: "3月16日日活为62,095，新增安装4385次，付费率约2.4%。"
      figures: [["62,095", copied], ["4385", copied], ["2.4%", computed]] # 1467/62095*100
- prompt: "Run the monthly billable hours report by practice."
  result: |
    {"rows": [
      {"practice": "Corporate", "billable_hours": 3420, "target_hours": 3200, "billed_usd": 1778400, "written_off_usd": 62300},
      {"practice": "Litigation", "billable_hours": 4185, "target_hours": 4400, "billed_usd": 1966950, "written_off_usd": 148700},
      {"practice": "Employment", "billable_hours": 1560, "target_hours": 1500, "billed_usd": 624000, "written_off_usd": 21900},
      {"practice": "Real estate", "billable_hours": 1135, "target_hours": 1450, "billed_usd": 465350, "written_off_usd": 39400},
      {"practice": "Tax", "billable_hours": 980, "target_hours": 900, "billed_usd": 568400, "written_off_usd": 11600},
      {"practice": "Intellectual property", "billable_hours": 1725, "target_hours": 1800, "billed_usd": 879750, "written_off_usd": 54200}
    ]}
  answers:
    - text: "The firm logged 13,005 billable hours. Corporate beat its target by 220 hours and billed $1.78M, while Litigation wrote off the most, $148,700."
      figures: [["13,005", computed], ["220", computed], ["$1.78M", copied], ["$148,700", copied]] # sum(B); 3420-3200
    - text: "Real estate recorded 1,135 hours, 21.7% above its target of 1,450. It wrote off $54,200."
      figures: [["1,135", copied], ["21.7%", sign], ["1,450", copied], ["$54,200", swapped]]
    - text: "Tax billed $568,400 on 980 hours, an average rate of $615. Write-offs were 6.8% of firm-wide billings."
      figures: [["$568,400", copied], ["980", copied], ["$615", invented_amount], ["6.8%", invented_percentage]]
    - text: "知识产权业务计费1725小时，距1800小时的目标还差75小时，开票金额为879,750美元。"
      figures: [["1725", copied], ["1800", copied], ["75", computed], ["879,750", copied]] # 1800-1725
- prompt: "各校区本季度续费情况汇总一下。"
  result: |
    {"data": [
      {"校区": "文澜校区", "到期学员": 426, "续费学员": 341, "退费人数": 12, "续费金额": 2318800, "金额同比": 0.092},
      {"校区": "锦绣校区", "到期学员": 358, "续费学员": 251, "退费人数": 27, "续费金额": 1606400, "金额同比": -0.064},
      {"校区": "星河校区", "到期学员": 512, "续费学员": 435, "退费人数": 9, "续费金额": 3088500, "金额同比": 0.157},
      {"校区": "南塘校区", "到期学员": 194, "续费学员": 116, "退费人数": 31, "续费金额": 696000, "金额同比": -0.213},
      {"校区": "翠屏校区", "到期学员": 287, "续费学员": 218, "退费人数": 15, "续费金额": 1438800, "金额同比": 0.038},
      {"校区": "云栖校区", "到期学员": 163, "续费学员": 132, "退费人数": 6, "续费金额": 910800, "金额同比": 0.121}
    ]}
  answers:
    - text: "星河校区续费率最高，512名到期学员中有435人续费，达85.0%，续费金额同比增长15.7%。"
      figures: [["512", copied], ["435", copied], ["85.0%", computed], ["15.7%", copied]] # 435/512*100
    - text: "南塘校区续费金额69.6万元，同比增长21.3%，退费27人。该校区194名到期学员的续费率仅59.8%。"
      figures: [["69.6万", copied], ["21.3%", sign], ["27", swapped], ["194", copied], ["59.8%", computed]] # 116/194*100
    - text: "本季度共有1,493名学员续费，整体续费率81.6%。文澜校区续费金额为231.88万元。"
      figures: [["1,493", computed], ["81.6%", invented_percentage], ["231.88万", copied]] # sum(C)
    - text: "锦绣校区续费251人，金额同比下降6.4%，仍有124名到期学员未续费。"
      figures: [["251", copied], ["6.4%", copied], ["124", invented_count]]
- prompt: "Weekly payments report: volume, declines and chargebacks by method."
  result: |
    method,attempts,declined,chargebacks,volume_usd,volume_wow_pct
    Credit card,84200,6736,143,5962000,2.7
    Debit card,51600,5418,58,2217000,-1.9
    Digital wallet,37900,1516,24,1928000,8.6
    Bank transfer,6450,129,4,3415000,-6.3
    Pay later,9820,1768,37,1143000,13.2
    Gift card,4310,388,0,131000,-9.4
  answers:
    - text: "Processed volume was $14.8M, led by credit cards at $5.96M. Pay later grew fastest, up 13.2%, but 18% of its attempts were declined."
      figures: [["$14.8M", computed], ["$5.96M", copied], ["13.2%", copied], ["18%", computed]] # sum(E); 1768/9820*100
    - text: "Bank transfer volume climbed 6.3% to $3.4M. Debit cards saw 5,418 declines and 37 chargebacks."
      figures: [["6.3%", sign], ["$3.4M", copied], ["5,418", copied], ["37", swapped]]
    - text: "数字钱包交易额为192.8万美元，周环比增长8.6%，支付失败率仅3.2%。各支付方式的拒付合计294笔。"
      figures: [["192.8万", copied], ["8.6%", copied], ["3.2%", invented_percentage], ["294", invented_count]]
    - text: "Credit cards accounted for 143 chargebacks and 6,736 declines, leaving 77,464 successful payments."
      figures: [["143", copied], ["6,736", copied], ["77,464", computed]] # 84200-6736
- prompt: "How did the cinemas do over the weekend?"
  result: |
    | Cinema | Screenings | Admissions | Box office | Concessions | Prior weekend box office |
    |---|---|---|---|---|---|
    | Grand Arcade | 96 | 8740 | 122360 | 56810 | 109450 |
    | Northgate | 72 | 5315 | 66438 | 31890 | 71920 |
    | The Lantern | 30 | 1980 | 29700 | 8910 | 26150 |
    | Parkway | 84 | 6925 | 90025 | 45013 | 97680 |
    | Harbourview | 60 | 4460 | 64670 | 26760 | 58230 |
    | Southbank Drive-In | 12 | 1340 | 16080 | 10720 | 19540 |
  answers:
    - text: "Weekend box office totalled **$389,273**. Grand Arcade led with $122,360 from 8,740 admissions, up 11.8% on the prior weekend."
      figures: [["$389,273", computed], ["$122,360", copied], ["8,740", copied], ["11.8%", computed]] # sum(D); (D[0]/F[0]-1)*100
    - text: "Parkway took $90,025, a gain of $7,655 on the prior weekend, plus $31,890 in concessions. It averaged 82 admissions over 84 screenings."
      figures: [["$90,025", copied], ["$7,655", sign], ["$31,890", swapped], ["82", computed], ["84", copied]] # 6925/84
    - text: "Harbourview sold 4,460 tickets across 60 screenings. Concessions for the whole chain came to $171,560."
      figures: [["4,460", copied], ["60", copied], ["$171,560", invented_amount]]
    - text: "南岸汽车影院放映12场，观影1340人次，票房16,080美元，较上周末下降12.9%。"
      figures: [["12", copied], ["1340", copied], ["16,080", copied], ["12.9%", invented_percentage]]
