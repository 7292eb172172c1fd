# Made-up data, model-written and model-labelled. A comment after `figures` recomputes that answer's computed figures.
- prompt: "How did our services do in the last 24 hours?"
  result: |
    {"services": [
      {"service": "checkout-api", "requests": 184320, "errors": 921, "p95_ms": 412, "p95_change_ms": 37},
      {"service": "auth-gateway", "requests": 962150, "errors": 385, "p95_ms": 88, "p95_change_ms": -12},
      {"service": "search-indexer", "requests": 57480, "errors": 1264, "p95_ms": 1340, "p95_change_ms": 215},
      {"service": "notification-worker", "requests": 311900, "errors": 156, "p95_ms": 230, "p95_change_ms": -46},
      {"service": "media-resizer", "requests": 74260, "errors": 668, "p95_ms": 875, "p95_change_ms": -130},
      {"service": "billing-sync", "requests": 12840, "errors": 19, "p95_ms": 506, "p95_change_ms": 9}
    ]}
  answers:
    - text: "**search-indexer** needs attention: 1,264 errors on 57,480 requests, an error rate of 2.2%. Its p95 latency is 1.34 s."
      figures: [["1,264", copied], ["57,480", copied], ["2.2%", computed], ["1.34", copied]] # 1264/57480*100
    - text: "auth-gateway carried the most traffic, about 962k requests (60% of the total), with only 156 errors. Its p95 rose by 12 ms to 88 ms."
      figures: [["962k", copied], ["60%", computed], ["156", swapped], ["12", sign], ["88", copied]] # 962150/(184320+962150+57480+311900+74260+12840)*100
    - text: "图片缩放服务的 p95 延迟下降了130毫秒，现为875毫秒；全天处理74,260次请求，其中742次出错。"
      figures: [["130", copied], ["875", copied], ["74,260", copied], ["742", invented_count]]
    - text: "The services logged 3,413 errors in total. checkout-api had 921 of them, which is 34%, and its p95 stands at 412 ms."
      figures: [["3,413", computed], ["921", copied], ["34%", invented_percentage], ["412", copied]] # (921+385+1264+156+668+19)
- prompt: "Break down our cloud bill for May against April."
  result: |
    category,april_usd,may_usd,owner
    Compute,41280.50,46915.20,platform
    Object storage,8730.00,9104.75,data
    Managed databases,19460.80,17825.40,data
    Network egress,6215.30,8902.10,platform
    Logging,5488.00,3961.60,sre
    CI runners,2740.25,2893.00,devtools
    Backups,1320.00,1356.45,sre
  answers:
    - text: "May came to **$90,958.50**, up 6.7% on April. Compute is still the largest line at $46,915, or 51.6% of the bill."
      figures: [["$90,958.50", computed], ["6.7%", computed], ["$46,915", copied], ["51.6%", computed]] # (46915.2+9104.75+17825.4+8902.1+3961.6+2893.0+1356.45); ((46915.2+9104.75+17825.4+8902.1+3961.6+2893.0+1356.45)/(41280.5+8730.0+19460.8+6215.3+5488.0+2740.25+1320.0)-1)*100; 46915.2/(46915.2+9104.75+17825.4+8902.1+3961.6+2893.0+1356.45)*100
    - text: "计算资源花费约4.69万美元，环比增长18.2%。备份费用为2,893美元，是最小的一项。"
      figures: [["4.69万", copied], ["18.2%", invented_percentage], ["2,893", swapped]]
    - text: "5月托管数据库费用为17,825.40美元，比4月节省1,635.40美元；对象存储则小幅上涨4.3%，至9,104.75美元。"
      figures: [["17,825.40", copied], ["1,635.40", computed], ["4.3%", computed], ["9,104.75", copied]] # 19460.8-17825.4; (9104.75/8730-1)*100
    - text: "Network egress jumped from $6,215 to $8,902, an extra $3,140. Logging also grew, by $1,526."
      figures: [["$6,215", copied], ["$8,902", copied], ["$3,140", invented_amount], ["$1,526", sign]]
- prompt: "Which support queues are falling behind this week?"
  result: |
    | Queue | Opened | Solved | Backlog | First reply (min) | CSAT |
    |---|---|---|---|---|---|
    | Billing | 486 | 452 | 117 | 42 | 88.4% |
    | Login & access | 731 | 768 | 64 | 18 | 93.1% |
    | Shipping | 598 | 503 | 209 | 76 | 79.6% |
    | Returns | 274 | 281 | 53 | 35 | 90.2% |
    | Integrations | 163 | 129 | 142 | 128 | 82.7% |
    | Account closure | 91 | 96 | 12 | 27 | 85.5% |
  answers:
    - text: "Shipping is furthest behind: 598 tickets opened and 503 solved, a gap of 95. Its backlog is now 209."
      figures: [["598", copied], ["503", copied], ["95", computed], ["209", copied]] # 598-503
    - text: "本周共新增2,343张工单，解决2,229张。退货队列情况良好，积压仅53张，满意度90.2%。"
      figures: [["2,343", computed], ["2,229", computed], ["53", copied], ["90.2%", copied]] # (486+731+598+274+163+91); (452+768+503+281+129+96)
    - text: "Integrations customers wait 128 minutes for a first reply, and satisfaction there is 79.6%. Across all queues the backlog is 655 tickets."
      figures: [["128", copied], ["79.6%", swapped], ["655", invented_count]]
    - text: "Login & access solved 37 fewer tickets than it received, though its CSAT of 93.1% is the best. Billing has 117 tickets waiting, after falling 34 further behind."
      figures: [["37", sign], ["93.1%", copied], ["117", copied], ["34", computed]] # 486-452
- prompt: "各部门上半年的人员变动情况怎么样？"
  result: |
    {"data": [
      {"部门": "研发部", "期初人数": 312, "入职": 58, "离职": 27, "期末人数": 343, "招聘费用_元": 684000},
      {"部门": "销售部", "期初人数": 186, "入职": 41, "离职": 63, "期末人数": 164, "招聘费用_元": 297500},
      {"部门": "客服部", "期初人数": 145, "入职": 72, "离职": 54, "期末人数": 163, "招聘费用_元": 118800},
      {"部门": "生产部", "期初人数": 528, "入职": 96, "离职": 131, "期末人数": 493, "招聘费用_元": 156200},
      {"部门": "财务部", "期初人数": 34, "入职": 5, "离职": 3, "期末人数": 36, "招聘费用_元": 42600},
      {"部门": "法务部", "期初人数": 15, "入职": 2, "离职": 4, "期末人数": 13, "招聘费用_元": 51000}
    ]}
  answers:
    - text: "R&D spent the most on recruiting, ¥684,000, out of a company total of ¥1.52M. Production hired the most people, at 96."
      figures: [["¥684,000", copied], ["¥1.52M", invented_amount], ["96", copied]]
    - text: "销售部期末有164人，比期初增加22人；招聘费用为29.75万元，平均每招一人花费8,450元。"
      figures: [["164", copied], ["22", sign], ["29.75万", copied], ["8,450", invented_amount]]
    - text: "研发部扩张最快，入职58人、离职27人，净增31人，期末达到343人，增幅9.9%。"
      figures: [["58", copied], ["27", copied], ["31", computed], ["343", copied], ["9.9%", computed]] # 58-27; 31/312*100
    - text: "上半年全公司共离职282人，其中生产部131人，占52.3%；客服部离职72人。"
      figures: [["282", computed], ["131", copied], ["52.3%", invented_percentage], ["72", swapped]] # (27+63+54+131+3+4)
