# Made-up data, model-written and model-labelled. A comment after `figures` recomputes that answer's computed figures.
- prompt: "How did each sales territory do against quota in Q3?"
  result: |
    | Territory | Quota | Bookings | Deals Won | Win Rate |
    |---|---|---|---|---|
    | Pacific | 850000 | 912400 | 47 | 31.2% |
    | Mountain | 420000 | 368900 | 22 | 24.6% |
    | Great Lakes | 690000 | 701250 | 39 | 28.9% |
    | Southeast | 760000 | 644800 | 35 | 21.7% |
    | New England | 540000 | 598300 | 28 | 33.4% |
    | Gulf Coast | 480000 | 455100 | 26 | 26.1% |
  answers:
    - text: "Bookings came to $3.68M across all territories. Mountain was the smallest at $368,900, reaching 82.5% of its quota."
      figures: [["$3.68M", computed], ["$368,900", copied], ["82.5%", invented_percentage]] # (912400+368900+701250+644800+598300+455100)
    - text: "Pacific led with **$912,400** in bookings from 47 deals, $62,400 above quota. New England had the best win rate at 33.4%."
      figures: [["$912,400", copied], ["47", copied], ["$62,400", computed], ["33.4%", copied]] # 912400-850000
    - text: "五大湖区签约额为70.1万美元，赢单率28.9%；墨西哥湾沿岸区赢下26单，距离配额还差31,600美元。"
      figures: [["70.1万", copied], ["28.9%", copied], ["26", copied], ["31,600", invented_amount]]
    - text: "Southeast booked $644,800 against a $760,000 quota, beating it by $115,200. It closed 39 deals. Great Lakes finished $11,250 above its $690,000 target."
      figures: [["$644,800", copied], ["$760,000", copied], ["$115,200", sign], ["39", swapped], ["$11,250", computed], ["$690,000", copied]] # 701250-690000
- prompt: "Summarise operating cash flow by month for the first half of 2025."
  result: |
    {"rows": [
      {"month": "2025-01", "cash_in": 284300, "cash_out": 261750, "net_flow": 22550, "closing_balance": 532550},
      {"month": "2025-02", "cash_in": 247900, "cash_out": 279400, "net_flow": -31500, "closing_balance": 501050},
      {"month": "2025-03", "cash_in": 318600, "cash_out": 270200, "net_flow": 48400, "closing_balance": 549450},
      {"month": "2025-04", "cash_in": 295100, "cash_out": 312850, "net_flow": -17750, "closing_balance": 531700},
      {"month": "2025-05", "cash_in": 341200, "cash_out": 288600, "net_flow": 52600, "closing_balance": 584300},
      {"month": "2025-06", "cash_in": 326800, "cash_out": 299150, "net_flow": 27650, "closing_balance": 611950}
    ]}
  answers:
    - text: "Outflows peaked in April at $312,850, up 11.3% from March, and the balance slipped to $501,050 at the end of that month."
      figures: [["$312,850", copied], ["11.3%", invented_percentage], ["$501,050", swapped]]
    - text: "February brought a net inflow of $31,500, with $247,900 received and $279,400 paid out. The half closed with a balance of $611,950. Monthly receipts averaged $302,317."
      figures: [["$31,500", sign], ["$247,900", copied], ["$279,400", copied], ["$611,950", copied], ["$302,317", computed]] # (284300+247900+318600+295100+341200+326800)/6
    - text: "May was the strongest month, netting $52,600 on receipts of $341,200. Over the half, net cash flow totalled **$101,950**."
      figures: [["$52,600", copied], ["$341,200", copied], ["$101,950", computed]] # (22550+-31500+48400+-17750+52600+27650)
    - text: "6月现金流入326,800美元、流出299,150美元，期末余额比5月增加4.7%。上半年月均流出约27.4万美元。"
      figures: [["326,800", copied], ["299,150", copied], ["4.7%", computed], ["27.4万", invented_amount]] # 611950/584300-1
- prompt: "Which 311 request types are piling up this month?"
  result: |
    request_type,opened,closed,backlog,median_days_to_close
    Pothole,1284,1106,612,6.5
    Streetlight out,738,791,203,9.2
    Missed trash pickup,956,941,58,1.4
    Graffiti,427,352,319,12.8
    Abandoned vehicle,365,298,274,15.1
    Noise complaint,682,670,41,2.3
    Tree trimming,249,163,488,34.6
    Illegal dumping,513,467,186,7.7
  answers:
    - text: "Streetlight crews closed 791 requests, 53 fewer than the 738 that came in. Their backlog stands at 274. Illegal dumping saw 467 closures, equal to 91% of new requests."
      figures: [["791", copied], ["53", sign], ["738", copied], ["274", swapped], ["467", copied], ["91%", computed]] # 467/513
    - text: "The total backlog is 2,340 requests. Graffiti accounts for 319 of them and takes a median of 12.8 days to resolve."
      figures: [["2,340", invented_count], ["319", copied], ["12.8", copied]]
    - text: "本月共新增5,214件诉求，其中路面坑洞1,284件，占24.6%。垃圾漏收处理最快，中位数仅1.4天。"
      figures: [["5,214", computed], ["1,284", copied], ["24.6%", computed], ["1.4", copied]] # (1284+738+956+427+365+682+249+513); 1284/(1284+738+956+427+365+682+249+513)
    - text: "Potholes have the largest backlog at 612, with 178 more requests opened than closed. Tree trimming is slowest, taking a median of 34.6 days."
      figures: [["612", copied], ["178", computed], ["34.6", copied]] # 1284-1106
- prompt: "各门店9月销售额和8月相比怎么样？"
  result: |
    | 门店 | 8月销售额(元) | 9月销售额(元) | 9月订单数 | 退货率 |
    |---|---|---|---|---|
    | 滨江店 | 486200 | 531800 | 4127 | 2.4% |
    | 城西店 | 392500 | 361400 | 2986 | 3.8% |
    | 大学城店 | 218700 | 304900 | 3652 | 1.6% |
    | 高铁站店 | 445300 | 398600 | 3318 | 1.1% |
    | 老街店 | 176400 | 182300 | 1549 | 2.9% |
    | 湖畔店 | 327800 | 349500 | 2471 | 4.5% |
  answers:
    - text: "滨江店9月销售额最高，达**53.18万元**，环比增长9.4%。大学城店涨幅最大，比8月多卖了86,200元。"
      figures: [["53.18万", copied], ["9.4%", computed], ["86,200", computed]] # 531800/486200-1; 304900-218700
    - text: "高铁站店9月销售额为398,600元，环比上升10.5%，退货率只有1.1%。"
      figures: [["398,600", copied], ["10.5%", sign], ["1.1%", copied]]
    - text: "9月各店合计订单17,460笔，其中城西店2,986笔。湖畔店退货率最高，为3.8%。各店9月销售额合计212.85万元。"
      figures: [["17,460", invented_count], ["2,986", copied], ["3.8%", swapped], ["212.85万", computed]] # (531800+361400+304900+398600+182300+349500)
    - text: "The Old Street store had the lowest September sales at ¥182,300 from 1,549 orders, up ¥7,400 on August."
      figures: [["¥182,300", copied], ["1,549", copied], ["¥7,400", invented_amount]]
- prompt: "How are our podcasts performing this month compared with last?"
  result: |
    [
      {"show": "Morning Ledger", "downloads": 412800, "downloads_prev": 388500, "completion_rate": 0.71, "ad_revenue_usd": 18576},
      {"show": "Cold Trail", "downloads": 655300, "downloads_prev": 702900, "completion_rate": 0.84, "ad_revenue_usd": 32110},
      {"show": "Kitchen Table Science", "downloads": 198400, "downloads_prev": 164200, "completion_rate": 0.66, "ad_revenue_usd": 7935},
      {"show": "Extra Innings Daily", "downloads": 287600, "downloads_prev": 301100, "completion_rate": 0.58, "ad_revenue_usd": 11290},
      {"show": "Night Shift Stories", "downloads": 143900, "downloads_prev": 139700, "completion_rate": 0.79, "ad_revenue_usd": 5180}
    ]
  answers:
    - text: "《晨间账本》本月下载量为41.28万次，环比增长8.9%，广告收入18,576美元。"
      figures: [["41.28万", copied], ["8.9%", invented_percentage], ["18,576", copied]]
    - text: "*Kitchen Table Science* grew fastest, rising 20.8% to 198,400 downloads. Network ad revenue was $75,091. Downloads across all shows reached 1.70M."
      figures: [["20.8%", computed], ["198,400", copied], ["$75,091", computed], ["1.70M", computed]] # 198400/164200-1; (18576+32110+7935+11290+5180); (412800+655300+198400+287600+143900)
    - text: "《每日加时赛》完播率最低，只有58%，下载量从301,100次降到287,600次，少了15,800次。"
      figures: [["58%", copied], ["301,100", copied], ["287,600", copied], ["15,800", invented_count]]
    - text: "*Cold Trail* remains the biggest show with 655K downloads, up 47,600 on last month. It earned $32,110 in ads with a completion rate of 79%."
      figures: [["655K", copied], ["47,600", sign], ["$32,110", copied], ["79%", swapped]]