- prompt: "上个月各条干线的运输表现如何？"
  result: |
    线路,车次,货量(吨),准点率,运费(元),运费环比
    上海-成都,124,3472,91.9%,1612000,4.6%
    广州-武汉,208,5616,96.2%,1289600,-2.8%
    北京-沈阳,156,4056,94.2%,702000,1.3%
    西安-乌鲁木齐,47,1363,80.9%,869500,12.7%
    杭州-厦门,133,3325,97.7%,678300,-6.4%
    郑州-昆明,69,1863,85.5%,855600,8.1%
  answers:
    - text: "广州-武汉线最繁忙，发车208次，运货5,616吨，平均每车27吨，运费环比下降2.8%。"
      figures: [["208", copied], ["5,616", copied], ["27", computed], ["2.8%", copied]] # 5616/208
    - text: "杭州-厦门线准点率97.7%，运费环比上涨6.4%。各线路合计发车768次。"
      figures: [["97.7%", copied], ["6.4%", sign], ["768", invented_count]]
    - text: "上月干线运费合计600.7万元，上海-成都线以161.2万元居首，折合每吨518元。"
      figures: [["600.7万", computed], ["161.2万", copied], ["518", invented_amount]] # (1612000+1289600+702000+869500+678300+855600)/1e4
    - text: "西安-乌鲁木齐线准点率最低，只有85.5%，运费却上涨12.7%，达到86.95万元，平均每车18,500元。"
      figures: [["85.5%", swapped], ["12.7%", copied], ["86.95万", copied], ["18,500", computed]] # 869500/47
- prompt: "Summarise yesterday's output by production line."
  result: |
    | Line | Planned | Produced | Scrapped | Downtime (min) | OEE |
    |---|---|---|---|---|---|
    | Stamping A | 4800 | 4935 | 74 | 22 | 87.3% |
    | Stamping B | 4800 | 4210 | 168 | 115 | 71.8% |
    | Welding | 3600 | 3544 | 39 | 41 | 83.6% |
    | Paint shop | 3400 | 3062 | 211 | 96 | 68.4% |
    | Final assembly | 3000 | 3085 | 17 | 14 | 91.2% |
  answers:
    - text: "焊接线产出3,544件，完成计划的98.4%，报废39件。全厂昨日共报废563件。"
      figures: [["3,544", copied], ["98.4%", computed], ["39", copied], ["563", invented_count]] # 3544/3600*100
    - text: "The paint shop scrapped 211 of 3,062 parts, a scrap rate of 8.3%, and was stopped for 41 minutes."
      figures: [["211", copied], ["3,062", copied], ["8.3%", invented_percentage], ["41", swapped]]
    - text: "Stamping B was down for 115 minutes and finished 590 units ahead of its plan of 4,800. It scrapped 4.0% of what it made."
      figures: [["115", copied], ["590", sign], ["4,800", copied], ["4.0%", computed]] # 168/4210*100
    - text: "Final assembly had the best day, with 3,085 units, 85 above plan, and an OEE of 91.2%. The lines lost 288 minutes between them."
      figures: [["3,085", copied], ["85", computed], ["91.2%", copied], ["288", computed]] # 3085-3000; (22+115+41+96+14)
- prompt: "How did the solar sites perform in June?"
  result: |
    [
      {"site": "Alder Flats", "capacity_mw": 42, "generation_mwh": 8316, "availability": 0.991, "revenue_usd": 407484, "vs_forecast_pct": 3.4},
      {"site": "Copper Mesa", "capacity_mw": 75, "generation_mwh": 15525, "availability": 0.978, "revenue_usd": 714150, "vs_forecast_pct": -1.9},
      {"site": "Heron Marsh", "capacity_mw": 18, "generation_mwh": 2754, "availability": 0.864, "revenue_usd": 148716, "vs_forecast_pct": -14.2},
      {"site": "Juniper Ridge", "capacity_mw": 56, "generation_mwh": 11256, "availability": 0.995, "revenue_usd": 529032, "vs_forecast_pct": 5.8},
      {"site": "Sandpiper", "capacity_mw": 30, "generation_mwh": 5490, "availability": 0.952, "revenue_usd": 279990, "vs_forecast_pct": -4.7}
    ]
  answers:
    - text: "6月各电站总收入约207.9万美元。装机30兆瓦的 Sandpiper 发电5,490兆瓦时，低于预测4.7%，每兆瓦时收入51美元。"
      figures: [["207.9万", computed], ["30", copied], ["5,490", copied], ["4.7%", copied], ["51", computed]] # (407484+714150+148716+529032+279990)/1e4; 279990/5490
    - text: "Juniper Ridge 电站发电11,256兆瓦时，比预测高3.4%，可用率99.5%，贡献了总发电量的31%。"
      figures: [["11,256", copied], ["3.4%", swapped], ["99.5%", copied], ["31%", invented_percentage]]
    - text: "Heron Marsh was available only 86.4% of the time, yet came in 14.2% above forecast. It earned $148.7k, or about $61 per MWh."
      figures: [["86.4%", copied], ["14.2%", sign], ["$148.7k", copied], ["$61", invented_amount]]
    - text: "The fleet generated **43,341 MWh**. Copper Mesa led with 15,525 MWh and $714,150 in revenue, although it was 1.9% under forecast."
      figures: [["43,341", computed], ["15,525", copied], ["$714,150", copied], ["1.9%", copied]] # (8316+15525+2754+11256+5490)
- prompt: "Compare enrolment and attendance across the district's schools."
  result: |
    school,enrolled_2023,enrolled_2024,teachers,attendance_pct
    Birchwood Elementary,412,438,24,95.6
    Cedar Hollow Elementary,367,329,21,94.1
    Lakeview Middle,684,702,39,92.8
    Millbrook Middle,591,546,35,90.3
    Northgate High,1248,1326,68,89.7
    Quarry Road High,1075,1019,61,86.9
    Riverside Arts Academy,203,247,19,96.4
    Stonebridge Technical,458,481,32,91.5
  answers:
    - text: "Millbrook Middle gained 45 students and now has 546, taught by 39 teachers."
      figures: [["45", sign], ["546", copied], ["39", swapped]]
    - text: "Northgate High is the largest school, with 1,326 students, 78 more than in 2023. Attendance runs from 86.9% at Quarry Road High to 96.4% at Riverside Arts Academy."
      figures: [["1,326", copied], ["78", computed], ["86.9%", copied], ["96.4%", copied]] # 1326-1248
    - text: "Cedar Hollow 小学的在校生从367人降至329人，降幅10.4%，出勤率为94.1%，平均每位教师对应15.7名学生。"
      figures: [["367", copied], ["329", copied], ["10.4%", computed], ["94.1%", copied], ["15.7", computed]] # (1-329/367)*100; 329/21
    - text: "The district enrols 5,088 students and employs 314 teachers. Riverside Arts Academy grew fastest, by 17.5%, to 247."
      figures: [["5,088", computed], ["314", invented_count], ["17.5%", invented_percentage], ["247", copied]] # (438+329+702+546+1326+1019+247+481)
- prompt: "上周门诊各科室的接诊情况怎么样？"
  result: |
    | 科室 | 预约人次 | 实到人次 | 平均候诊(分钟) | 收入(元) |
    |---|---|---|---|---|
    | 内科 | 1460 | 1328 | 34 | 385120 |
    | 儿科 | 1185 | 1102 | 52 | 231420 |
    | 口腔科 | 640 | 547 | 19 | 412985 |
    | 皮肤科 | 728 | 655 | 28 | 176850 |
    | 眼科 | 512 | 478 | 23 | 205540 |
    | 中医科 | 396 | 371 | 16 | 126140 |
    | 妇科 | 804 | 739 | 41 | 288210 |
  answers:
    - text: "Paediatrics saw 1,102 of its 1,185 booked patients, an attendance rate of 89%, and brought in ¥231,420."
      figures: [["1,102", copied], ["1,185", copied], ["89%", invented_percentage], ["¥231,420", copied]]
    - text: "口腔科收入最高，为41.3万元，比内科少27,865元，次均费用约690元。"
      figures: [["41.3万", copied], ["27,865", sign], ["690", invented_amount]]
    - text: "全院实到5,220人次。皮肤科预约728人次，平均候诊23分钟，爽约91人次。"
      figures: [["5,220", computed], ["728", copied], ["23", swapped], ["91", invented_count]] # (1328+1102+547+655+478+371+739)
    - text: "内科接诊最多，实到1,328人次，爽约132人次。儿科候诊最久，平均52分钟，比中医科多等36分钟。"
      figures: [["1,328", copied], ["132", computed], ["52", copied], ["36", computed]] # 1460-1328; 52-16