- prompt: "Show load factor and profit for our routes last quarter."
  result: |
    route,flights,passengers,load_factor_pct,profit_eur
    Lisbon-Dublin,182,28410,86.7,412300
    Lisbon-Oslo,78,9870,70.3,-86400
    Porto-Milan,156,25160,89.6,368900
    Porto-Prague,64,8630,74.9,-23700
    Faro-Leeds,130,21590,92.3,295600
    Faro-Lyon,52,7440,79.5,41800
    Madeira-Zurich,90,13530,83.5,157200
  answers:
    - text: "Lisbon–Oslo made a profit of €86,400 despite a load factor of just 70.3%. It carried 9,870 passengers, roughly 141 per flight. Madeira–Zurich cleared €157,200, or €11.62 per passenger."
      figures: [["€86,400", sign], ["70.3%", copied], ["9,870", copied], ["141", invented_count], ["€157,200", copied], ["€11.62", computed]] # 157200/13530
    - text: "波尔图—布拉格航线执飞64班，客座率74.9%，亏损23,700欧元；法鲁—里昂航线的客座率比它高4.6个百分点。"
      figures: [["64", copied], ["74.9%", copied], ["23,700", copied], ["4.6", computed]] # 79.5-74.9
    - text: "Lisbon–Dublin earned the most, €412,300 on 182 flights, while Faro–Leeds flew fullest at 92.3%. Only 2 routes lost money."
      figures: [["€412,300", copied], ["182", copied], ["92.3%", copied], ["2", computed]] # sum(x<0 for x in [412300, -86400, 368900, -23700, 295600, 41800, 157200])
    - text: "The network made €1.17M in total. Porto–Milan contributed €368,900, or about €2,810 a flight, with 21,590 passengers."
      figures: [["€1.17M", computed], ["€368,900", copied], ["€2,810", invented_amount], ["21,590", swapped]] # (412300+-86400+368900+-23700+295600+41800+157200)
- prompt: "上周各条产线的产量和不良情况如何？"
  result: |
    {"数据": [
      {"产线": "冲压线", "计划产量": 24000, "实际产量": 24860, "不良品数": 174, "停机分钟": 95},
      {"产线": "焊接线", "计划产量": 18000, "实际产量": 16740, "不良品数": 318, "停机分钟": 412},
      {"产线": "涂装线", "计划产量": 17500, "实际产量": 17120, "不良品数": 445, "停机分钟": 236},
      {"产线": "总装线", "计划产量": 16000, "实际产量": 16380, "不良品数": 82, "停机分钟": 68},
      {"产线": "包装线", "计划产量": 16500, "实际产量": 15930, "不良品数": 37, "停机分钟": 153}
    ]}
  answers:
    - text: "涂装线不良品最多，共445件，不良率为3.4%，停机153分钟。"
      figures: [["445", copied], ["3.4%", invented_percentage], ["153", swapped]]
    - text: "总装线最稳定，停机仅68分钟，不良品82件。各产线累计停机964分钟。全厂实际产量91,030件，比计划少970件。"
      figures: [["68", copied], ["82", copied], ["964", computed], ["91,030", computed], ["970", computed]] # (95+412+236+68+153); (24860+16740+17120+16380+15930); (24000+18000+17500+16000+16500)-(24860+16740+17120+16380+15930)
    - text: "冲压线实际产量24,860件，超出计划860件；焊接线停机412分钟，计划完成率只有93%。"
      figures: [["24,860", copied], ["860", computed], ["412", copied], ["93%", computed]] # 24860-24000; 16740/18000
    - text: "包装线产出15,930件，比计划多570件。全厂不良品合计1,128件。"
      figures: [["15,930", copied], ["570", sign], ["1,128", invented_count]]
- prompt: "Which CI pipelines are slowest and least reliable this week?"
  result: |
    | Pipeline | Runs | Failures | Avg Minutes | Prev Avg Minutes | Compute Cost |
    |---|---|---|---|---|---|
    | web-frontend | 1240 | 87 | 14.2 | 16.8 | $1,408 |
    | payments-api | 865 | 26 | 9.6 | 9.1 | $664 |
    | mobile-ios | 312 | 58 | 38.5 | 31.4 | $2,883 |
    | mobile-android | 348 | 41 | 27.3 | 28.9 | $1,140 |
    | data-etl | 196 | 33 | 44.7 | 42.2 | $1,051 |
    | infra-plan | 527 | 12 | 4.8 | 5.5 | $202 |
    | docs-site | 274 | 5 | 2.1 | 2.6 | $46 |
  answers:
    - text: "支付接口流水线运行865次，失败26次，失败率4.2%；所有流水线合计失败241次。"
      figures: [["865", copied], ["26", copied], ["4.2%", invented_percentage], ["241", invented_count]]
    - text: "`data-etl` is the slowest at 44.7 minutes per run, and `mobile-ios` is the least reliable, failing 58 of 312 runs (18.6%)."
      figures: [["44.7", copied], ["58", copied], ["312", copied], ["18.6%", computed]] # 58/312
    - text: "`web-frontend` slowed by 2.6 minutes and now averages 14.2. It had 87 failures and cost $1,140. `infra-plan` got 0.7 minutes faster over its 527 runs."
      figures: [["2.6", sign], ["14.2", copied], ["87", copied], ["$1,140", swapped], ["0.7", computed], ["527", copied]] # 5.5-4.8
    - text: "Compute cost $7,920 this week, with `mobile-ios` alone at $2,883. Its builds take 22.6% longer than before."
      figures: [["$7,920", invented_amount], ["$2,883", copied], ["22.6%", computed]] # 38.5/31.4-1
- prompt: "各区政务服务大厅上月的办件情况如何？"
  result: |
    大厅,受理件数,办结件数,平均等候分钟,上期等候分钟,满意度
    东湖区,18420,17985,12.5,15.8,96.2%
    南岭区,12760,12104,21.3,17.6,91.4%
    西塘区,9340,9218,8.7,9.9,97.8%
    北港区,15680,14892,18.4,19.2,93.1%
    高新区,21150,20736,10.2,14.3,95.5%
    临江区,7230,6815,24.6,20.1,89.7%
  answers:
    - text: "高新区受理量最大，共21,150件，办结率98.0%，平均等候时间缩短了4.1分钟。"
      figures: [["21,150", copied], ["98.0%", computed], ["4.1", computed]] # 20736/21150; 14.3-10.2
    - text: "北港区受理15,680件、办结14,892件，还有868件未办结。西塘区满意度最高，达97.8%。各大厅合计受理84,580件。"
      figures: [["15,680", copied], ["14,892", copied], ["868", invented_count], ["97.8%", copied], ["84,580", computed]] # (18420+12760+9340+15680+21150+7230)
    - text: "Donghu District accepted 18,420 applications, 26.3% of the citywide total, and its average wait fell from 15.8 to 12.5 minutes."
      figures: [["18,420", copied], ["26.3%", invented_percentage], ["15.8", copied], ["12.5", copied]]
    - text: "临江区平均等候24.6分钟，比上期缩短4.5分钟，满意度为91.4%。"
      figures: [["24.6", copied], ["4.5", sign], ["91.4%", swapped]]
- prompt: "How did our hotels do in August?"
  result: |
    {"properties": [
      {"property": "Harbour View", "rooms": 184, "occupancy": 0.912, "adr": 238, "room_revenue": 1238080, "yoy_change_pct": 6.4},
      {"property": "Old Mill Inn", "rooms": 62, "occupancy": 0.784, "adr": 156, "room_revenue": 235070, "yoy_change_pct": -3.8},
      {"property": "Airport Lodge", "rooms": 240, "occupancy": 0.836, "adr": 119, "room_revenue": 740160, "yoy_change_pct": 2.1},
      {"property": "Pinecrest Resort", "rooms": 128, "occupancy": 0.947, "adr": 312, "room_revenue": 1172400, "yoy_change_pct": 11.7},
      {"property": "Midtown Suites", "rooms": 156, "occupancy": 0.689, "adr": 187, "room_revenue": 623090, "yoy_change_pct": -8.2}
    ]}
  answers:
    - text: "老磨坊客栈有62间客房，8月客房收入23.5万美元，同比下降3.8%，占集团客房收入的7.4%。"
      figures: [["62", copied], ["23.5万", copied], ["3.8%", copied], ["7.4%", invented_percentage]]
    - text: "Midtown Suites grew 8.2% year over year to $623,090, although occupancy was only 68.9%."
      figures: [["8.2%", sign], ["$623,090", copied], ["68.9%", copied]]
    - text: "Harbour View brought in the most room revenue, $1.24M, at 91.2% occupancy. Pinecrest Resort charged the highest daily rate, $312, which is $74 more than Harbour View's. Occupancy at Pinecrest was 94.7%, 25.8 points above Midtown Suites."
      figures: [["$1.24M", copied], ["91.2%", copied], ["$312", copied], ["$74", computed], ["94.7%", copied], ["25.8", computed]] # 312-238; 94.7-68.9
    - text: "Across 770 rooms, the portfolio earned $4.26M. Airport Lodge filled 83.6% of its rooms at an average rate of $156."
      figures: [["770", computed], ["$4.26M", invented_amount], ["83.6%", copied], ["$156", swapped]] # (184+62+240+128+156)
- prompt: "Compare department spending with budget for the year to date."
  result: |
    | Department | Budget | Actual | Variance | Headcount |
    |---|---|---|---|---|
    | Engineering | 2400000 | 2538000 | 138000 | 86 |
    | Marketing | 950000 | 872500 | -77500 | 19 |
    | Sales | 1650000 | 1714200 | 64200 | 52 |
    | Support | 620000 | 598700 | -21300 | 34 |
    | Legal | 310000 | 386900 | 76900 | 6 |
    | Finance | 440000 | 431600 | -8400 | 13 |
    | People | 285000 | 262300 | -22700 | 9 |
    | Facilities | 515000 | 547800 | 32800 | 7 |
  answers:
    - text: "Marketing spent $872,500, which is $77,500 over budget. Sales spent $1,714,200, or 5.6% more than planned. In all, 4 departments are over budget."
      figures: [["$872,500", copied], ["$77,500", sign], ["$1,714,200", copied], ["5.6%", invented_percentage], ["4", computed]] # sum(x>0 for x in [138000, -77500, 64200, -21300, 76900, -8400, -22700, 32800])
    - text: "Engineering has the largest overrun, $138,000 on a $2.4M budget. In relative terms Legal is worse, at 24.8% over."
      figures: [["$138,000", copied], ["$2.4M", copied], ["24.8%", computed]] # 76900/310000
    - text: "公司累计支出735.2万美元，超预算18.2万美元。其中设施部门支出547,800美元，超支32,800美元。"
      figures: [["735.2万", computed], ["18.2万", computed], ["547,800", copied], ["32,800", copied]] # (2538000+872500+1714200+598700+386900+431600+262300+547800); (138000+-77500+64200+-21300+76900+-8400+-22700+32800)
    - text: "客服部门有52名员工，实际支出598,700美元，人均约19,400美元。"
      figures: [["52", swapped], ["598,700", copied], ["19,400", invented_amount]]
- prompt: "Give me a rundown of warehouse fulfilment for last week."
  result: |
    warehouse,orders_shipped,prior_week_orders,late_orders,cost_per_order
    Reno,14820,13950,296,4.12
    Columbus,22470,23610,719,3.68
    Savannah,9630,8840,125,4.55
    Tacoma,7280,7915,342,5.21
    Fort Worth,18940,17760,417,3.84
    Allentown,16350,16520,229,4.03
  answers:
    - text: "Fort Worth's volume rose 6.6% to 18,940 orders, with 342 arriving late. The network shipped 91,270 orders in all."
      figures: [["6.6%", computed], ["18,940", copied], ["342", swapped], ["91,270", invented_count]] # 18940/17760-1
    - text: "萨凡纳仓上周发货9,630单，延误125单，单均成本4.55美元，履约总成本约46,900美元。"
      figures: [["9,630", copied], ["125", copied], ["4.55", copied], ["46,900", invented_amount]]
    - text: "Columbus shipped the most, 22,470 orders, and was the cheapest at $3.68 each. It also had 719 late orders, 33.8% of the network's total."
      figures: [["22,470", copied], ["$3.68", copied], ["719", copied], ["33.8%", computed]] # 719/(296+719+125+342+417+229)
    - text: "Tacoma shipped 7,280 orders, 635 more than the week before, and had the highest cost per order at $5.21. Reno shipped 14,820, an increase of 870."
      figures: [["7,280", copied], ["635", sign], ["$5.21", copied], ["14,820", copied], ["870", computed]] # 14820-13950
- prompt: "国庆假期各景区的客流和门票收入怎么样？"
  result: |
    | 景区 | 游客量(万人次) | 去年同期(万人次) | 门票收入(万元) | 投诉件数 |
    |---|---|---|---|---|
    | 云栖山 | 38.6 | 34.2 | 3474 | 27 |
    | 碧潭古镇 | 52.3 | 56.8 | 2092 | 64 |
    | 星湾海洋公园 | 24.7 | 21.5 | 4693 | 41 |
    | 石林峡谷 | 15.9 | 17.3 | 1113 | 12 |
    | 芦花湿地 | 11.4 | 8.6 | 456 | 5 |
    | 望江楼 | 29.8 | 28.1 | 894 | 18 |
  answers:
    - text: "云栖山接待38.6万人次，门票收入3,474万元，人均门票支出约104元。"
      figures: [["38.6万", copied], ["3,474万", copied], ["104", invented_amount]]
    - text: "各景区共接待172.7万人次，门票收入合计1.27亿元。星湾海洋公园以**4,693万元**居收入首位。"
      figures: [["172.7万", computed], ["1.27亿", computed], ["4,693万", copied]] # (38.6+52.3+24.7+15.9+11.4+29.8); (3474+2092+4693+1113+456+894)
    - text: "碧潭古镇接待游客最多，达52.3万人次，同比增加4.5万人次，门票收入2,092万元。"
      figures: [["52.3万", copied], ["4.5万", sign], ["2,092万", copied]]
    - text: "芦花湿地游客量从8.6万增至11.4万人次，增幅27.5%，收到投诉12件。各景区投诉合计167件。"
      figures: [["8.6万", copied], ["11.4万", copied], ["27.5%", invented_percentage], ["12", swapped], ["167", computed]] # (27+64+41+12+5+18)
- prompt: "What was API latency like after yesterday's release?"
  result: |
    {"results": [
      {"endpoint": "/search", "requests": 1842000, "errors": 2210, "p95_ms": 348, "p95_ms_before": 412},
      {"endpoint": "/checkout", "requests": 226500, "errors": 1585, "p95_ms": 891, "p95_ms_before": 655},
      {"endpoint": "/login", "requests": 613400, "errors": 429, "p95_ms": 127, "p95_ms_before": 134},
      {"endpoint": "/cart", "requests": 498700, "errors": 748, "p95_ms": 203, "p95_ms_before": 188},
      {"endpoint": "/profile", "requests": 354200, "errors": 177, "p95_ms": 96, "p95_ms_before": 109},
      {"endpoint": "/recommendations", "requests": 1127000, "errors": 5072, "p95_ms": 564, "p95_ms_before": 730},
      {"endpoint": "/orders", "requests": 281900, "errors": 338, "p95_ms": 242, "p95_ms_before": 251}
    ]}
  answers:
    - text: "登录接口处理了61.34万次请求，报错429次，p95延迟为127毫秒；购物车接口则比发布前慢了15毫秒。所有接口合计请求约494万次。"
      figures: [["61.34万", copied], ["429", copied], ["127", copied], ["15", computed], ["494万", computed]] # 203-188; (1842000+226500+613400+498700+354200+1127000+281900)
    - text: "There were 11,240 errors in total, 5,072 of them on `/recommendations`, whose error rate was 0.72%."
      figures: [["11,240", invented_count], ["5,072", copied], ["0.72%", invented_percentage]]
    - text: "`/search` served 1.84M requests with a p95 of 348 ms, 64 ms slower than before the release. It logged 1,585 errors."
      figures: [["1.84M", copied], ["348", copied], ["64", sign], ["1,585", swapped]]
    - text: "`/checkout` regressed: p95 went from 655 ms to **891 ms**, a 36% increase. `/recommendations` improved the most, by 166 ms."
      figures: [["655", copied], ["891", copied], ["36%", computed], ["166", computed]] # 891/655-1; 730-564