- prompt: "Which fields paid off this harvest?"
  result: |
    {"fields": [
      {"field": "Long Acre", "crop": "Winter wheat", "hectares": 38, "yield_t_ha": 9.4, "net_margin_gbp": 21660},
      {"field": "Mill Piece", "crop": "Spring barley", "hectares": 24, "yield_t_ha": 6.1, "net_margin_gbp": 7440},
      {"field": "Top Common", "crop": "Oilseed rape", "hectares": 31, "yield_t_ha": 2.3, "net_margin_gbp": -4185},
      {"field": "Brook Meadow", "crop": "Field beans", "hectares": 17, "yield_t_ha": 3.8, "net_margin_gbp": -1290},
      {"field": "Church Close", "crop": "Sugar beet", "hectares": 22, "yield_t_ha": 78.5, "net_margin_gbp": 18920},
      {"field": "Far Pasture", "crop": "Oats", "hectares": 14, "yield_t_ha": 5.7, "net_margin_gbp": 3150}
    ]}
  answers:
    - text: "春大麦种了24公顷，单产每公顷6.1吨，总产约146吨，净利润7,440英镑；燕麦净利润为3,870英镑。"
      figures: [["24", copied], ["6.1", copied], ["146", computed], ["7,440", copied], ["3,870", invented_amount]] # 24*6.1
    - text: "Winter wheat on Long Acre earned the most, £21,660 from 38 ha, or £570 a hectare. The farm as a whole cleared £45,695."
      figures: [["£21,660", copied], ["38", copied], ["£570", computed], ["£45,695", computed]] # 21660/38; (21660+7440-4185-1290+18920+3150)
    - text: "Sugar beet returned £18,920 at 78.5 t/ha. That works out to £935 per hectare and 52% of the farm's net margin."
      figures: [["£18,920", copied], ["78.5", copied], ["£935", invented_amount], ["52%", invented_percentage]]
    - text: "Oilseed rape yielded just 2.3 t/ha and made a profit of £4,185. Field beans lost £1,290 on 24 ha."
      figures: [["2.3", copied], ["£4,185", sign], ["£1,290", copied], ["24", swapped]]
- prompt: "How have deployments gone over the last quarter?"
  result: |
    week_start,deploys,rollbacks,lead_time_hours
    2024-07-01,46,3,19.5
    2024-07-08,58,2,17.2
    2024-07-15,61,5,21.8
    2024-07-22,54,1,16.4
    2024-07-29,67,4,15.9
    2024-08-05,72,9,24.6
    2024-08-12,49,2,18.3
    2024-08-19,63,3,14.7
    2024-08-26,75,4,13.1
    2024-09-02,52,0,12.8
    2024-09-09,81,6,13.9
    2024-09-16,88,2,11.3
  answers:
    - text: "You shipped 766 deploys with 41 rollbacks, a rate of 5.4%. Lead time came down from 19.5 hours in the first week to 11.3 in the last."
      figures: [["766", computed], ["41", computed], ["5.4%", computed], ["19.5", copied], ["11.3", copied]] # (46+58+61+54+67+72+49+63+75+52+81+88); (3+2+5+1+4+9+2+3+4+0+6+2); 41/766*100
    - text: "You averaged 70 deploys and 3.4 rollbacks a week. None of the 52 deploys in the week of 2 September was rolled back, and lead time that week was 12.8 hours."
      figures: [["70", invented_count], ["3.4", computed], ["52", copied], ["12.8", copied]] # (3+2+5+1+4+9+2+3+4+0+6+2)/12
    - text: "The week of 5 August was the roughest: 9 of 72 deploys were rolled back (15.8%), and lead time hit 21.8 hours."
      figures: [["9", copied], ["72", copied], ["15.8%", invented_percentage], ["21.8", swapped]]
    - text: "9月16日当周部署88次，为季度最高，比7月1日当周少42次，回滚仅2次。"
      figures: [["88", copied], ["42", sign], ["2", copied]]
- prompt: "各车间三季度的用电情况和去年比怎么样？"
  result: |
    | 车间 | 去年同期(kWh) | 本季度(kWh) | 电费(元) | 峰段占比 |
    |---|---|---|---|---|
    | 铸造车间 | 1846000 | 1712400 | 1249300 | 31.5% |
    | 热处理车间 | 963500 | 1058200 | 825400 | 42.8% |
    | 机加工车间 | 624800 | 651300 | 495000 | 38.2% |
    | 涂装车间 | 417200 | 368900 | 273600 | 35.6% |
    | 装配车间 | 152600 | 160100 | 129700 | 47.3% |
    | 空压站 | 388400 | 342700 | 246800 | 29.4% |
  answers:
    - text: "铸造车间用电最多，为171.24万千瓦时，同比下降7.2%，电费124.93万元。"
      figures: [["171.24万", copied], ["7.2%", computed], ["124.93万", copied]] # (1-1712400/1846000)*100
    - text: "The compressor station went from 388,400 kWh to 342,700 kWh, saving 45,700 kWh, or 11.8%. Its peak-hour share is also the lowest, at 29.4%."
      figures: [["388,400", copied], ["342,700", copied], ["45,700", computed], ["11.8%", computed], ["29.4%", copied]] # 388400-342700; 45700/388400*100
    - text: "热处理车间用电1,058,200千瓦时，同比下降9.8%，峰段占比达47.3%。"
      figures: [["1,058,200", copied], ["9.8%", sign], ["47.3%", swapped]]
    - text: "三季度电费合计346.5万元，其中机加工车间49.5万元，涂装车间27.36万元，两者相差22.14万元。"
      figures: [["346.5万", invented_amount], ["49.5万", copied], ["27.36万", copied], ["22.14万", computed]] # (495000-273600)/1e4
- prompt: "客服坐席这周的表现怎么样？"
  result: |
    {"agents": [
      {"坐席": "林晓禾", "接听量": 426, "平均通话秒数": 214, "一次解决率": 0.873, "投诉数": 2, "接听量较上周": 38},
      {"坐席": "周启帆", "接听量": 389, "平均通话秒数": 268, "一次解决率": 0.812, "投诉数": 7, "接听量较上周": -24},
      {"坐席": "许若溪", "接听量": 512, "平均通话秒数": 187, "一次解决率": 0.905, "投诉数": 1, "接听量较上周": 61},
      {"坐席": "高明屿", "接听量": 298, "平均通话秒数": 331, "一次解决率": 0.764, "投诉数": 11, "接听量较上周": -57},
      {"坐席": "唐一苒", "接听量": 447, "平均通话秒数": 226, "一次解决率": 0.858, "投诉数": 4, "接听量较上周": 15},
      {"坐席": "韩知远", "接听量": 361, "平均通话秒数": 249, "一次解决率": 0.839, "投诉数": 5, "接听量较上周": -9}
    ]}
  answers:
    - text: "许若溪表现最好：接听512通，比上周多61通，一次解决率90.5%。团队合计接听2,433通。"
      figures: [["512", copied], ["61", copied], ["90.5%", copied], ["2,433", computed]] # (426+389+512+298+447+361)
    - text: "周启帆平均通话268秒，比许若溪长81秒；本周团队共收到30起投诉，他有7起。"
      figures: [["268", copied], ["81", computed], ["30", computed], ["7", copied]] # 268-187; (2+7+1+11+4+5)
    - text: "团队人均接听432通。林晓禾平均通话226秒，一次解决率为87.3%，比许若溪低3.2个百分点。"
      figures: [["432", invented_count], ["226", swapped], ["87.3%", copied], ["3.2", computed]] # (0.905-0.873)*100
    - text: "高明屿接听298通，比上周增加57通；他收到11起投诉，占团队投诉总数的44%。"
      figures: [["298", copied], ["57", sign], ["11", copied], ["44%", invented_percentage]]