- prompt: "各支行三季度的存贷款情况如何？"
  result: |
    支行,存款余额_万元,贷款余额_万元,存款较上季变动_万元,不良率,新开户数
    城东支行,86400,61200,3250,0.92%,1436
    城南支行,72800,58900,-1840,1.47%,982
    开发区支行,104500,93600,7120,1.13%,2075
    港口支行,58300,49700,-2960,2.08%,647
    新城支行,67100,42300,4480,0.65%,1758
  answers:
    - text: "开发区支行规模最大，存款余额10.45亿元，较上季增加7,120万元，存贷比为89.6%。"
      figures: [["10.45亿", copied], ["7,120万", copied], ["89.6%", computed]] # 93600/104500
    - text: "全辖贷款余额合计31.84亿元。新城支行不良率最低，仅0.65%，本季新开户1,436户。"
      figures: [["31.84亿", invented_amount], ["0.65%", copied], ["1,436", swapped]]
    - text: "The branches opened 6,898 new accounts in Q3, led by the Development Zone branch with 2,075. The South City branch's deposits fell by ¥18.4 million to ¥728 million."
      figures: [["6,898", computed], ["2,075", copied], ["¥18.4 million", copied], ["¥728 million", copied]] # (1436+982+2075+647+1758)
    - text: "港口支行存款较上季增加2,960万元，余额为58,300万元；不良率2.08%，为全辖最高。城东支行存款86,400万元，比贷款多25,200万元。"
      figures: [["2,960万", sign], ["58,300万", copied], ["2.08%", copied], ["86,400万", copied], ["25,200万", computed]] # 86400-61200
- prompt: "How are the library branches doing this year?"
  result: |
    | Branch | Visits | Loans | Loans Last Year | New Cards | Events |
    |---|---|---|---|---|---|
    | Central | 248600 | 412350 | 398200 | 6120 | 284 |
    | Eastgate | 87300 | 136800 | 149500 | 1845 | 96 |
    | Riverside | 112900 | 178450 | 161300 | 2730 | 142 |
    | Hillcrest | 54200 | 91600 | 94850 | 1012 | 58 |
    | Millbrook | 69800 | 104250 | 88700 | 2264 | 117 |
    | Mobile Library | 12400 | 23900 | 26150 | 386 | 31 |
  answers:
    - text: "Central is by far the busiest, with 248,600 visits and 412,350 loans. Millbrook is growing fastest, with loans up 17.5%."
      figures: [["248,600", copied], ["412,350", copied], ["17.5%", computed]] # 104250/88700-1
    - text: "流动图书馆接待12,400人次，借阅量为23,900册，比去年下降6.1%。"
      figures: [["12,400", copied], ["23,900", copied], ["6.1%", invented_percentage]]
    - text: "Eastgate's loans climbed 8.5% to 136,800, and it hosted 96 events. System-wide loans reached 947,350, up 3.1%."
      figures: [["8.5%", sign], ["136,800", copied], ["96", copied], ["947,350", computed], ["3.1%", computed]] # (412350+136800+178450+91600+104250+23900); (412350+136800+178450+91600+104250+23900)/(398200+149500+161300+94850+88700+26150)-1
    - text: "The system issued 13,920 new cards and held 728 events. Riverside had 112,900 visits and signed up 2,264 new cardholders."
      figures: [["13,920", invented_count], ["728", computed], ["112,900", copied], ["2,264", swapped]] # (284+96+142+58+117+31)
- prompt: "Which ad channels paid off in October?"
  result: |
    {"campaigns": [
      {"channel": "Paid search", "spend": 48200, "clicks": 61400, "conversions": 1842, "revenue": 176800},
      {"channel": "Social video", "spend": 36500, "clicks": 94700, "conversions": 758, "revenue": 52300},
      {"channel": "Display", "spend": 19800, "clicks": 42100, "conversions": 211, "revenue": 14600},
      {"channel": "Affiliate", "spend": 12400, "clicks": 18900, "conversions": 643, "revenue": 58900},
      {"channel": "Newsletter sponsorships", "spend": 8600, "clicks": 7350, "conversions": 294, "revenue": 27400},
      {"channel": "Connected TV", "spend": 27000, "clicks": 3120, "conversions": 156, "revenue": 19700}
    ]}
  answers:
    - text: "10月广告总花费为152,500美元。联网电视花费27,000美元，只带来156次转化和19,700美元收入。整体广告收入为349,700美元，是花费的2.3倍。"
      figures: [["152,500", computed], ["27,000", copied], ["156", copied], ["19,700", copied], ["349,700", computed], ["2.3", computed]] # (48200+36500+19800+12400+8600+27000); (176800+52300+14600+58900+27400+19700); (176800+52300+14600+58900+27400+19700)/(48200+36500+19800+12400+8600+27000)
    - text: "邮件简报赞助获得7,350次点击、211次转化；全部渠道合计转化4,150次。"
      figures: [["7,350", copied], ["211", swapped], ["4,150", invented_count]]
    - text: "Paid search generated $176,800 on $48,200 of spend, a 3.7x return. Affiliate was even more efficient, at $19.28 per conversion."
      figures: [["$176,800", copied], ["$48,200", copied], ["3.7x", computed], ["$19.28", computed]] # 176800/48200; 12400/643
    - text: "Display brought in $14,600, $5,200 more than it cost. Social video drew 94,700 clicks at about $0.52 each."
      figures: [["$14,600", copied], ["$5,200", sign], ["94,700", copied], ["$0.52", invented_amount]]
- prompt: "How did the wind turbines perform in November?"
  result: |
    turbine,output_mwh,expected_mwh,availability_pct,faults,repair_cost_gbp
    WT-A,812,790,98.6,2,1450
    WT-B,764,790,96.1,5,4820
    WT-C,538,785,71.4,14,38600
    WT-D,829,805,99.2,1,620
    WT-E,791,805,97.3,3,2940
    WT-F,686,770,88.7,9,12750
    WT-G,803,770,98.9,0,0
    WT-H,747,780,94.8,6,7310
    WT-J,818,795,99.0,4,1980
    WT-K,722,760,92.5,7,8460
  answers:
    - text: "WT-F finished 84 MWh above its expected output, with availability of 88.7%. Its repairs cost £8,460."
      figures: [["84", sign], ["88.7%", copied], ["£8,460", swapped]]
    - text: "WT-G全月无故障，发电803兆瓦时，比预期多33兆瓦时，可利用率达98.9%。全场平均可利用率为93.65%。"
      figures: [["803", copied], ["33", computed], ["98.9%", copied], ["93.65%", computed]] # 803-770; (98.6+96.1+71.4+99.2+97.3+88.7+98.9+94.8+99+92.5)/10
    - text: "WT-C was the problem unit, producing 538 MWh against an expected 785, with 14 faults and £38,600 in repairs. The farm as a whole generated 7,510 MWh."
      figures: [["538", copied], ["785", copied], ["14", copied], ["£38,600", copied], ["7,510", computed]] # (812+764+538+829+791+686+803+747+818+722)
    - text: "Repairs totalled £72,400 across 51 faults. WT-D was the top producer at 829 MWh, 4.8% above forecast."
      figures: [["£72,400", invented_amount], ["51", computed], ["829", copied], ["4.8%", invented_percentage]] # (2+5+14+1+3+9+0+6+4+7)