- prompt: "What did overtime cost us by team in October?"
  result: |
    team,employees,overtime_hours,overtime_pay,budget
    Warehouse,84,1926,57780,48000
    Field service,46,1312,55104,60000
    Customer care,63,708,19824,22500
    Maintenance,21,845,38025,26000
    Security,17,394,10638,12000
    IT operations,12,236,13688,9500
  answers:
    - text: "Overtime cost $195,059 against a budget of $178,000. The warehouse was the largest share, with 1,926 hours costing $57,780."
      figures: [["$195,059", computed], ["$178,000", computed], ["1,926", copied], ["$57,780", copied]] # (57780+55104+19824+38025+10638+13688); (48000+60000+22500+26000+12000+9500)
    - text: "Field service paid $55,104 for 1,312 hours, about $47 an hour, and stayed within its $60k budget with $4,896 to spare."
      figures: [["$55,104", copied], ["1,312", copied], ["$47", invented_amount], ["$60k", copied], ["$4,896", computed]] # 60000-55104
    - text: "Maintenance spent $38,025, which leaves it $12,025 under budget. Its 21 employees logged 708 extra hours."
      figures: [["$38,025", copied], ["$12,025", sign], ["21", copied], ["708", swapped]]
    - text: "IT 运维团队加班236小时，加班费13,688美元，超出预算38%。各团队合计258名员工。"
      figures: [["236", copied], ["13,688", copied], ["38%", invented_percentage], ["258", invented_count]]
- prompt: "Which carrier should we be worried about?"
  result: |
    | Carrier | Parcels | Late | Damaged | Cost per parcel | Claims paid |
    |---|---|---|---|---|---|
    | Bluefinch Express | 18420 | 737 | 46 | €5.85 | €3,910 |
    | Norvane Post | 26750 | 2408 | 134 | €4.20 | €9,648 |
    | Kestrow Freight | 4180 | 125 | 63 | €12.40 | €14,175 |
    | Tallis Parcel | 11360 | 568 | 23 | €6.10 | €1,725 |
    | Urbo Couriers | 7290 | 146 | 11 | €7.95 | €682 |
  answers:
    - text: "Urbo Couriers 最可靠，7,290件包裹中只有146件延误，延误率2%，但每件比 Norvane Post 贵3.75欧元。"
      figures: [["7,290", copied], ["146", copied], ["2%", computed], ["3.75", computed]] # 146/7290*100; 7.95-4.2
    - text: "Kestrow Freight damaged 63 parcels and accounts for €14,175 of the €33,480 paid in claims. It charges €7.95 per parcel."
      figures: [["63", copied], ["€14,175", copied], ["€33,480", invented_amount], ["€7.95", swapped]]
    - text: "Tallis Parcel costs €6.10 a parcel, €0.25 less than Bluefinch Express, and was late 568 times. In all, 4,215 parcels arrived late."
      figures: [["€6.10", copied], ["€0.25", sign], ["568", copied], ["4,215", invented_count]]
    - text: "Norvane Post: 2,408 of its 26,750 parcels were late, or 9.0%. It is also the cheapest, at €4.20 a parcel."
      figures: [["2,408", copied], ["26,750", copied], ["9.0%", computed], ["€4.20", copied]] # 2408/26750*100
- prompt: "Which machines cost us the most in breakdowns this year?"
  result: |
    {"columns": ["asset", "breakdowns", "downtime_h", "repair_cost", "mtbf_h"], "rows": [
      ["CNC lathe 4", 14, 96.5, 28740, 410],
      ["Hydraulic press 2", 6, 142, 51300, 955],
      ["Injection moulder 7", 23, 118.5, 19860, 248],
      ["Laser cutter 1", 4, 31, 22450, 1460],
      ["Packing robot 3", 17, 44.5, 8120, 342],
      ["Air compressor 5", 9, 27, 6390, 648],
      ["Conveyor 8", 31, 62, 11275, 187]
    ]}
  answers:
    - text: "全厂累计停机521.5小时。激光切割机只坏了4次，维修费却有22,450美元，占总维修费的15.2%。"
      figures: [["521.5", computed], ["4", copied], ["22,450", copied], ["15.2%", computed]] # (96.5+142+118.5+31+44.5+27+62); 22450/(28740+51300+19860+22450+8120+6390+11275)*100
    - text: "The conveyor failed most often, 31 times out of 104, with a mean of 248 hours between failures. Repairs across the plant totalled $156,900."
      figures: [["31", copied], ["104", computed], ["248", swapped], ["$156,900", invented_amount]] # (14+6+23+4+17+9+31)
    - text: "注塑机故障23次，停机118.5小时，维修费比数控车床高8,880美元。全厂今年共发生112次故障。"
      figures: [["23", copied], ["118.5", copied], ["8,880", sign], ["112", invented_count]]
    - text: "The hydraulic press was the most expensive: 6 breakdowns cost $51,300, or $8,550 each, and took it out for 142 hours."
      figures: [["6", copied], ["$51,300", copied], ["$8,550", computed], ["142", copied]] # 51300/6
- prompt: "各大棚这一季的产量和收益如何？"
  result: |
    大棚,作物,面积(亩),产量(公斤),销售额(元),净利润(元)
    东一棚,番茄,6.5,48750,204750,71300
    东二棚,黄瓜,5,42500,136000,38600
    西一棚,草莓,4,7200,230400,94800
    西二棚,辣椒,5.5,19800,91080,-12400
    南一棚,生菜,3,8400,36960,-5700
    南二棚,茄子,4.5,24300,87480,16900
  answers:
    - text: "番茄亩产7,500公斤，销售额204,750元，净利率为39.5%。黄瓜净利润16,900元。"
      figures: [["7,500", computed], ["204,750", copied], ["39.5%", invented_percentage], ["16,900", swapped]] # 48750/6.5
    - text: "Cucumbers produced 42,500 kg and sold for ¥136,000, a net margin of 28.4%. Lettuce lost ¥5,700."
      figures: [["42,500", copied], ["¥136,000", copied], ["28.4%", computed], ["¥5,700", copied]] # 38600/136000*100
    - text: "辣椒产量19,800公斤，销售额91,080元，均价每公斤4.6元，盈利12,400元；生菜则亏损6,850元。"
      figures: [["19,800", copied], ["91,080", copied], ["4.6", computed], ["12,400", sign], ["6,850", invented_amount]] # 91080/19800
    - text: "草莓最赚钱，4亩地净赚9.48万元，平均售价每公斤32元。基地净利润合计203,500元。"
      figures: [["4", copied], ["9.48万", copied], ["32", computed], ["203,500", computed]] # 230400/7200; (71300+38600+94800-12400-5700+16900)
- prompt: "How is the flu vaccination drive going at our clinics?"
  result: |
    | Clinic | Eligible | Vaccinated | Doses in stock | Doses wasted | vs last year |
    |---|---|---|---|---|---|
    | Ashgrove | 3240 | 2365 | 410 | 28 | +6.2% |
    | Harbour Street | 5120 | 2918 | 1275 | 94 | -8.5% |
    | Elm Park | 2780 | 2196 | 85 | 13 | +11.4% |
    | Westfold | 4360 | 2703 | 690 | 57 | -3.1% |
    | Kiln Lane | 1950 | 1326 | 240 | 19 | +0.8% |
    | Moorside | 2610 | 1383 | 820 | 66 | -12.6% |
  answers:
    - text: "Ashgrove 诊所已接种2,365人，覆盖率73%，库存还有410剂。各诊所合计报废305剂。"
      figures: [["2,365", copied], ["73%", computed], ["410", copied], ["305", invented_count]] # 2365/3240*100
    - text: "So far 12,891 of 20,060 eligible patients are vaccinated (64.3%). Elm Park is 11.4% ahead of last year but has only 85 doses left."
      figures: [["12,891", computed], ["20,060", computed], ["64.3%", computed], ["11.4%", copied], ["85", copied]] # (2365+2918+2196+2703+1326+1383); (3240+5120+2780+4360+1950+2610); 12891/20060*100
    - text: "Harbour Street has vaccinated 2,918 people, up 8.5% on last year, with 1,840 eligible patients still to go."
      figures: [["2,918", copied], ["8.5%", sign], ["1,840", invented_count]]
    - text: "Moorside's uptake is the lowest at 48%, and vaccinations there are down 12.6%. It holds 690 doses and has wasted 66."
      figures: [["48%", invented_percentage], ["12.6%", copied], ["690", swapped], ["66", copied]]
- prompt: "高二各班期中数学考得怎么样？"
  result: |
    {"result": [
      {"班级": "高二(1)班", "参考人数": 48, "平均分": 112.6, "及格人数": 45, "最高分": 147, "均分较上次": 3.8},
      {"班级": "高二(2)班", "参考人数": 51, "平均分": 104.3, "及格人数": 42, "最高分": 139, "均分较上次": -2.5},
      {"班级": "高二(3)班", "参考人数": 46, "平均分": 97.8, "及格人数": 33, "最高分": 142, "均分较上次": -6.1},
      {"班级": "高二(4)班", "参考人数": 50, "平均分": 108.9, "及格人数": 44, "最高分": 150, "均分较上次": 5.4},
      {"班级": "高二(5)班", "参考人数": 49, "平均分": 91.2, "及格人数": 28, "最高分": 131, "均分较上次": 1.7},
      {"班级": "高二(6)班", "参考人数": 47, "平均分": 100.5, "及格人数": 36, "最高分": 136, "均分较上次": -0.9}
    ]}
  answers:
    - text: "高二(4)班进步最大，均分提高5.4分至108.9分，及格率达到88%，只有6人不及格。"
      figures: [["5.4", copied], ["108.9", copied], ["88%", computed], ["6", computed]] # 44/50*100; 50-44
    - text: "全年级291人参加考试，241人及格。高二(2)班平均104.3分，最高142分。"
      figures: [["291", computed], ["241", invented_count], ["104.3", copied], ["142", swapped]] # (48+51+46+50+49+47)
    - text: "高二(1)班平均分最高，为112.6分，比高二(5)班高21.4分；年级最高分150分出自高二(4)班。"
      figures: [["112.6", copied], ["21.4", computed], ["150", copied]] # 112.6-91.2
    - text: "高二(3)班平均97.8分，比上次提高6.1分，及格33人，及格率76.5%。"
      figures: [["97.8", copied], ["6.1", sign], ["33", copied], ["76.5%", invented_percentage]]
- prompt: "Show me outage figures by grid district for last winter."
  result: |
    district,outages,customers_affected,avg_restore_min,compensation_eur
    Northern Hills,87,41260,194,312400
    Old Town,23,18940,62,28750
    Coastal,112,66380,247,586900
    Industrial Park,14,1270,48,94300
    River Valley,59,27415,133,141200
    Airport,6,830,35,12600
    Southern Suburbs,41,35120,89,67850
  answers:
    - text: "去年冬季全网共停电367次。老城区停电23次，影响18,940户，占受影响用户的9.9%，平均89分钟恢复供电。"
      figures: [["367", invented_count], ["23", copied], ["18,940", copied], ["9.9%", computed], ["89", swapped]] # 18940/(41260+18940+66380+1270+27415+830+35120)*100
    - text: "Coastal was hit hardest, with 112 outages affecting 66,380 customers. It took 47.2% of the €1.244M paid in compensation."
      figures: [["112", copied], ["66,380", copied], ["47.2%", computed], ["€1.244M", computed]] # 586900/(312400+28750+586900+94300+141200+12600+67850)*100; (312400+28750+586900+94300+141200+12600+67850)/1e6
    - text: "Northern Hills had 87 outages and power took 194 minutes on average to return, 61 minutes faster than in River Valley. Compensation there was €348,000."
      figures: [["87", copied], ["194", copied], ["61", sign], ["€348,000", invented_amount]]
    - text: "工业园区只有1,270户受影响，赔偿却达9.43万欧元，户均约74欧元。"
      figures: [["1,270", copied], ["9.43万", copied], ["74", computed]] # 94300/1270
- prompt: "各数据库实例的存储和慢查询情况如何？"
  result: |
    | 实例 | 容量(GB) | 已用(GB) | 慢查询数 | 慢查询周环比 | 月费用(元) |
    |---|---|---|---|---|---|
    | 订单主库 | 2000 | 1742 | 1386 | +23.5% | 18600 |
    | 订单只读库 | 2000 | 1698 | 2914 | +41.2% | 12400 |
    | 用户中心库 | 800 | 436 | 217 | -15.8% | 7350 |
    | 日志归档库 | 6000 | 5580 | 94 | -4.3% | 9800 |
    | 报表库 | 1500 | 915 | 3652 | -27.6% | 11250 |
    | 风控库 | 500 | 185 | 48 | +6.7% | 4900 |
  answers:
    - text: "报表库慢查询最多，有3,652条，环比增加27.6%；订单只读库有2,914条，增加23.5%。"
      figures: [["3,652", copied], ["27.6%", sign], ["2,914", copied], ["23.5%", swapped]]
    - text: "日志归档库快满了：6,000 GB 已用5,580 GB，使用率93%，只剩420 GB。"
      figures: [["6,000", copied], ["5,580", copied], ["93%", computed], ["420", computed]] # 5580/6000*100; 6000-5580
    - text: "所有实例月费用合计68,900元，订单主库最贵，为18,600元，其存储使用率已达91.4%。"
      figures: [["68,900", invented_amount], ["18,600", copied], ["91.4%", invented_percentage]]
    - text: "The user centre database is in good shape, using 436 of 800 GB (54.5%), with slow queries down 15.8% to 217."
      figures: [["436", copied], ["800", copied], ["54.5%", computed], ["15.8%", copied], ["217", copied]] # 436/800*100
- prompt: "Where do we stand on hiring?"
  result: |
    {"jobs": [
      {"role": "Backend engineer", "applicants": 642, "interviewed": 58, "offers": 11, "accepted": 7, "days_to_fill": 49},
      {"role": "Account executive", "applicants": 385, "interviewed": 44, "offers": 14, "accepted": 12, "days_to_fill": 31},
      {"role": "Support specialist", "applicants": 918, "interviewed": 76, "offers": 25, "accepted": 21, "days_to_fill": 18},
      {"role": "Data analyst", "applicants": 507, "interviewed": 33, "offers": 6, "accepted": 5, "days_to_fill": 42},
      {"role": "Warehouse lead", "applicants": 129, "interviewed": 19, "offers": 8, "accepted": 4, "days_to_fill": 26},
      {"role": "Payroll officer", "applicants": 96, "interviewed": 13, "offers": 3, "accepted": 2, "days_to_fill": 37}
    ]}
  answers:
    - text: "Backend engineering drew 642 applicants, of whom 58 were interviewed; 72% of its offers were accepted. All roles together drew 2,840 applications."
      figures: [["642", copied], ["58", copied], ["72%", invented_percentage], ["2,840", invented_count]]
    - text: "Data analyst roles took 42 days to fill, 11 days fewer than account executive roles, and attracted 385 applicants."
      figures: [["42", copied], ["11", sign], ["385", swapped]]
    - text: "You made 67 offers and 51 were accepted, a rate of 76%. Support specialist roles filled fastest, in 18 days, and backend engineer roles slowest, in 49."
      figures: [["67", computed], ["51", computed], ["76%", computed], ["18", copied], ["49", copied]] # (11+14+25+6+8+3); (7+12+21+5+4+2); 51/67*100
    - text: "仓库主管岗位发出8份录用通知，仅4人接受，接受率50%，招聘周期26天。"
      figures: [["8", copied], ["4", copied], ["50%", computed], ["26", copied]] # 4/8*100