- prompt: "平台上这几部剧本周的播放表现如何？"
  result: |
    {"records": [
      {"剧名": "长河旧梦", "本周播放量": 8640000, "上周播放量": 7920000, "完播率": 0.624, "新增会员": 41200},
      {"剧名": "雾港疑云", "本周播放量": 12350000, "上周播放量": 9480000, "完播率": 0.713, "新增会员": 68500},
      {"剧名": "小巷食光", "本周播放量": 4270000, "上周播放量": 4860000, "完播率": 0.558, "新增会员": 12900},
      {"剧名": "星海归途", "本周播放量": 6910000, "上周播放量": 8150000, "完播率": 0.487, "新增会员": 23600},
      {"剧名": "少年击剑队", "本周播放量": 3180000, "上周播放量": 2740000, "完播率": 0.669, "新增会员": 15400}
    ]}
  answers:
    - text: "*Young Fencers* had the smallest audience at 3.18 million plays, though that is 440,000 more than last week, and its completion rate was a solid 66.9%."
      figures: [["3.18 million", copied], ["440,000", computed], ["66.9%", copied]] # 3180000-2740000
    - text: "这些剧合计拉新17.3万名会员，其中《长河旧梦》贡献41,200名，其播放量环比上涨12.4%。"
      figures: [["17.3万", invented_count], ["41,200", copied], ["12.4%", invented_percentage]]
    - text: "《星海归途》本周播放691万次，比上周多了124万次，但完播率只有55.8%。《小巷食光》播放427万次，环比下滑12.1%。"
      figures: [["691万", copied], ["124万", sign], ["55.8%", swapped], ["427万", copied], ["12.1%", computed]] # 4270000/4860000-1
    - text: "《雾港疑云》以**1,235万**次播放领跑，环比增长30.3%，带来6.85万名新会员。"
      figures: [["1,235万", copied], ["30.3%", computed], ["6.85万", copied]] # 12350000/9480000-1
- prompt: "What does our receivables ageing look like by customer?"
  result: |
    | Customer | Current | Overdue | Overdue Last Month | Open Invoices |
    |---|---|---|---|---|
    | Brindlewick Foods | 84200 | 12650 | 18900 | 14 |
    | Calloran Freight | 46800 | 58300 | 41700 | 23 |
    | Dunmarrow Labs | 129500 | 0 | 7400 | 9 |
    | Eskerby Retail | 37400 | 31950 | 26200 | 31 |
    | Fallowmere Paper | 22100 | 8740 | 9980 | 7 |
    | Grennock Tools | 61300 | 19480 | 33150 | 18 |
    | Halvering Media | 15900 | 27600 | 11300 | 12 |
  answers:
    - text: "Overdue balances total **$158,720**, and Calloran Freight owes the most of that at $58,300, up from $41,700 last month. That single customer makes up 36.7% of everything overdue."
      figures: [["$158,720", computed], ["$58,300", copied], ["$41,700", copied], ["36.7%", computed]] # (12650+58300+0+31950+8740+19480+27600); 58300/(12650+58300+0+31950+8740+19480+27600)
    - text: "Grennock Tools' overdue balance grew by $13,670 to $19,480. Eskerby Retail has the most open invoices, 31, and is $27,600 overdue."
      figures: [["$13,670", sign], ["$19,480", copied], ["31", copied], ["$27,600", swapped]]
    - text: "Dunmarrow Labs has cleared last month's $7,400 arrears and holds $129,500 in current balances. Across all customers there are 126 open invoices."
      figures: [["$7,400", copied], ["$129,500", copied], ["126", invented_count]]
    - text: "Halvering Media的逾期金额从11,300美元升至27,600美元，增加了14,800美元，逾期部分占其应收总额的63.4%。"
      figures: [["11,300", copied], ["27,600", copied], ["14,800", invented_amount], ["63.4%", computed]] # 27600/(27600+15900)
- prompt: "各条公交线路上个月的客流和盈亏情况怎么样？"
  result: |
    线路,客运量,发车班次,准点率,票款收入,运营盈亏
    环城线,486300,5420,91.5%,875300,62400
    机场快线,92700,1860,96.8%,1390500,318700
    大学城线,354800,4130,88.2%,532200,-47600
    滨海线,168500,2740,93.4%,337000,-128900
    科技园线,297600,3580,84.7%,595200,21500
    夜班线,31200,930,98.1%,93600,-186300
    山区专线,24900,620,90.3%,49800,-214500
  answers:
    - text: "夜班线和山区专线分别亏损186,300元和214,500元，合计41.6万元，而客运量只占全网的5.7%。"
      figures: [["186,300", copied], ["214,500", copied], ["41.6万", invented_amount], ["5.7%", invented_percentage]]
    - text: "环城线客运量最高，为48.63万人次；机场快线盈利最多，达31.87万元。全网合计亏损17.47万元。"
      figures: [["48.63万", copied], ["31.87万", copied], ["17.47万", computed]] # (62400+318700+-47600+-128900+21500+-186300+-214500)
    - text: "科技园线准点率最低，仅88.2%，全月发车3,580班，平均每班载客约96人次。"
      figures: [["88.2%", swapped], ["3,580", copied], ["96", invented_count]]
    - text: "滨海线票款收入337,000元，实现盈利128,900元，准点率93.4%。大学城线运送354,800人次，人均票款1.5元。"
      figures: [["337,000", copied], ["128,900", sign], ["93.4%", copied], ["354,800", copied], ["1.5", computed]] # 532200/354800
- prompt: "Break down subscription revenue and churn by plan."
  result: |
    {"data": [
      {"plan": "Starter", "subscribers": 8420, "new": 612, "cancelled": 738, "mrr": 75780, "mrr_change": -1134},
      {"plan": "Plus", "subscribers": 5160, "new": 487, "cancelled": 294, "mrr": 149640, "mrr_change": 5597},
      {"plan": "Team", "subscribers": 1935, "new": 168, "cancelled": 71, "mrr": 191565, "mrr_change": 9603},
      {"plan": "Business", "subscribers": 624, "new": 39, "cancelled": 52, "mrr": 186576, "mrr_change": -3887},
      {"plan": "Enterprise", "subscribers": 87, "new": 6, "cancelled": 2, "mrr": 208800, "mrr_change": 9600}
    ]}
  answers:
    - text: "团队版有1,935名订阅用户，月经常性收入191,565美元，本月净增97名用户。各版本订阅用户合计16,226名，本月共取消1,157名。"
      figures: [["1,935", copied], ["191,565", copied], ["97", computed], ["16,226", computed], ["1,157", computed]] # 168-71; (8420+5160+1935+624+87); (738+294+71+52+2)
    - text: "商业版月经常性收入减少3,887美元，降至186,576美元，占总额的27.8%；该版本平均每位用户贡献342美元。"
      figures: [["3,887", copied], ["186,576", copied], ["27.8%", invented_percentage], ["342", invented_amount]]
    - text: "Starter gained a net 126 subscribers, with 612 sign-ups and 738 cancellations. Plus added $9,603 in MRR."
      figures: [["126", sign], ["612", copied], ["738", copied], ["$9,603", swapped]]
    - text: "Total MRR is $812,361. Enterprise contributes the most, $208,800, from only 87 subscribers."
      figures: [["$812,361", computed], ["$208,800", copied], ["87", copied]] # (75780+149640+191565+186576+208800)
- prompt: "How long are emergency department waits across the region?"
  result: |
    | Hospital | Attendances | Admitted | Median Wait (min) | Last Quarter Wait (min) | Seen Within Target |
    |---|---|---|---|---|---|
    | Northfield General | 21480 | 5585 | 142 | 158 | 74.3% |
    | Ashcombe Royal | 17920 | 5018 | 187 | 163 | 65.8% |
    | Lakeside Community | 6340 | 1078 | 68 | 75 | 91.6% |
    | Westmoor University | 28750 | 8338 | 204 | 196 | 61.2% |
    | Brookvale Children's | 9860 | 1479 | 93 | 112 | 86.9% |
  answers:
    - text: "The region recorded 84,350 attendances and 22,760 admissions. Northfield General saw 74.3% of patients within target."
      figures: [["84,350", computed], ["22,760", invented_count], ["74.3%", copied]] # (21480+17920+6340+28750+9860)
    - text: "Westmoor University has the longest median wait, 204 minutes, and saw only 61.2% of patients within target. That wait is 3 times Lakeside Community's."
      figures: [["204", copied], ["61.2%", copied], ["3", computed]] # 204/68
    - text: "Waits at Ashcombe Royal improved by 24 minutes to 187. It admitted 5,018 patients, or 32% of attendances."
      figures: [["24", sign], ["187", copied], ["5,018", copied], ["32%", invented_percentage]]
    - text: "布鲁克维尔儿童医院接诊9,860人次，候诊时间中位数从112分钟降到93分钟，达标率为91.6%。北菲尔德综合医院的候诊时间也缩短了16分钟，降至142分钟。"
      figures: [["9,860", copied], ["112", copied], ["93", copied], ["91.6%", swapped], ["16", computed], ["142", copied]] # 158-142