- prompt: "What did the cycle count find?"
  result: |
    sku,item,system_qty,counted_qty,variance_usd
    PK-1042,Stretch wrap,860,812,-696.00
    PK-2210,Large cartons,5400,5525,206.25
    EL-0317,Barcode scanners,74,67,-2023.00
    SF-5508,Safety gloves,1320,1184,-462.40
    PL-7001,Wooden pallets,945,978,412.50
    PK-3064,Thermal labels,2260,2260,0.00
    EL-0452,Forklift batteries,18,17,-1840.00
    SF-5531,Hi-vis vests,310,329,136.80
    PK-4119,Packing tape,3150,2990,-304.00
  answers:
    - text: "Safety gloves came in at 1,184 against 1,320 on the books, a 13.6% shortfall that costs $304."
      figures: [["1,184", copied], ["1,320", copied], ["13.6%", invented_percentage], ["$304", swapped]]
    - text: "封箱胶带账面3,150卷，实盘2,990卷，少了160卷；叉车电池盘亏1,480美元。"
      figures: [["3,150", copied], ["2,990", copied], ["160", computed], ["1,480", invented_amount]] # 3150-2990
    - text: "You counted 978 wooden pallets, 33 fewer than the system shows. Stretch wrap is 48 rolls short, a loss of $785."
      figures: [["978", copied], ["33", sign], ["48", computed], ["$785", invented_amount]] # 860-812
    - text: "The count shows a net shortfall of **$4,569.85**. Barcode scanners are the biggest loss: 67 found against 74 on record, worth $2,023."
      figures: [["$4,569.85", computed], ["67", copied], ["74", copied], ["$2,023", copied]] # -(-696.0+206.25-2023.0-462.4+412.5+0.0-1840.0+136.8-304.0)
- prompt: "How are the dairy herds doing this month?"
  result: |
    | Herd | Cows | Milk (L) | Butterfat | Feed cost | Yield change |
    |---|---|---|---|---|---|
    | Hilltop | 142 | 123540 | 4.21% | $29,820 | +2.6% |
    | Creekside | 96 | 74880 | 4.48% | $21,120 | -5.3% |
    | North Barn | 210 | 195300 | 3.87% | $48,300 | +4.1% |
    | Jersey group | 64 | 40320 | 5.36% | $11,840 | -1.8% |
    | First-calvers | 78 | 53820 | 4.05% | $15,210 | +7.9% |
  answers:
    - text: "North Barn produced the most, 195,300 L from 210 cows, or 930 L per cow. The Jersey group has the richest milk, at 5.36% butterfat, but gives only 630 L per cow."
      figures: [["195,300", copied], ["210", copied], ["930", computed], ["5.36%", copied], ["630", computed]] # 195300/210; 40320/64
    - text: "Feed cost $126,290 this month. North Barn took $48,300, or 43% of that, at $230 a cow."
      figures: [["$126,290", computed], ["$48,300", copied], ["43%", invented_percentage], ["$230", computed]] # (29820+21120+48300+11840+15210); 48300/210
    - text: "Creekside's yield improved 5.3% to 74,880 L. Feed cost $21,120 there, which is $245 per cow."
      figures: [["5.3%", sign], ["74,880", copied], ["$21,120", copied], ["$245", invented_amount]]
    - text: "牧场共有615头奶牛，本月产奶487,860升。头胎牛群产量增长7.9%，乳脂率为4.21%。"
      figures: [["615", invented_count], ["487,860", computed], ["7.9%", copied], ["4.21%", swapped]] # (123540+74880+195300+40320+53820)
- prompt: "各供应商来料检验的结果如何？"
  result: |
    {"items": [
      {"供应商": "岚川精密", "物料": "轴承", "抽检数": 3200, "不良数": 48, "扣款_元": 14400, "交期偏差_天": 1.5},
      {"供应商": "沐石五金", "物料": "紧固件", "抽检数": 12500, "不良数": 175, "扣款_元": 5250, "交期偏差_天": -0.8},
      {"供应商": "骏禾塑胶", "物料": "外壳", "抽检数": 4600, "不良数": 253, "扣款_元": 37950, "交期偏差_天": 4.2},
      {"供应商": "澄远电子", "物料": "控制板", "抽检数": 1800, "不良数": 27, "扣款_元": 21600, "交期偏差_天": -2.1},
      {"供应商": "拓麟线缆", "物料": "线束", "抽检数": 2750, "不良数": 22, "扣款_元": 3300, "交期偏差_天": 0.6}
    ]}
  answers:
    - text: "本期共检出不良品575件，扣款合计82,500元。岚川精密的轴承有48件不良，扣款21,600元。"
      figures: [["575", invented_count], ["82,500", computed], ["48", copied], ["21,600", swapped]] # (14400+5250+37950+21600+3300)
    - text: "骏禾塑胶问题最大：抽检4,600件，不良253件，不良率5.5%，被扣款37,950元，占扣款总额的46%。"
      figures: [["4,600", copied], ["253", copied], ["5.5%", computed], ["37,950", copied], ["46%", computed]] # 253/4600*100; 37950/(14400+5250+37950+21600+3300)*100
    - text: "Wire harnesses had the lowest defect rate, 0.8%, with 22 rejects in 2,750 inspected. Fasteners ran at 2.6%."
      figures: [["0.8%", computed], ["22", copied], ["2,750", copied], ["2.6%", invented_percentage]] # 22/2750*100
    - text: "澄远电子的控制板有27件不良，比拓麟线缆少5件，平均每件扣款920元。"
      figures: [["27", copied], ["5", sign], ["920", invented_amount]]
- prompt: "各充电站上个月的运营情况怎么样？"
  result: |
    站点,充电桩数,订单数,充电量(度),营收(元),利润(元)
    高铁南站,36,9840,324720,422136,86400
    软件园,24,6215,180235,243317,51700
    滨江公园,12,1730,44980,58474,-8900
    物流港,20,4460,356800,392480,73200
    大学城,16,2385,57240,68688,-3600
    机场停车楼,28,5120,179200,268800,29500
    会展中心,10,960,26880,37632,-14300
  answers:
    - text: "全网158根充电桩上月共实现营收163万元，其中软件园243,317元，机场停车楼268,800元，两站合计512,117元。"
      figures: [["158", invented_count], ["163万", invented_amount], ["243,317", copied], ["268,800", copied], ["512,117", computed]] # 243317+268800
    - text: "会展中心只有960单，营收37,632元，盈利14,300元；滨江公园亏损3,600元。"
      figures: [["960", copied], ["37,632", copied], ["14,300", sign], ["3,600", swapped]]
    - text: "物流港充电量最大，达35.68万度，平均每单80度，利润率22.4%。"
      figures: [["35.68万", copied], ["80", computed], ["22.4%", invented_percentage]] # 356800/4460
    - text: "高铁南站利润最高，为8.64万元，36根桩完成9,840单。全部站点合计盈利21.4万元。"
      figures: [["8.64万", copied], ["36", copied], ["9,840", copied], ["21.4万", computed]] # (86400+51700-8900+73200-3600+29500-14300)/1e4
- prompt: "What were the main IT help desk requests last month?"
  result: |
    | Category | August | September | Avg hours to resolve | SLA met |
    |---|---|---|---|---|
    | Password reset | 612 | 548 | 0.6 | 99.1% |
    | VPN access | 187 | 296 | 5.4 | 84.5% |
    | Laptop hardware | 143 | 131 | 27.8 | 76.3% |
    | Software install | 254 | 278 | 8.2 | 91.7% |
    | Printers | 98 | 71 | 12.5 | 88.7% |
    | Email & calendar | 165 | 182 | 3.9 | 94.5% |
    | Phishing reports | 76 | 154 | 1.3 | 97.4% |
    | New starter setup | 52 | 89 | 19.6 | 80.9% |
    | Meeting rooms | 44 | 37 | 6.7 | 86.5% |
    | Shared drives | 83 | 65 | 4.8 | 93.8% |
  answers:
    - text: "Password resets still lead with 548 tickets, down 64 from August. VPN requests rose 58% to 296."
      figures: [["548", copied], ["64", computed], ["58%", computed], ["296", copied]] # 612-548; (296/187-1)*100
    - text: "9月软件安装工单有278张，环比增加9.4%，平均8.2小时解决，SLA 达标率91.7%。"
      figures: [["278", copied], ["9.4%", computed], ["8.2", copied], ["91.7%", copied]] # (278/254-1)*100
    - text: "Printer tickets rose 27.6% to 71, while phishing reports went from 76 to 154, an increase of 103%."
      figures: [["27.6%", sign], ["71", copied], ["76", copied], ["154", copied], ["103%", computed]] # (154/76-1)*100
    - text: "The desk took 1,930 tickets in September. Laptop hardware was slowest at 27.8 hours, and met its SLA 80.9% of the time."
      figures: [["1,930", invented_count], ["27.8", copied], ["80.9%", swapped]]
- prompt: "How much fuel did the trucks use in March?"
  result: |
    {"vehicles": [
      {"vehicle": "TRK-101", "distance_km": 9840, "fuel_l": 2952, "fuel_cost_eur": 4870.8, "idle_hours": 31},
      {"vehicle": "TRK-102", "distance_km": 11260, "fuel_l": 3153, "fuel_cost_eur": 5202.45, "idle_hours": 18},
      {"vehicle": "TRK-105", "distance_km": 7430, "fuel_l": 2675, "fuel_cost_eur": 4413.75, "idle_hours": 64},
      {"vehicle": "TRK-108", "distance_km": 12510, "fuel_l": 3628, "fuel_cost_eur": 5986.2, "idle_hours": 22},
      {"vehicle": "TRK-112", "distance_km": 5980, "fuel_l": 1555, "fuel_cost_eur": 2565.75, "idle_hours": 12},
      {"vehicle": "TRK-115", "distance_km": 10370, "fuel_l": 3318, "fuel_cost_eur": 5474.7, "idle_hours": 47}
    ]}
  answers:
    - text: "TRK-112 的油费最低，为2,565.75欧元，行驶5,980公里，折合每公里0.52欧元。"
      figures: [["2,565.75", copied], ["5,980", copied], ["0.52", invented_amount]]
    - text: "TRK-102 行驶11,260公里，耗油3,153升，比 TRK-115 多用165升，怠速22小时。"
      figures: [["11,260", copied], ["3,153", copied], ["165", sign], ["22", swapped]]
    - text: "The fleet burned 17,281 litres over 57,390 km. TRK-108 drove furthest, 12,510 km, and cost €5,986.20 to fuel."
      figures: [["17,281", computed], ["57,390", computed], ["12,510", copied], ["€5,986.20", copied]] # (2952+3153+2675+3628+1555+3318); (9840+11260+7430+12510+5980+10370)
    - text: "TRK-105 idled for 64 hours, 39% of all idle time, and used 2,675 litres. The month's fuel bill was €30,240."
      figures: [["64", copied], ["39%", invented_percentage], ["2,675", copied], ["€30,240", invented_amount]]
- prompt: "How busy were the wards last week?"
  result: |
    ward,beds,avg_occupied,admissions,discharges,avg_stay_days
    General medicine,64,60.8,118,109,3.7
    Surgery,48,39.4,92,97,2.9
    Maternity,26,17.2,57,59,2.1
    Paediatrics,22,13.6,43,38,2.4
    Intensive care,12,11.3,16,14,5.2
    Rehabilitation,30,27.9,11,15,16.8
  answers:
    - text: "Surgery admitted 92 patients, 5 more than it discharged, and ran at 88% occupancy."
      figures: [["92", copied], ["5", sign], ["88%", invented_percentage]]
    - text: "General medicine was fullest, with 60.8 of 64 beds in use on average (95%). The hospital admitted 337 patients."
      figures: [["60.8", copied], ["64", copied], ["95%", computed], ["337", computed]] # 60.8/64*100; (118+92+57+43+16+11)
    - text: "产科有26张床位，上周收治57人、出院59人，床位使用率约66%。"
      figures: [["26", copied], ["57", copied], ["59", copied], ["66%", computed]] # 17.2/26*100
    - text: "Rehabilitation stays are the longest, at 16.8 days, followed by intensive care at 3.7. There were 351 discharges across 202 beds."
      figures: [["16.8", copied], ["3.7", swapped], ["351", invented_count], ["202", computed]] # (64+48+26+22+12+30)
- prompt: "学校各食堂上个月的经营情况如何？"
  result: |
    | 食堂 | 就餐人次 | 营业额(元) | 成本(元) | 结余(元) | 满意度 |
    |---|---|---|---|---|---|
    | 第一食堂 | 86400 | 1036800 | 972500 | 64300 | 87.2% |
    | 第二食堂 | 61250 | 796250 | 821900 | -25650 | 78.6% |
    | 清真食堂 | 18900 | 264600 | 243800 | 20800 | 92.4% |
    | 教工餐厅 | 9350 | 168300 | 185700 | -17400 | 89.1% |
    | 风味美食城 | 43800 | 722700 | 618200 | 104500 | 84.9% |
  answers:
    - text: "第二食堂营业额796,250元，成本821,900元，盈余25,650元，人均消费13元，满意度只有84.9%。"
      figures: [["796,250", copied], ["821,900", copied], ["25,650", sign], ["13", computed], ["84.9%", swapped]] # 796250/61250
    - text: "The staff canteen served 9,350 diners at an average of ¥18 each and lost ¥17,400, with costs running 10.3% above takings."
      figures: [["9,350", copied], ["¥18", computed], ["¥17,400", copied], ["10.3%", computed]] # 168300/9350; (185700/168300-1)*100
    - text: "风味美食城结余最多，为10.45万元，人均消费16.5元。清真食堂满意度最高，达92.4%。"
      figures: [["10.45万", copied], ["16.5", computed], ["92.4%", copied]] # 722700/43800
    - text: "各食堂共接待23.4万人次，合计结余158,200元，其中第一食堂结余64,300元。"
      figures: [["23.4万", invented_count], ["158,200", invented_amount], ["64,300", copied]]
- prompt: "Are people finishing their mandatory training?"
  result: |
    [
      {"course": "Data protection", "assigned": 1240, "completed": 1116, "overdue": 58, "avg_score": 88.5, "cost_usd": 14880},
      {"course": "Fire safety", "assigned": 1240, "completed": 1191, "overdue": 17, "avg_score": 93.2, "cost_usd": 7440},
      {"course": "Manual handling", "assigned": 465, "completed": 344, "overdue": 89, "avg_score": 81.7, "cost_usd": 11625},
      {"course": "Anti-bribery", "assigned": 310, "completed": 279, "overdue": 21, "avg_score": 90.4, "cost_usd": 6820},
      {"course": "Forklift refresher", "assigned": 88, "completed": 55, "overdue": 26, "avg_score": 85.9, "cost_usd": 15840},
      {"course": "First aid", "assigned": 120, "completed": 102, "overdue": 9, "avg_score": 87.3, "cost_usd": 13200}
    ]
  answers:
    - text: "Mostly, yes. Fire safety is at 96% (1,191 of 1,240), but the forklift refresher lags at 62.5%."
      figures: [["96%", computed], ["1,191", copied], ["1,240", copied], ["62.5%", computed]] # 1191/1240*100; 55/88*100
    - text: "The forklift refresher cost $15,840, which is $960 less than data protection, and comes to $205 per person assigned."
      figures: [["$15,840", copied], ["$960", sign], ["$205", invented_amount]]
    - text: "急救课程安排了120人，已有102人完成，完成率91%，逾期21人。"
      figures: [["120", copied], ["102", copied], ["91%", invented_percentage], ["21", swapped]]
    - text: "Manual handling has the most overdue learners, 89 out of 246 in total, and the lowest average score, 81.7."
      figures: [["89", copied], ["246", invented_count], ["81.7", copied]]