- prompt: "Which tour packages sold best this season?"
  result: |
    package,bookings,cancellations,price_usd,revenue_usd,margin_pct
    Fjord Explorer,214,18,2890,566440,22.4
    Andes Trek,96,14,3450,282900,18.1
    Kyoto in Autumn,308,11,3120,926640,26.7
    Sahara Nights,127,29,1740,170520,-4.3
    Tuscan Kitchens,185,9,2260,397760,24.9
    Baltic Capitals,142,21,1580,191180,9.6
    Patagonia by Rail,58,7,4980,253980,-1.8
    Mekong Slow Boat,163,12,1920,289920,15.2
  answers:
    - text: "**Kyoto in Autumn** led with 308 bookings and $926,640 in revenue, $360,200 ahead of Fjord Explorer. Only 3.6% of its bookings were cancelled."
      figures: [["308", copied], ["$926,640", copied], ["$360,200", computed], ["3.6%", computed]] # 926640-566440; 11/308
    - text: "“安第斯徒步”有96笔预订，单价4,980美元；所有线路总收入约329万美元。"
      figures: [["96", copied], ["4,980", swapped], ["329万", invented_amount]]
    - text: "Sahara Nights earned a positive margin of 4.3% on $170,520 of revenue, even though 22.8% of its bookings were cancelled."
      figures: [["4.3%", sign], ["$170,520", copied], ["22.8%", computed]] # 29/127
    - text: "本季共收到1,293笔预订。“托斯卡纳厨房”售价2,260美元，利润率24.9%，仅9笔取消。"
      figures: [["1,293", computed], ["2,260", copied], ["24.9%", copied], ["9", copied]] # (214+96+308+127+185+142+58+163)
- prompt: "各标段的施工进度和成本情况如何？"
  result: |
    | 标段 | 合同额(万元) | 已完成产值(万元) | 计划进度 | 实际进度 | 在场人数 |
    |---|---|---|---|---|---|
    | 路基标段 | 12800 | 10496 | 78% | 82% | 236 |
    | 桥梁标段 | 26500 | 14575 | 64% | 55% | 418 |
    | 隧道标段 | 34200 | 16074 | 53% | 47% | 527 |
    | 路面标段 | 9600 | 2016 | 18% | 21% | 124 |
    | 机电标段 | 5400 | 648 | 15% | 12% | 63 |
    | 绿化标段 | 2100 | 189 | 8% | 9% | 35 |
  answers:
    - text: "隧道标段合同额3.42亿元，剩余产值约1.95亿元，目前在场418人。机电标段完成产值648万元，进度落后计划3个百分点。"
      figures: [["3.42亿", copied], ["1.95亿", invented_amount], ["418", swapped], ["648万", copied], ["3", computed]] # 15-12
    - text: "桥梁标段实际进度55%，比计划超前9个百分点，已完成产值14,575万元。"
      figures: [["55%", copied], ["9", sign], ["14,575万", copied]]
    - text: "路面标段实际进度21%，高于计划的18%；全线在场人员共1,478人。"
      figures: [["21%", copied], ["18%", copied], ["1,478", invented_count]]
    - text: "项目合同总额9.06亿元，已完成48.6%。路基标段进展最快，实际进度达82%。"
      figures: [["9.06亿", computed], ["48.6%", computed], ["82%", copied]] # (12800+26500+34200+9600+5400+2100); (10496+14575+16074+2016+648+189)/(12800+26500+34200+9600+5400+2100)
- prompt: "Where is our cloud bill going, and what changed?"
  result: |
    {"items": [
      {"service": "Compute", "cost_usd": 84320.5, "prev_cost_usd": 78150.2, "resources": 642, "idle_resources": 71},
      {"service": "Managed databases", "cost_usd": 41275.8, "prev_cost_usd": 43910.4, "resources": 58, "idle_resources": 6},
      {"service": "Object storage", "cost_usd": 18640.25, "prev_cost_usd": 16205.75, "resources": 214, "idle_resources": 39},
      {"service": "Data transfer", "cost_usd": 12980.1, "prev_cost_usd": 15740.6, "resources": 33, "idle_resources": 0},
      {"service": "Kubernetes", "cost_usd": 29455.0, "prev_cost_usd": 24870.3, "resources": 19, "idle_resources": 2},
      {"service": "Logging", "cost_usd": 9812.4, "prev_cost_usd": 6390.9, "resources": 127, "idle_resources": 44},
      {"service": "Load balancers", "cost_usd": 4106.7, "prev_cost_usd": 4233.1, "resources": 86, "idle_resources": 17}
    ]}
  answers:
    - text: "Data transfer rose by $2,760.50 to $12,980.10. Kubernetes came to $29,455, an increase of 14.2%."
      figures: [["$2,760.50", sign], ["$12,980.10", copied], ["$29,455", copied], ["14.2%", invented_percentage]]
    - text: "托管数据库本月花费约4.13万美元，比上月的4.39万美元下降6.0%，其58个资源中有6个闲置。本月云服务总费用约为20.06万美元。"
      figures: [["4.13万", copied], ["4.39万", copied], ["6.0%", computed], ["58", copied], ["6", copied], ["20.06万", computed]] # 41275.8/43910.4-1; (84320.5+41275.8+18640.25+12980.1+29455+9812.4+4106.7)
    - text: "There are 179 idle resources, including 71 in compute and 44 in object storage. The total bill rose by $13,650."
      figures: [["179", computed], ["71", copied], ["44", swapped], ["$13,650", invented_amount]] # (71+6+39+0+2+44+17)
    - text: "Compute is the largest item at $84,321, or 42% of the bill. Logging grew fastest, up 53.5% to $9,812."
      figures: [["$84,321", copied], ["42%", computed], ["53.5%", computed], ["$9,812", copied]] # 84320.5/(84320.5+41275.8+18640.25+12980.1+29455+9812.4+4106.7); 9812.4/6390.9-1
- prompt: "各销售团队本季度的签约和回款完成得怎么样？"
  result: |
    团队,线索数,签约数,签约额_万元,目标_万元,回款_万元
    政企组,420,38,1865,1700,1324
    金融组,286,27,2240,2500,1792
    制造组,615,64,1478,1400,1035
    教育组,352,41,596,750,512
    医疗组,198,19,1132,1000,679
    零售组,734,83,847,900,771
  answers:
    - text: "医疗组目标完成率最高，达113.2%，但1,132万元签约额中只回款679万元。全部团队签约8,158万元，距总目标还差92万元。"
      figures: [["113.2%", computed], ["1,132万", copied], ["679万", copied], ["8,158万", computed], ["92万", computed]] # 1132/1000; (1865+2240+1478+596+1132+847); (1700+2500+1400+750+1000+900)-(1865+2240+1478+596+1132+847)
    - text: "金融组签约额最高，为2,240万元，超出目标260万元，已回款1,792万元。"
      figures: [["2,240万", copied], ["260万", sign], ["1,792万", copied]]
    - text: "The manufacturing team signed 41 contracts worth ¥14.78 million, of which ¥3.86 million is still to be collected."
      figures: [["41", swapped], ["¥14.78 million", copied], ["¥3.86 million", invented_amount]]
    - text: "零售组从734条线索中签下83单，转化率14.6%。各团队合计签约272单。"
      figures: [["734", copied], ["83", copied], ["14.6%", invented_percentage], ["272", computed]] # (38+27+64+41+19+83)