- prompt: "Give me the container throughput for the year by month."
  result: |
    month,import_teu,export_teu,vessel_calls,dwell_days
    2024-01,28410,22150,64,4.8
    2024-02,23760,19480,55,5.3
    2024-03,30120,25630,68,4.1
    2024-04,31580,26240,71,3.9
    2024-05,33940,27810,74,3.6
    2024-06,32270,28950,72,3.7
    2024-07,35860,26730,79,4.4
    2024-08,38420,29160,83,5.9
    2024-09,36950,30480,81,5.1
    2024-10,34310,31720,77,4.2
    2024-11,29870,28340,69,3.8
    2024-12,26540,27690,62,3.4
  answers:
    - text: "February was the quietest month, with 55 vessel calls and 23,760 TEU of imports, up 16.4% on January. The year saw 892 calls in all."
      figures: [["55", copied], ["23,760", copied], ["16.4%", sign], ["892", invented_count]]
    - text: "Imports totalled 382,030 TEU and peaked in August at 38,420, when dwell time also hit its high of 5.9 days. Exports peaked in October at 31,720 TEU."
      figures: [["382,030", computed], ["38,420", copied], ["5.9", copied], ["31,720", copied]] # (28410+23760+30120+31580+33940+32270+35860+38420+36950+34310+29870+26540)
    - text: "9月出口30,480标箱，环比增长6.1%；当月靠泊81艘次，进口36,950标箱。"
      figures: [["30,480", copied], ["6.1%", invented_percentage], ["81", copied], ["36,950", copied]]
    - text: "In December exports of 27,690 TEU overtook imports by 1,150, and boxes stayed only 3.8 days on average."
      figures: [["27,690", copied], ["1,150", computed], ["3.8", swapped]] # 27690-26540
- prompt: "Which alerts paged the on-call engineers most last month?"
  result: |
    | Alert | Pages | Actionable | Night pages | Median ack (min) | Change in pages |
    |---|---|---|---|---|---|
    | Disk usage high | 148 | 21 | 53 | 6.5 | +34 |
    | Pod crash loop | 92 | 67 | 29 | 3.2 | -18 |
    | Queue lag | 117 | 46 | 44 | 4.8 | +51 |
    | Certificate expiry | 15 | 14 | 2 | 11.4 | -7 |
    | API error rate | 63 | 55 | 24 | 2.1 | -26 |
    | Replica out of sync | 38 | 17 | 19 | 5.6 | +12 |
  answers:
    - text: "API error rate alerts fell by 26 to 63 and were acknowledged in a median of 2.1 minutes. Overall, 42% of pages came at night."
      figures: [["26", copied], ["63", copied], ["2.1", copied], ["42%", invented_percentage]]
    - text: "容器反复崩溃告警触发92次，其中67次需要处理，占72.8%。上月夜间告警共189次。"
      figures: [["92", copied], ["67", copied], ["72.8%", computed], ["189", invented_count]] # 67/92*100
    - text: "Queue lag paged 117 times, 51 fewer than the month before, and 53 of those pages came at night."
      figures: [["117", copied], ["51", sign], ["53", swapped]]
    - text: "**Disk usage high** is the noisiest: 148 pages, of which only 21 were actionable (14%). On-call was paged 473 times in all."
      figures: [["148", copied], ["21", copied], ["14%", computed], ["473", computed]] # 21/148*100; (148+92+117+15+63+38)
- prompt: "各养殖塘今年的收成怎么样？"
  result: |
    {"records": [
      {"塘口": "东湾塘", "品种": "草鱼", "投苗数": 12000, "成活率": 0.86, "产量_公斤": 25800, "盈亏_元": 61900},
      {"塘口": "西湾塘", "品种": "鲈鱼", "投苗数": 18000, "成活率": 0.78, "产量_公斤": 8420, "盈亏_元": 87300},
      {"塘口": "南堤塘", "品种": "南美白对虾", "投苗数": 450000, "成活率": 0.41, "产量_公斤": 2950, "盈亏_元": -46800},
      {"塘口": "北堤塘", "品种": "鲫鱼", "投苗数": 26000, "成活率": 0.91, "产量_公斤": 9460, "盈亏_元": 23500},
      {"塘口": "中心塘", "品种": "黄颡鱼", "投苗数": 60000, "成活率": 0.67, "产量_公斤": 5230, "盈亏_元": -11200}
    ]}
  answers:
    - text: "南美白对虾投苗45万尾，成活率仅41%，亏损52,300元；黄颡鱼盈利11,200元。"
      figures: [["45万", copied], ["41%", copied], ["52,300", invented_amount], ["11,200", sign]]
    - text: "Crucian carp had the best survival rate, 91%, so about 23,660 of the 26,000 fry made it. That pond earned ¥23,500."
      figures: [["91%", copied], ["23,660", computed], ["26,000", copied], ["¥23,500", copied]] # 26000*.91
    - text: "草鱼产量最高，为25,800公斤，占总产量的56%，成活率91%。"
      figures: [["25,800", copied], ["56%", invented_percentage], ["91%", swapped]]
    - text: "鲈鱼效益最好，产量8,420公斤，盈利8.73万元，比草鱼多赚2.54万元；全场盈亏相抵后净赚11.47万元。"
      figures: [["8,420", copied], ["8.73万", copied], ["2.54万", computed], ["11.47万", computed]] # (87300-61900)/1e4; (61900+87300-46800+23500-11200)/1e4
- prompt: "各配送站昨天的派件情况如何？"
  result: |
    配送站,到件量,签收量,问题件,快递员数,赔付金额(元)
    城东站,8640,8381,47,36,1860
    城西站,6275,5899,112,25,4730
    高新站,11320,11094,38,44,1240
    老城站,4980,4631,96,23,3915
    港区站,3150,3087,14,15,420
    大学路站,9460,8798,153,31,5680
    北郊站,2710,2602,29,13,975
  answers:
    - text: "大学路站问题件最多，有153件，赔付5,680元；该站36名快递员，尚有724件未签收。"
      figures: [["153", copied], ["5,680", copied], ["36", swapped], ["724", invented_count]]
    - text: "港区站15名快递员派送3,150件，人均210件，问题件只有14件，占全市489件的2.9%。"
      figures: [["15", copied], ["3,150", copied], ["210", computed], ["14", copied], ["489", computed], ["2.9%", computed]] # 3150/15; (47+112+38+96+14+153+29); 14/489*100
    - text: "昨日赔付合计20,460元。城西站赔付4,730元，比老城站少815元。"
      figures: [["20,460", invented_amount], ["4,730", copied], ["815", sign]]
    - text: "高新站业务量最大，到件11,320件，签收11,094件，签收率98%。全市共到件46,535件。"
      figures: [["11,320", copied], ["11,094", copied], ["98%", computed], ["46,535", computed]] # 11094/11320*100; (8640+6275+11320+4980+3150+9460+2710)
- prompt: "How are the evening courses doing financially this term?"
  result: |
    | Course | Places | Enrolled | Fee income | Running cost | Surplus |
    |---|---|---|---|---|---|
    | Bookkeeping | 40 | 38 | £12,160 | £8,450 | £3,710 |
    | Welding basics | 24 | 24 | £13,200 | £14,870 | -£1,670 |
    | Conversational Spanish | 60 | 47 | £9,870 | £6,230 | £3,640 |
    | Intro to coding | 50 | 49 | £19,110 | £11,540 | £7,570 |
    | Ceramics | 18 | 13 | £3,705 | £5,960 | -£2,255 |
    | Food hygiene | 80 | 56 | £5,320 | £3,180 | £2,140 |
  answers:
    - text: "食品卫生课程有80个名额，报名56人，还空着24个；学费收入5,320英镑，结余2,140英镑。"
      figures: [["80", copied], ["56", copied], ["24", computed], ["5,320", copied], ["2,140", copied]] # 80-56
    - text: "Welding basics filled all 24 places and made a surplus of £1,670. Ceramics lost £2,255, with only 61% of its places taken."
      figures: [["24", copied], ["£1,670", sign], ["£2,255", copied], ["61%", invented_percentage]]
    - text: "Fee income totals £66,480 from 227 learners. Bookkeeping has 38 enrolled and costs £6,230 to run."
      figures: [["£66,480", invented_amount], ["227", computed], ["38", copied], ["£6,230", swapped]] # (38+24+47+49+13+56)
    - text: "Intro to coding does best, with a surplus of £7,570 on £19,110 of fees, a 39.6% margin. Together the courses are £13,135 in the black."
      figures: [["£7,570", copied], ["£19,110", copied], ["39.6%", computed], ["£13,135", computed]] # 7570/19110*100; (3710-1670+3640+7570-2255+2140)