- prompt: "Which sections of the news site drove traffic and subscriptions in May?"
  result: |
    | Section | Articles | Pageviews | MoM Change | Subscriptions |
    |---|---|---|---|---|
    | Politics | 412 | 5840000 | +12.6% | 1930 |
    | Business | 298 | 3270000 | -4.1% | 2415 |
    | Sport | 536 | 7120000 | +18.3% | 864 |
    | Culture | 187 | 1460000 | -9.7% | 392 |
    | Science | 94 | 1185000 | +5.2% | 617 |
    | Opinion | 163 | 2690000 | -2.4% | 1748 |
    | Food | 76 | 2030000 | +7.9% | 1106 |
    | Travel | 51 | 745000 | -14.8% | 158 |
    | Local | 624 | 3910000 | +1.5% | 1372 |
  answers:
    - text: "The site gained 11,180 subscriptions in May. Opinion supplied 1,748 of them from just 163 articles."
      figures: [["11,180", invented_count], ["1,748", copied], ["163", copied]]
    - text: "本地版块发稿最多，共624篇，浏览量391万，占全站的17.2%；旅游版块浏览量环比下降14.8%。"
      figures: [["624", copied], ["391万", copied], ["17.2%", invented_percentage], ["14.8%", copied]]
    - text: "Culture pageviews rose 9.7% to 1.46 million across 187 articles. Science produced 864 subscriptions. Food converted 1,106 readers, about 14.6 per article."
      figures: [["9.7%", sign], ["1.46 million", copied], ["187", copied], ["864", swapped], ["1,106", copied], ["14.6", computed]] # 1106/76
    - text: "Sport drew the most traffic, 7.12M pageviews (up 18.3%), but Business converted best with 2,415 subscriptions, 485 more than Politics."
      figures: [["7.12M", copied], ["18.3%", copied], ["2,415", copied], ["485", computed]] # 2415-1930
- prompt: "How did the portfolio holdings perform this year?"
  result: |
    {"rows": [
      {"holding": "Global Equity Fund", "cost_basis": 120000, "market_value": 141600, "gain_loss": 21600, "dividend_yield": 0.018},
      {"holding": "Emerging Markets Fund", "cost_basis": 45000, "market_value": 41310, "gain_loss": -3690, "dividend_yield": 0.026},
      {"holding": "Short Treasury Fund", "cost_basis": 80000, "market_value": 82480, "gain_loss": 2480, "dividend_yield": 0.043},
      {"holding": "Property Trust", "cost_basis": 35000, "market_value": 30870, "gain_loss": -4130, "dividend_yield": 0.052},
      {"holding": "Small Cap Fund", "cost_basis": 28000, "market_value": 32340, "gain_loss": 4340, "dividend_yield": 0.011},
      {"holding": "Infrastructure Fund", "cost_basis": 52000, "market_value": 55900, "gain_loss": 3900, "dividend_yield": 0.037}
    ]}
  answers:
    - text: "小盘基金盈利4,340美元，收益率12.8%；基础设施基金市值55,900美元，股息率3.7%。全球股票基金市值141,600美元，占组合的36.8%。"
      figures: [["4,340", copied], ["12.8%", invented_percentage], ["55,900", copied], ["3.7%", copied], ["141,600", copied], ["36.8%", computed]] # 141600/(141600+41310+82480+30870+32340+55900)
    - text: "The portfolio is worth **$384,500**, a gain of 6.8%. Most of that came from the Global Equity Fund, which is up $21,600."
      figures: [["$384,500", computed], ["6.8%", computed], ["$21,600", copied]] # (141600+41310+82480+30870+32340+55900); (21600+-3690+2480+-4130+4340+3900)/(120000+45000+80000+35000+28000+52000)
    - text: "The Property Trust gained $4,130 and is now worth $30,870. It pays the highest yield, at 4.3%."
      figures: [["$4,130", sign], ["$30,870", copied], ["4.3%", swapped]]
    - text: "新兴市场基金成本为45,000美元，现值41,310美元，亏损8.2%。短期国债基金每年分红约4,120美元。"
      figures: [["45,000", copied], ["41,310", copied], ["8.2%", computed], ["4,120", invented_amount]] # 3690/45000
- prompt: "Summarise support volume by day for the past two weeks."
  result: |
    date,tickets_received,tickets_solved,escalated,first_reply_min
    2025-03-03,486,452,31,42
    2025-03-04,437,461,24,35
    2025-03-05,412,428,19,29
    2025-03-06,758,534,87,96
    2025-03-07,623,649,56,71
    2025-03-08,214,268,12,22
    2025-03-09,176,193,8,18
    2025-03-10,509,477,34,47
    2025-03-11,448,466,27,33
    2025-03-12,395,419,21,26
    2025-03-13,403,398,23,28
    2025-03-14,371,384,16,25
    2025-03-15,188,205,9,17
    2025-03-16,152,164,5,15
  answers:
    - text: "A total of 415 tickets were escalated. March 10 saw 509 come in and 452 solved."
      figures: [["415", invented_count], ["509", copied], ["452", swapped]]
    - text: "期间共解决5,498张工单。3月16日最清闲，仅收到152张，比高峰日少72%。"
      figures: [["5,498", computed], ["152", copied], ["72%", invented_percentage]] # (452+461+428+534+649+268+193+477+466+419+398+384+205+164)
    - text: "On March 7 the team solved 649 tickets, 26 fewer than it received, and first replies took 71 minutes. That day's intake of 623 was 135 below the previous day's."
      figures: [["649", copied], ["26", sign], ["71", copied], ["623", copied], ["135", computed]] # 758-623
    - text: "Volume spiked on March 6 with 758 tickets, 87 escalations and a first reply time of 96 minutes. The period's daily average was 398 tickets."
      figures: [["758", copied], ["87", copied], ["96", copied], ["398", computed]] # (486+437+412+758+623+214+176+509+448+395+403+371+188+152)/14
- prompt: "各快递线路本月的运量和运费有什么变化？"
  result: |
    {"list": [
      {"线路": "杭州-成都", "件量": 58400, "上月件量": 52100, "总运费": 379600, "平均时效小时": 46.5, "破损件数": 73},
      {"线路": "广州-西安", "件量": 41700, "上月件量": 44900, "总运费": 287730, "平均时效小时": 51.2, "破损件数": 96},
      {"线路": "上海-武汉", "件量": 76300, "上月件量": 69800, "总运费": 358610, "平均时效小时": 24.8, "破损件数": 58},
      {"线路": "北京-沈阳", "件量": 33900, "上月件量": 36200, "总运费": 142380, "平均时效小时": 19.6, "破损件数": 21},
      {"线路": "深圳-昆明", "件量": 27500, "上月件量": 24300, "总运费": 198000, "平均时效小时": 43.1, "破损件数": 49}
    ]}
  answers:
    - text: "上海—武汉线件量最大，共76,300件，比上月多6,500件，单件运费4.7元。各线路合计发运237,800件。"
      figures: [["76,300", copied], ["6,500", computed], ["4.7", computed], ["237,800", computed]] # 76300-69800; 358610/76300; (58400+41700+76300+33900+27500)
    - text: "广州—西安线本月41,700件，环比增长7.1%，破损96件，平均时效46.5小时。"
      figures: [["41,700", copied], ["7.1%", sign], ["96", copied], ["46.5", swapped]]
    - text: "Beijing–Shenyang is the fastest lane at 19.6 hours, with only 21 damaged parcels. Shenzhen–Kunming volume grew 13.2% to 27,500 parcels."
      figures: [["19.6", copied], ["21", copied], ["13.2%", computed], ["27,500", copied]] # 27500/24300-1
    - text: "本月总运费约142.8万元，其中杭州—成都线最高，为37.96万元。各线路共破损324件。"
      figures: [["142.8万", invented_amount], ["37.96万", copied], ["324", invented_count]]
- prompt: "What did the battery pack cycle tests show?"
  result: |
    | Design | Samples | Failed | Mean Cycles | Capacity Retained | Unit Cost |
    |---|---|---|---|---|---|
    | Baseline | 40 | 6 | 1450 | 81.2% | $118.40 |
    | Silicon Anode | 36 | 11 | 1180 | 74.6% | $131.75 |
    | Ceramic Separator | 48 | 3 | 1920 | 88.9% | $142.10 |
    | Liquid Cooled | 32 | 2 | 2160 | 91.3% | $167.90 |
    | Low Cobalt | 44 | 8 | 1370 | 79.5% | $104.25 |
  answers:
    - text: "低钴方案最便宜，单价104.25美元，比基准方案低16.80美元，平均循环寿命为1,450次。"
      figures: [["104.25", copied], ["16.80", invented_amount], ["1,450", swapped]]
    - text: "陶瓷隔膜方案的48个样品中只有3个失效，容量保持率88.9%，单件成本比基准方案高23.70美元。"
      figures: [["48", copied], ["3", copied], ["88.9%", copied], ["23.70", computed]] # 142.1-118.4
    - text: "The silicon anode pack managed 1,180 cycles, 270 more than baseline. 11 of its 36 samples failed, a rate of 26.4%."
      figures: [["1,180", copied], ["270", sign], ["11", copied], ["36", copied], ["26.4%", invented_percentage]]
    - text: "The liquid-cooled design lasted longest, averaging 2,160 cycles, 49% more than baseline, and retained 91.3% of its capacity. It costs $167.90 per unit, a premium of $49.50."
      figures: [["2,160", copied], ["49%", computed], ["91.3%", copied], ["$167.90", copied], ["$49.50", computed]] # 2160/1450-1; 167.9-118.4
- prompt: "各片区上季度的供水量和漏损情况如何？"
  result: |
    片区,供水量_万吨,售水量_万吨,漏损率,漏损率同比_百分点,抢修次数
    老城片区,842,697,17.2%,1.8,214
    江北片区,1265,1148,9.2%,-1.3,126
    工业园片区,1930,1822,5.6%,-0.7,58
    南湖片区,716,641,10.5%,0.4,93
    空港片区,388,369,4.9%,-2.1,17
    西郊片区,529,453,14.4%,2.6,148
  answers:
    - text: "空港片区表现最好，漏损率仅4.9%，同比下降2.1个百分点；江北片区售水1,148万吨。漏损率同比改善的片区共有3个。"
      figures: [["4.9%", copied], ["2.1", copied], ["1,148万", copied], ["3", computed]] # sum(x<0 for x in [1, -1, 0, 0, -2, 2])
    - text: "西郊片区漏损率为14.4%，同比下降2.6个百分点，抢修126次。"
      figures: [["14.4%", copied], ["2.6", sign], ["126", swapped]]
    - text: "老城片区漏损率最高，达17.2%，漏损水量145万吨，抢修214次。"
      figures: [["17.2%", copied], ["145万", computed], ["214", copied]] # 842-697
    - text: "全市供水5,670万吨，综合漏损率11.3%，累计抢修702次。工业园片区供水量最大，为1,930万吨。"
      figures: [["5,670万", computed], ["11.3%", invented_percentage], ["702", invented_count], ["1,930万", copied]] # (842+1265+1930+716+388+529)
- prompt: "How is the car rental fleet doing by vehicle class?"
  result: |
    {"result": [
      {"class": "Economy", "vehicles": 320, "rentals": 4180, "utilization": 0.87, "revenue": 543400, "revenue_last_year": 512900},
      {"class": "Compact", "vehicles": 245, "rentals": 2960, "utilization": 0.82, "revenue": 473600, "revenue_last_year": 489200},
      {"class": "SUV", "vehicles": 180, "rentals": 1875, "utilization": 0.91, "revenue": 656250, "revenue_last_year": 571800},
      {"class": "Minivan", "vehicles": 64, "rentals": 540, "utilization": 0.73, "revenue": 205200, "revenue_last_year": 218700},
      {"class": "Luxury", "vehicles": 38, "rentals": 262, "utilization": 0.56, "revenue": 183400, "revenue_last_year": 226500},
      {"class": "Electric", "vehicles": 92, "rentals": 1034, "utilization": 0.68, "revenue": 227480, "revenue_last_year": 148300}
    ]}
  answers:
    - text: "The fleet of 985 vehicles completed 10,851 rentals. Economy led on volume with 4,180, averaging $148 per rental."
      figures: [["985", invented_count], ["10,851", computed], ["4,180", copied], ["$148", invented_amount]] # (4180+2960+1875+540+262+1034)
    - text: "紧凑型车收入47.36万美元，同比下降3.2%，利用率为87%。"
      figures: [["47.36万", copied], ["3.2%", computed], ["87%", swapped]] # 473600/489200-1
    - text: "Luxury revenue increased by $43,100 to $183,400, though only 56% of that fleet was in use on average. Minivans brought in $205,200, down 6.2%."
      figures: [["$43,100", sign], ["$183,400", copied], ["56%", copied], ["$205,200", copied], ["6.2%", computed]] # 205200/218700-1
    - text: "SUVs earned the most, $656,250, at 91% utilization. Electric cars grew fastest, with revenue up 53%."
      figures: [["$656,250", copied], ["91%", copied], ["53%", computed]] # 227480/148300-1
- prompt: "各品类在这次大促中的销售和毛利情况如何？"
  result: |
    | 品类 | 销售额(万元) | 毛利(万元) | 订单量 | 同比 |
    |---|---|---|---|---|
    | 大家电 | 3860 | 347 | 12400 | +8.5% |
    | 手机数码 | 5240 | -126 | 18700 | +21.3% |
    | 美妆个护 | 2175 | 783 | 96500 | +14.2% |
    | 食品饮料 | 1490 | 268 | 182300 | -3.6% |
    | 服饰鞋包 | 2730 | 956 | 108900 | -11.4% |
    | 母婴用品 | 985 | 207 | 43800 | +5.9% |
    | 家居家纺 | 1260 | 403 | 37200 | -6.8% |
    | 图书文具 | 342 | -18 | 51600 | +2.7% |
  answers:
    - text: "食品饮料订单量最多，为18.23万单，客单价约94元；美妆个护销售额2,175万元，同比增长8.5%。"
      figures: [["18.23万", copied], ["94", invented_amount], ["2,175万", copied], ["8.5%", swapped]]
    - text: "大促总销售额为**1.81亿元**。服饰鞋包毛利最高，达956万元，毛利率35.0%。"
      figures: [["1.81亿", computed], ["956万", copied], ["35.0%", computed]] # (3860+5240+2175+1490+2730+985+1260+342); 956/2730
    - text: "手机数码销售额5,240万元，同比增长21.3%，实现正毛利126万元。大家电销售额3,860万元，毛利率仅9.0%。"
      figures: [["5,240万", copied], ["21.3%", copied], ["126万", sign], ["3,860万", copied], ["9.0%", computed]] # 347/3860
    - text: "家居家纺销售额1,260万元，同比增长6.8%；母婴用品毛利207万元，毛利率为24.5%。"
      figures: [["1,260万", copied], ["6.8%", sign], ["207万", copied], ["24.5%", invented_percentage]]
- prompt: "How did building permit applications compare with last year?"
  result: |
    permit_type,applications,applications_last_year,approved,avg_review_days,fees_collected
    New dwelling,684,752,571,48,1846800
    Extension,1327,1218,1194,26,862550
    Commercial fit-out,409,446,362,33,736200
    Demolition,138,121,129,14,62100
    Solar installation,2156,1640,2098,5,323400
    Signage,295,318,247,11,35400
    Swimming pool,212,267,188,19,116600
  answers:
    - text: "商业装修许可收到409份申请，批准362份，通过率88.5%；泳池许可申请比去年少了55份。"
      figures: [["409", copied], ["362", copied], ["88.5%", computed], ["55", computed]] # 362/409; 267-212
    - text: "Solar installations were the most common request, with 2,156 applications, up 31.5%, and took just 5 days on average to review. They made up 41% of the 5,221 applications received."
      figures: [["2,156", copied], ["31.5%", computed], ["5", copied], ["41%", computed], ["5,221", computed]] # 2156/1640-1; 2156/(684+1327+409+138+2156+295+212); (684+1327+409+138+2156+295+212)
    - text: "New dwellings drew 684 applications, 68 more than last year, and brought in $1.85M in fees. Reviews averaged 33 days."
      figures: [["684", copied], ["68", sign], ["$1.85M", copied], ["33", swapped]]
    - text: "The city approved 4,930 permits and collected $3.98M in fees. Extensions accounted for 1,194 approvals, at an average fee of $590 per application."
      figures: [["4,930", invented_count], ["$3.98M", computed], ["1,194", copied], ["$590", invented_amount]] # (1846800+862550+736200+62100+323400+35400+116600)
