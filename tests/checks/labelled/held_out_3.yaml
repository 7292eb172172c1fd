# Made-up data, model-written and model-labelled.
- prompt: "How did each product category sell last week compared with the week before?"
  result: |
    [
      {"category": "Footwear", "revenue": 47310, "prev_revenue": 42150, "orders": 612, "returns": 58},
      {"category": "Outerwear", "revenue": 68920, "prev_revenue": 74480, "orders": 431, "returns": 37},
      {"category": "Bags", "revenue": 21760, "prev_revenue": 19840, "orders": 289, "returns": 14},
      {"category": "Jewellery", "revenue": 15480, "prev_revenue": 16210, "orders": 347, "returns": 9},
      {"category": "Sportswear", "revenue": 39150, "prev_revenue": 31600, "orders": 768, "returns": 71},
      {"category": "Kidswear", "revenue": 12870, "prev_revenue": 12440, "orders": 405, "returns": 22}
    ]
  answers:
    - text: "Outerwear is still the biggest category at **$68.9k**, though it slipped 7.5%. Sportswear had the best week, climbing to $39.2k on 768 orders."
      figures: [["$68.9k", copied], ["7.5%", computed], ["$39.2k", copied], ["768", copied]]
    - text: "- **Footwear:** $47,310 from 431 orders\n- **Bags:** $21,760, down 9.7% week on week"
      figures: [["$47,310", copied], ["431", swapped], ["$21,760", copied], ["9.7%", sign]]
    - text: "上周各品类合计销售额 **20.5万** 美元，共 2,852 单。运动服退货最多，有 71 件，其中 44 件是尺码问题。"
      figures: [["20.5万", computed], ["2,852", computed], ["71", copied], ["44", invented_count]]
    - text: "珠宝类销售额由 16,210 美元回落至 15,480 美元，毛利率维持在 52.6%。童装为 12,870 美元，增加 430 美元。"
      figures: [["16,210", copied], ["15,480", copied], ["52.6%", invented_percentage], ["12,870", copied], ["430", computed]]
- prompt: "汇总一下本月各渠道的投放效果，获客成本目标是 80 元以内。"
  result: |
    渠道,花费,点击,转化,上月转化
    抖音,125400,86200,1672,1420
    小红书,78300,41500,870,965
    百度搜索,96800,30900,1100,1180
    微信朋友圈,54200,27600,753,640
    B站,31500,19800,315,288
  answers:
    - text: "抖音花费 **12.5万** 元，带来 1,672 次转化，单次成本 75 元，低于 80 元的目标。"
      figures: [["12.5万", copied], ["1,672", copied], ["75", computed], ["80", copied]]
    - text: "小红书本月转化 870 次，比上月多 95 次；百度搜索花费 7.83万 元，转化 1,100 次。"
      figures: [["870", copied], ["95", sign], ["7.83万", swapped], ["1,100", copied]]
    - text: "本月总花费 38.62万 元。B站体量最小，仅转化 315 次，带动成交额约 14.7万 元。"
      figures: [["38.62万", computed], ["315", copied], ["14.7万", invented_amount]]
    - text: "WeChat Moments delivered 753 conversions on ¥54,200 of spend, up 17.7% from last month. Douyin had 86,200 clicks, 44,700 more than Xiaohongshu."
      figures: [["753", copied], ["¥54,200", copied], ["17.7%", computed], ["86,200", copied], ["44,700", computed]]
- prompt: "Summarise branch deposits for the regional manager."
  result: |
    | branch | deposits_usd | prior_quarter_usd | new_accounts | npl_pct |
    | --- | --- | --- | --- | --- |
    | Ashford | 84200000 | 81500000 | 412 | 1.4 |
    | Brookvale | 56700000 | 59300000 | 268 | 2.9 |
    | Cedar Hill | 112400000 | 104800000 | 587 | 0.8 |
    | Dunmore | 38900000 | 39600000 | 153 | 3.6 |
    | Eastgate | 71300000 | 68200000 | 344 | 1.9 |
    | Fairlawn | 45600000 | 44100000 | 231 | 2.2 |
    | Glenrock | 27800000 | 30500000 | 119 | 4.1 |
  answers:
    - text: "Cedar Hill leads with **$112.4M** in deposits, up $7.6M on the quarter. It also has the lowest NPL ratio, at 0.8%."
      figures: [["$112.4M", copied], ["$7.6M", computed], ["0.8%", copied]]
    - text: "Glenrock needs attention. Deposits fell to $27.8 million, its NPL ratio is 3.6%, and overdue loans stand at $1.65 million."
      figures: [["$27.8 million", copied], ["3.6%", swapped], ["$1.65 million", invented_amount]]
    - text: "Brookvale 支行存款为 5670万 美元，较上季度增长 4.4%，新开户 268 户。Fairlawn 存款 4560万 美元，增加 150万 美元。"
      figures: [["5670万", copied], ["4.4%", sign], ["268", copied], ["4560万", copied], ["150万", computed]]
    - text: "The region opened 2,114 accounts, with 412 at Ashford and 344 at Eastgate. Roughly 63% were opened online."
      figures: [["2,114", computed], ["412", copied], ["344", copied], ["63%", invented_percentage]]
- prompt: "请生成昨日各产线的生产日报。"
  result: |
    产线,计划产量,实际产量,不良数,停机分钟
    冲压A线,4800,4920,59,18
    冲压B线,4500,4130,112,95
    焊接线,3600,3540,46,32
    喷涂线,3200,2870,138,124
    总装线,3000,3085,21,12
    包装线,5200,5160,15,27
  answers:
    - text: "**昨日概况**\n- 总产量：23,705 件\n- 喷涂线停机最久，达 124 分钟，不良品 138 件"
      figures: [["23,705", computed], ["124", copied], ["138", copied]]
    - text: "冲压B线实际产出 4,130 件，超出计划 370 件，期间停机 95 分钟，触发设备报警 7 次。包装线产出 5,160 件，距计划差 40 件。"
      figures: [["4,130", copied], ["370", sign], ["95", copied], ["7", invented_count], ["5,160", copied], ["40", computed]]
    - text: "总装线完成 3,085 件，达成率 102.8%；焊接线产出 3,540 件，不良品 32 件。"
      figures: [["3,085", copied], ["102.8%", computed], ["3,540", copied], ["32", swapped]]
    - text: "The paint line finished 330 units short of its 3,200-unit plan, and rework cost an estimated ¥18,600."
      figures: [["330", computed], ["3,200", copied], ["¥18,600", invented_amount]]
- prompt: "What changed in our cloud bill in May? The monthly budget is $60,000."
  result: |
    | service | april_usd | may_usd | resources |
    | --- | --- | --- | --- |
    | Compute | 21480.55 | 24912.30 | 186 |
    | Object storage | 6240.10 | 6588.75 | 42 |
    | Managed database | 11870.00 | 10395.40 | 17 |
    | CDN | 3915.62 | 4702.18 | 8 |
    | Kubernetes | 8450.25 | 9126.90 | 23 |
    | Logging | 2780.44 | 1964.05 | 61 |
    | Data transfer | 3322.80 | 3510.66 | 12 |
    | Backups | 1105.35 | 1148.20 | 35 |
  answers:
    - text: "May closed at **$62,348**, which is $2,348 over the $60,000 budget. Compute was the largest item at $24,912."
      figures: [["$62,348", computed], ["$2,348", computed], ["$60,000", copied], ["$24,912", copied]]
    - text: "| Service | May | Change |\n|---|---|---|\n| Compute | $24.9k | +16.0% |\n| Managed database | $10.4k | +12.4% |"
      figures: [["$24.9k", copied], ["+16.0%", computed], ["$10.4k", copied], ["+12.4%", sign]]
    - text: "Logging dropped to $1,964.05, while CDN came in at $3,915.62 for May. Shutting down the 29 idle compute instances is the obvious next step. Backups cost $1,148, up 3.9%."
      figures: [["$1,964.05", copied], ["$3,915.62", swapped], ["29", invented_count], ["$1,148", copied], ["3.9%", computed]]
    - text: "Kubernetes 费用从 8,450 美元涨到 9,127 美元，集群平均 CPU 利用率只有 34%。"
      figures: [["8,450", copied], ["9,127", copied], ["34%", invented_percentage]]
- prompt: "Give me the harvest summary by field."
  result: |
    [
      {"field": "Long Acre", "crop": "Wheat", "hectares": 64, "tonnes": 537, "last_year_tonnes": 498, "moisture_pct": 14.2},
      {"field": "Mill Piece", "crop": "Barley", "hectares": 38, "tonnes": 258, "last_year_tonnes": 281, "moisture_pct": 13.6},
      {"field": "Riverside", "crop": "Wheat", "hectares": 52, "tonnes": 463, "last_year_tonnes": 440, "moisture_pct": 15.8},
      {"field": "Top Ground", "crop": "Rapeseed", "hectares": 45, "tonnes": 167, "last_year_tonnes": 189, "moisture_pct": 8.4},
      {"field": "Church Meadow", "crop": "Oats", "hectares": 27, "tonnes": 159, "last_year_tonnes": 146, "moisture_pct": 12.9}
    ]
  answers:
    - text: "Wheat totalled **1,000 tonnes**: 537 from Long Acre and 463 from Riverside. Riverside came in wet at 15.8%, so expect about £4,300 in drying costs."
      figures: [["1,000", computed], ["537", copied], ["463", copied], ["15.8%", copied], ["£4,300", invented_amount]]
    - text: "Mill Piece produced 258 t of barley from 45 ha, 23 t less than last year."
      figures: [["258", copied], ["45", swapped], ["23", computed]]
    - text: "Top Ground 油菜籽收获 167 吨，同比增产 11.6%，含水率 8.4%。该地块面积 45 公顷，单产约 3.7 吨/公顷。"
      figures: [["167", copied], ["11.6%", sign], ["8.4%", copied], ["45", copied], ["3.7", computed]]
    - text: "Church Meadow 的燕麦种植面积 27 公顷，总产 159 吨，折合每公顷 5.9 吨。"
      figures: [["27", copied], ["159", copied], ["5.9", computed]]
- prompt: "统计本月各区市民热线的办理情况。"
  result: |
    | 区 | 受理量 | 办结量 | 上月受理量 | 满意率 |
    | --- | --- | --- | --- | --- |
    | 东湖区 | 8420 | 8105 | 7930 | 94.2% |
    | 西岭区 | 6175 | 5712 | 6640 | 89.5% |
    | 南塘区 | 9360 | 9078 | 8815 | 96.1% |
    | 北港区 | 4890 | 4401 | 5120 | 86.8% |
    | 高新区 | 3745 | 3670 | 3280 | 97.3% |
    | 临江区 | 5530 | 5254 | 5495 | 92.4% |
  answers:
    - text: "本月全市共受理 **38,120** 件。南塘区最多，为 9,360 件；高新区满意率最高，达 97.3%。"
      figures: [["38,120", computed], ["9,360", copied], ["97.3%", copied]]
    - text: "北港区受理 4,890 件，办结率仅 90%，满意率 89.5%，另有 216 件属重复投诉。"
      figures: [["4,890", copied], ["90%", computed], ["89.5%", swapped], ["216", invented_count]]
    - text: "- 西岭区：受理 6,175 件，环比上升 7.0%\n- 东湖区：受理 8,420 件，噪声类诉求占 28.5%"
      figures: [["6,175", copied], ["7.0%", sign], ["8,420", copied], ["28.5%", invented_percentage]]
    - text: "Linjiang District closed 5,254 of its 5,530 requests, with satisfaction at 92.4%. That leaves 276 open. Nantang closed 9,078."
      figures: [["5,254", copied], ["5,530", copied], ["92.4%", copied], ["276", computed], ["9,078", copied]]
- prompt: "How are our podcasts performing this month?"
  result: |
    [
      {"show": "Morning Ledger", "downloads": 482000, "last_month": 451000, "episodes": 22, "ad_revenue_usd": 19280},
      {"show": "Cold Trail", "downloads": 736500, "last_month": 802300, "episodes": 4, "ad_revenue_usd": 33140},
      {"show": "Kitchen Table", "downloads": 128400, "last_month": 109700, "episodes": 8, "ad_revenue_usd": 4490},
      {"show": "Extra Time", "downloads": 315900, "last_month": 298200, "episodes": 13, "ad_revenue_usd": 11060},
      {"show": "Small Wonders", "downloads": 94700, "last_month": 101500, "episodes": 5, "ad_revenue_usd": 2840},
      {"show": "The Long Read", "downloads": 207300, "last_month": 186600, "episodes": 9, "ad_revenue_usd": 8710}
    ]
  answers:
    - text: "**Cold Trail** remains on top with 736.5K downloads, up 8.2%, and brought in $33,140 of ad revenue."
      figures: [["736.5K", copied], ["8.2%", sign], ["$33,140", copied]]
    - text: "Ad revenue across the network was $79,520. Morning Ledger contributed $19,280 from 22 episodes and gained 3,400 subscribers."
      figures: [["$79,520", computed], ["$19,280", copied], ["22", copied], ["3,400", invented_count]]
    - text: "Kitchen Table 增速最快，下载量达 12.8万，环比增长 17%，广告收入 8,710 美元。"
      figures: [["12.8万", copied], ["17%", computed], ["8,710", swapped]]
    - text: "Extra Time drew about 316,000 downloads over 13 episodes, with a 71% completion rate. Small Wonders slipped 6.7% to 94,700."
      figures: [["316,000", copied], ["13", copied], ["71%", invented_percentage], ["6.7%", computed], ["94,700", copied]]
- prompt: "Report on occupancy and rent across the portfolio."
  result: |
    building,units,occupied,rent_collected_gbp,prior_month_gbp,arrears_gbp
    Alder Court,120,114,148200,145900,5200
    Birch House,84,71,88750,94300,12640
    Canal Wharf,156,151,241600,236800,3900
    Dover Mews,48,46,62100,63450,1350
    Elm Tower,210,188,263200,258100,17820
  answers:
    - text: "The portfolio is **92.2%** occupied, with 48 units vacant. Elm Tower collected the most rent (£263,200) but also carries £17,820 in arrears."
      figures: [["92.2%", computed], ["48", computed], ["£263,200", copied], ["£17,820", copied]]
    - text: "Birch House has 71 of 84 units let. Collections were £5,550 higher than last month, and maintenance spend was £7,480."
      figures: [["71", copied], ["84", copied], ["£5,550", sign], ["£7,480", invented_amount]]
    - text: "Canal Wharf brought in £241.6k from 151 occupied flats, with arrears of just £1,350. Dover Mews collected £62,100 and is 95.8% let."
      figures: [["£241.6k", copied], ["151", copied], ["£1,350", swapped], ["£62,100", copied], ["95.8%", computed]]
    - text: "Alder Court 共 120 套，已出租 114 套，本月实收租金 14.82万 英镑，下月有 11 份租约到期。"
      figures: [["120", copied], ["114", copied], ["14.82万", copied], ["11", invented_count]]
- prompt: "看看国庆期间各条旅游线路的销售情况。"
  result: |
    [
      {"线路": "云南大理", "出游人数": 2860, "去年人数": 2410, "收入": 10868000, "评分": 4.7},
      {"线路": "海南三亚", "出游人数": 3420, "去年人数": 3780, "收入": 15732000, "评分": 4.5},
      {"线路": "新疆伊犁", "出游人数": 1540, "去年人数": 1120, "收入": 10472000, "评分": 4.9},
      {"线路": "广西桂林", "出游人数": 1980, "去年人数": 2050, "收入": 5148000, "评分": 4.4},
      {"线路": "四川九寨沟", "出游人数": 2310, "去年人数": 1890, "收入": 7854000, "评分": 4.8},
      {"线路": "福建厦门", "出游人数": 1675, "去年人数": 1830, "收入": 3852500, "评分": 4.3}
    ]
  answers:
    - text: "三亚线收入最高，达 **1573.2万** 元，出游 3,420 人，比去年少 360 人。"
      figures: [["1573.2万", copied], ["3,420", copied], ["360", computed]]
    - text: "伊犁线表现亮眼：出游 1,540 人，同比增长 37.5%，评分 4.7，复购客户占比 23%。"
      figures: [["1,540", copied], ["37.5%", computed], ["4.7", swapped], ["23%", invented_percentage]]
    - text: "九寨沟线接待 2,310 人，同比减少 22.2%；收入 785万 元，毛利约 141万 元。厦门线 1,675 人，减少 155 人。"
      figures: [["2,310", copied], ["22.2%", sign], ["785万", copied], ["141万", invented_amount], ["1,675", copied], ["155", computed]]
    - text: "The Dali tour earned ¥10.87M from 2,860 travellers, or ¥3,800 a head."
      figures: [["¥10.87M", copied], ["2,860", copied], ["¥3,800", computed]]
- prompt: "Summarise yesterday's delivery performance by depot."
  result: |
    depot,parcels,late,late_previous_day,drivers,fuel_eur
    Lyon,12480,374,442,96,4210
    Lille,8930,518,395,71,3180
    Nantes,6740,135,168,54,2465
    Marseille,11260,676,590,88,3975
    Bordeaux,5820,163,151,47,2090
    Toulouse,7150,229,274,58,2630
    Rennes,3960,87,102,33,1440
    Dijon,2840,119,76,25,1125
    Nice,4670,201,233,39,1785
  answers:
    - text: "We moved 63,850 parcels yesterday. Marseille had the most late deliveries at **676**, followed by Lille with 518."
      figures: [["63,850", computed], ["676", copied], ["518", copied]]
    - text: "Lyon handled 12,480 parcels with 88 drivers. Late deliveries rose by 68 to 374. Toulouse had 229 late parcels, an improvement of 16.4%."
      figures: [["12,480", copied], ["88", swapped], ["68", sign], ["374", copied], ["229", copied], ["16.4%", computed]]
    - text: "Nantes 站派送 6,740 件，延误 135 件，延误率仅 2.0%，首次投递成功率为 93.4%。"
      figures: [["6,740", copied], ["135", copied], ["2.0%", computed], ["93.4%", invented_percentage]]
    - text: "Dijon's late count jumped from 76 to 119 after 4 vans broke down. Overtime there cost €860."
      figures: [["76", copied], ["119", copied], ["4", invented_count], ["€860", invented_amount]]
- prompt: "请总结本周各科室门诊情况。"
  result: |
    | 科室 | 门诊人次 | 上周人次 | 平均候诊分钟 | 出诊医生 |
    | --- | --- | --- | --- | --- |
    | 内科 | 4260 | 3980 | 38 | 24 |
    | 外科 | 2150 | 2290 | 26 | 16 |
    | 儿科 | 3870 | 3120 | 52 | 14 |
    | 妇产科 | 1940 | 2010 | 31 | 12 |
    | 眼科 | 1280 | 1175 | 22 | 7 |
    | 皮肤科 | 1615 | 1740 | 44 | 6 |
    | 口腔科 | 1090 | 1045 | 19 | 11 |
  answers:
    - text: "儿科压力最大：门诊 **3,870** 人次，较上周增加 24%，平均候诊 52 分钟，其中发热患儿 1,460 人次。"
      figures: [["3,870", copied], ["24%", computed], ["52", copied], ["1,460", invented_count]]
    - text: "内科接诊 4,260 人次，出诊医生 24 名；外科接诊 2,150 人次，比上周多 140 人次。眼科 1,280 人次，增长 8.9%。"
      figures: [["4,260", copied], ["24", copied], ["2,150", copied], ["140", sign], ["1,280", copied], ["8.9%", computed]]
    - text: "皮肤科只有 6 名医生出诊，平均候诊 31 分钟，每名医生接诊约 269 人次。"
      figures: [["6", copied], ["31", swapped], ["269", computed]]
    - text: "Outpatient visits totalled 16,205 this week. Dentistry had the shortest wait at 19 minutes."
      figures: [["16,205", computed], ["19", copied]]
- prompt: "Give me the MRR picture by plan."
  result: |
    plan,customers,mrr,previous_mrr,churned
    Starter,2840,53960,55480,142
    Plus,1265,61985,58310,47
    Team,618,92082,85630,19
    Business,204,101796,104290,8
    Enterprise,37,136900,122100,2
  answers:
    - text: "Total MRR is **$446.7k**. Enterprise makes up 30.6% of it, with $136,900 from 37 customers."
      figures: [["$446.7k", computed], ["30.6%", computed], ["$136,900", copied], ["37", copied]]
    - text: "- Starter: $53,960 MRR, 142 customers churned\n- Business: $101,796 MRR, a gain of $2,494\n- Net revenue retention: 108%"
      figures: [["$53,960", copied], ["142", copied], ["$101,796", copied], ["$2,494", sign], ["108%", invented_percentage]]
    - text: "Team grew to $92.1k and lost only 8 of its customers. Upgrades contributed $4,920."
      figures: [["$92.1k", copied], ["8", swapped], ["$4,920", invented_amount]]
    - text: "Plus 套餐现有 1,265 家客户，MRR 约 6.2万 美元，本月流失 47 家。MRR 较上期的 58,310 美元增长 6.3%。"
      figures: [["1,265", copied], ["6.2万", copied], ["47", copied], ["58,310", copied], ["6.3%", computed]]
- prompt: "How much did the solar sites generate against forecast?"
  result: |
    | site | capacity_mw | actual_mwh | forecast_mwh | availability_pct |
    | --- | --- | --- | --- | --- |
    | Red Mesa | 48 | 9120 | 8750 | 99.1 |
    | Dry Creek | 32 | 5410 | 5980 | 93.7 |
    | Sand Hollow | 75 | 14380 | 14020 | 98.6 |
    | Juniper Flat | 20 | 3565 | 3690 | 97.2 |
    | Coyote Ridge | 55 | 10240 | 9860 | 98.9 |
    | Salt Basin | 26 | 4130 | 4720 | 90.4 |
  answers:
    - text: "The fleet generated 46,845 MWh. Sand Hollow, our 75 MW site, led with **14,380 MWh**."
      figures: [["46,845", computed], ["75", copied], ["14,380", copied]]
    - text: "Salt Basin produced 4,130 MWh, 12.5% above forecast, with availability at 90.4%. It logged 13 inverter faults. Coyote Ridge delivered 10,240 MWh, 380 more than expected."
      figures: [["4,130", copied], ["12.5%", sign], ["90.4%", copied], ["13", invented_count], ["10,240", copied], ["380", computed]]
    - text: "Dry Creek 实际发电 5,410 兆瓦时，比预测少 570 兆瓦时，可用率 97.2%，损失电费约 2.7万 美元。"
      figures: [["5,410", copied], ["570", computed], ["97.2%", swapped], ["2.7万", invented_amount]]
    - text: "Red Mesa 装机 48 兆瓦，发电 9,120 兆瓦时，高出预测 4.2%。"
      figures: [["48", copied], ["9,120", copied], ["4.2%", computed]]
- prompt: "各门店上周末的营业情况怎么样？"
  result: |
    [
      {"门店": "万象城店", "营业额": 86400, "上周营业额": 79200, "订单数": 1080, "差评数": 6},
      {"门店": "大学城店", "营业额": 42750, "上周营业额": 46800, "订单数": 950, "差评数": 13},
      {"门店": "火车站店", "营业额": 63800, "上周营业额": 61500, "订单数": 1160, "差评数": 21},
      {"门店": "老街店", "营业额": 35280, "上周营业额": 38900, "订单数": 490, "差评数": 4},
      {"门店": "科技园店", "营业额": 28600, "上周营业额": 24700, "订单数": 440, "差评数": 9},
      {"门店": "滨江店", "营业额": 57120, "上周营业额": 55300, "订单数": 672, "差评数": 7}
    ]
  answers:
    - text: "万象城店营业额 **8.64万** 元，居各店之首，环比增长 9.1%，客单价 80 元。"
      figures: [["8.64万", copied], ["9.1%", computed], ["80", computed]]
    - text: "火车站店订单最多（1,160 单），差评也最多（21 条），外卖订单占 41%。该店营业额 63,800 元，客单价 55 元。"
      figures: [["1,160", copied], ["21", copied], ["41%", invented_percentage], ["63,800", copied], ["55", computed]]
    - text: "| 门店 | 营业额（元） | 环比 |\n|---|---|---|\n| 大学城店 | 42,750 | 增长 8.7% |\n| 老街店 | 28,600 | 下降 9.3% |"
      figures: [["42,750", copied], ["8.7%", sign], ["28,600", swapped], ["9.3%", computed]]
    - text: "The Binjiang store took ¥57,120 on 672 orders and received 7 negative reviews."
      figures: [["¥57,120", copied], ["672", copied], ["7", copied]]
- prompt: "Summarise this quarter's insurance claims by line."
  result: |
    | line | claims | paid_usd | prior_paid_usd | avg_days_to_settle |
    | --- | --- | --- | --- | --- |
    | Motor | 3184 | 9870000 | 9120000 | 18 |
    | Home | 1427 | 6340000 | 7280000 | 27 |
    | Travel | 962 | 815000 | 690000 | 9 |
    | Pet | 2250 | 1460000 | 1385000 | 6 |
    | Commercial | 318 | 7920000 | 6750000 | 54 |
    | Marine | 74 | 2180000 | 2540000 | 63 |
  answers:
    - text: "We paid **$28.6M** in claims this quarter. Motor was largest at $9.87M across 3,184 claims, of which 126 were flagged for fraud review."
      figures: [["$28.6M", computed], ["$9.87M", copied], ["3,184", copied], ["126", invented_count]]
    - text: "Home payouts increased 12.9% to $6.34M, and claims took 27 days to settle on average. Travel payouts rose 18.1% to $815k."
      figures: [["12.9%", sign], ["$6.34M", copied], ["27", copied], ["18.1%", computed], ["$815k", copied]]
    - text: "Marine is slowest to settle, at 63 days. Commercial paid $7.92M on 74 claims, with another $3.1M held in reserve."
      figures: [["63", copied], ["$7.92M", copied], ["74", swapped], ["$3.1M", invented_amount]]
    - text: "宠物险共 2,250 件，赔付 146万 美元，案均约 649 美元。"
      figures: [["2,250", copied], ["146万", copied], ["649", computed]]
- prompt: "Weekly support queue report please. Our first-response target is 30 minutes."
  result: |
    [
      {"queue": "Billing", "tickets": 842, "last_week": 765, "first_response_min": 24, "csat_pct": 88},
      {"queue": "Login", "tickets": 1136, "last_week": 1390, "first_response_min": 12, "csat_pct": 91},
      {"queue": "Shipping", "tickets": 978, "last_week": 812, "first_response_min": 47, "csat_pct": 79},
      {"queue": "Refunds", "tickets": 523, "last_week": 561, "first_response_min": 39, "csat_pct": 82},
      {"queue": "Integrations", "tickets": 214, "last_week": 187, "first_response_min": 68, "csat_pct": 85},
      {"queue": "Mobile app", "tickets": 407, "last_week": 452, "first_response_min": 21, "csat_pct": 90},
      {"queue": "Accounts", "tickets": 296, "last_week": 305, "first_response_min": 17, "csat_pct": 93}
    ]
  answers:
    - text: "3 queues missed the 30-minute target: Integrations (68 min), Shipping (47 min) and Refunds (39 min)."
      figures: [["3", computed], ["30", copied], ["68", copied], ["47", copied], ["39", copied]]
    - text: "Shipping tickets fell 20.4% to 978, and CSAT was 82%. About 35% of them concerned lost parcels."
      figures: [["20.4%", sign], ["978", copied], ["82%", swapped], ["35%", invented_percentage]]
    - text: "本周共收到 4,396 张工单。登录类最多，有 1,136 张，但比上周少了 254 张。"
      figures: [["4,396", computed], ["1,136", copied], ["254", computed]]
    - text: "账单队列收到 842 张工单，首次响应 24 分钟，其中 57 张已升级处理。总量较上周的 765 张上升 10.1%。"
      figures: [["842", copied], ["24", copied], ["57", invented_count], ["765", copied], ["10.1%", computed]]
- prompt: "汇报各养殖场本月生猪出栏情况。"
  result: |
    养殖场,出栏头数,上月出栏,均重公斤,饲料成本,成活率
    青山场,3240,2980,122,3564000,95.8%
    柳河场,2160,2430,118,2419000,92.3%
    石桥场,4580,4310,126,4946000,96.4%
    白杨场,1790,1925,115,2076000,90.7%
    金沙场,2870,2650,121,3128000,94.9%
  answers:
    - text: "本月共出栏 **14,640** 头。石桥场以 4,580 头居首，均重 126 公斤，销售收入约 865万 元。"
      figures: [["14,640", computed], ["4,580", copied], ["126", copied], ["865万", invented_amount]]
    - text: "白杨场成活率最低，仅 90.7%；出栏 1,790 头，饲料成本 241.9万 元。金沙场出栏 2,870 头，环比增长 8.3%。"
      figures: [["90.7%", copied], ["1,790", copied], ["241.9万", swapped], ["2,870", copied], ["8.3%", computed]]
    - text: "青山场出栏 3,240 头，较上月减少 260 头，头均饲料成本 1,100 元。"
      figures: [["3,240", copied], ["260", sign], ["1,100", computed]]
    - text: "Liuhe farm shipped 2,160 pigs, down 11.1%, at an average weight of 118 kg."
      figures: [["2,160", copied], ["11.1%", computed], ["118", copied]]
- prompt: "How did the library branches do in the last quarter?"
  result: |
    [
      {"branch": "Central", "visits": 128400, "loans": 96300, "loans_year_ago": 91200, "new_members": 2140, "events": 86},
      {"branch": "Harbour", "visits": 34700, "loans": 28150, "loans_year_ago": 30420, "new_members": 512, "events": 31},
      {"branch": "Northfield", "visits": 46200, "loans": 41880, "loans_year_ago": 38760, "new_members": 734, "events": 44},
      {"branch": "Old Town", "visits": 21900, "loans": 15640, "loans_year_ago": 17950, "new_members": 287, "events": 18},
      {"branch": "Parkside", "visits": 39500, "loans": 36210, "loans_year_ago": 35100, "new_members": 655, "events": 52},
      {"branch": "Westbrook", "visits": 27300, "loans": 22970, "loans_year_ago": 24380, "new_members": 398, "events": 26}
    ]
  answers:
    - text: "Central welcomed **128,400** visitors and issued 96,300 loans, up 5.6% year on year. E-books made up 19% of its lending."
      figures: [["128,400", copied], ["96,300", copied], ["5.6%", computed], ["19%", invented_percentage]]
    - text: "Old Town lent 15,640 items, 2,310 more than a year ago, and signed up 398 new members."
      figures: [["15,640", copied], ["2,310", sign], ["398", swapped]]
    - text: "Branches ran 257 events in total. Parkside hosted 52 of them, attracting 1,870 attendees."
      figures: [["257", computed], ["52", copied], ["1,870", invented_count]]
    - text: "Northfield 分馆到馆 4.62万 人次，借阅 41,880 册，新增读者 734 人。借阅量比去年同期的 38,760 册高出 8%。"
      figures: [["4.62万", copied], ["41,880", copied], ["734", copied], ["38,760", copied], ["8%", computed]]
- prompt: "Which routes are doing well and which are not?"
  result: |
    route,passengers,prior_passengers,load_factor_pct,avg_fare_eur
    DUB-LIS,28640,25900,91.2,94
    DUB-BER,22310,23780,82.5,87
    DUB-FCO,31570,29440,93.8,112
    DUB-OSL,9840,11620,68.4,76
    DUB-MAD,26980,26150,88.1,98
    DUB-PRG,14420,13270,85.7,71
    DUB-VIE,12760,13590,77.9,103
    DUB-ATH,17230,14810,89.6,138
    DUB-CPH,15110,15480,80.3,82
    DUB-ZRH,11390,10920,74.6,126
  answers:
    - text: "**Strongest:** DUB-FCO, with 31,570 passengers and a 93.8% load factor.\n**Weakest:** DUB-OSL, where traffic fell 15.3% and the route lost about €142,000."
      figures: [["31,570", copied], ["93.8%", copied], ["15.3%", computed], ["€142,000", invented_amount]]
    - text: "Athens has the highest average fare at €138, but passenger numbers dropped 16.3% to 17,230. Prague added 1,150 passengers at an 85.7% load factor."
      figures: [["€138", copied], ["16.3%", sign], ["17,230", copied], ["1,150", computed], ["85.7%", copied]]
    - text: "DUB-LIS 运送旅客 2.86万 人次，增加 2,740 人次，客座率 88.1%，准点率 84.2%。"
      figures: [["2.86万", copied], ["2,740", computed], ["88.1%", swapped], ["84.2%", invented_percentage]]
    - text: "Berlin carried 22,310 passengers at an average fare of €87, which implies roughly €1.94M in ticket revenue."
      figures: [["22,310", copied], ["€87", copied], ["€1.94M", computed]]
- prompt: "请汇总各城市上月二手房成交情况。"
  result: |
    | 城市 | 成交套数 | 前月套数 | 均价 | 平均成交天数 |
    | --- | --- | --- | --- | --- |
    | 杭州 | 7820 | 7150 | 29400 | 68 |
    | 成都 | 18650 | 19900 | 15200 | 74 |
    | 南京 | 8340 | 7960 | 24100 | 92 |
    | 武汉 | 9120 | 9780 | 13600 | 105 |
    | 苏州 | 6450 | 5830 | 19800 | 87 |
    | 西安 | 8790 | 9240 | 14300 | 81 |
    | 合肥 | 4260 | 3950 | 16700 | 96 |
  answers:
    - text: "成都成交量最大，为 **18,650** 套，环比下降 6.3%；杭州均价最高，每平方米 2.94万 元。"
      figures: [["18,650", copied], ["6.3%", computed], ["2.94万", copied]]
    - text: "武汉成交 9,120 套，环比上涨 6.7%，平均成交周期长达 105 天，在售挂牌量约 16.8万 套。"
      figures: [["9,120", copied], ["6.7%", sign], ["105", copied], ["16.8万", invented_count]]
    - text: "苏州成交 6,450 套，比前月多 620 套，均价 24,100 元/㎡，套均总价约 213万 元。"
      figures: [["6,450", copied], ["620", computed], ["24,100", swapped], ["213万", invented_amount]]
    - text: "Hefei recorded 4,260 sales at ¥16,700 per square metre, with homes taking 96 days to sell. Nanjing sold 8,340, nearly 2 times as many."
      figures: [["4,260", copied], ["¥16,700", copied], ["96", copied], ["8,340", copied], ["2", computed]]
- prompt: "Recap the email campaigns we sent in September."
  result: |
    campaign,sent,opens,clicks,revenue_usd,target_usd
    Back to School,84000,29400,3780,41250,38000
    Loyalty Bonus,22500,11700,2140,27830,25000
    Flash Sale,96000,26880,4510,52690,60000
    Win-back,31000,5890,465,4370,7500
    Autumn Preview,78000,24960,2630,18940,17000
  answers:
    - text: "Flash Sale earned the most, **$52,690**, beating its $60,000 target by $7,310."
      figures: [["$52,690", copied], ["$60,000", copied], ["$7,310", sign]]
    - text: "Loyalty Bonus had the best open rate at 52%, generating 2,140 clicks and $27.8k from 386 orders."
      figures: [["52%", computed], ["2,140", copied], ["$27.8k", copied], ["386", invented_count]]
    - text: "Win-back 邮件发送 3.1万 封，点击 2,630 次，收入仅 4,370 美元，退订率 1.3%。"
      figures: [["3.1万", copied], ["2,630", swapped], ["4,370", copied], ["1.3%", invented_percentage]]
    - text: "Campaign revenue came to $145,080, including $41,250 from Back to School. Autumn Preview made $18,940, 11.4% above target."
      figures: [["$145,080", computed], ["$41,250", copied], ["$18,940", copied], ["11.4%", computed]]
- prompt: "Summarise supplier quality for the month."
  result: |
    | supplier | units_received | rejected | rejected_last_month | spend_eur | lead_days |
    | --- | --- | --- | --- | --- | --- |
    | Norvik Castings | 18400 | 276 | 341 | 312800 | 21 |
    | Talbot Plastics | 52000 | 1248 | 890 | 145600 | 14 |
    | Kessler Drives | 3150 | 19 | 27 | 488250 | 42 |
    | Orion Fasteners | 240000 | 720 | 655 | 38400 | 7 |
    | Mirel Cables | 27600 | 414 | 502 | 96600 | 16 |
    | Pavo Seals | 64500 | 903 | 760 | 51600 | 11 |
  answers:
    - text: "Talbot Plastics is the main concern: **1,248** of 52,000 units were rejected (2.4%), resulting in €9,700 of chargebacks."
      figures: [["1,248", copied], ["52,000", copied], ["2.4%", computed], ["€9,700", invented_amount]]
    - text: "Kessler Drives accounts for the highest spend, €488k, with a 21-day lead time and only 19 rejects. Orion Fasteners had 720 rejects, a rate of just 0.3%."
      figures: [["€488k", copied], ["21", swapped], ["19", copied], ["720", copied], ["0.3%", computed]]
    - text: "Norvik Castings 本月到货 18,400 件，拒收 276 件，比上月增加 65 件。"
      figures: [["18,400", copied], ["276", copied], ["65", sign]]
    - text: "本月采购总额约 113.3万 欧元。Mirel Cables 拒收数从 502 件降至 414 件，准时交付率 96.5%。"
      figures: [["113.3万", computed], ["502", copied], ["414", copied], ["96.5%", invented_percentage]]
- prompt: "本周各直播间带货数据如何？"
  result: |
    [
      {"直播间": "美妆馆", "成交额": 1864000, "上周成交额": 1592000, "观看人数": 428000, "订单数": 12430, "退货率": "18.2%"},
      {"直播间": "零食铺", "成交额": 736000, "上周成交额": 812000, "观看人数": 315000, "订单数": 16350, "退货率": "4.6%"},
      {"直播间": "数码站", "成交额": 2418000, "上周成交额": 2675000, "观看人数": 196000, "订单数": 2840, "退货率": "9.8%"},
      {"直播间": "家居屋", "成交额": 953000, "上周成交额": 871000, "观看人数": 142000, "订单数": 5290, "退货率": "11.5%"},
      {"直播间": "母婴坊", "成交额": 628000, "上周成交额": 574000, "观看人数": 87000, "订单数": 3920, "退货率": "7.3%"},
      {"直播间": "女装社", "成交额": 1527000, "上周成交额": 1346000, "观看人数": 369000, "订单数": 8760, "退货率": "34.7%"}
    ]
  answers:
    - text: "本周总成交额 **812.6万** 元。数码站贡献 241.8万 元，环比增长 9.6%。"
      figures: [["812.6万", computed], ["241.8万", copied], ["9.6%", sign]]
    - text: "女装社成交 152.7万 元，但退货率高达 34.7%，投流费用也花了 21.4万 元。家居屋成交 95.3万 元，比上周多 8.2万 元。"
      figures: [["152.7万", copied], ["34.7%", copied], ["21.4万", invented_amount], ["95.3万", copied], ["8.2万", computed]]
    - text: "- 美妆馆：观看 42.8万 人，订单 16,350 笔，成交额环比增长 17.1%\n- 母婴坊：订单 3,920 笔，新增粉丝 5,600 人"
      figures: [["42.8万", copied], ["16,350", swapped], ["17.1%", computed], ["3,920", copied], ["5,600", invented_count]]
    - text: "The snacks channel sold ¥736k, down ¥76k, and had the lowest return rate at 4.6%."
      figures: [["¥736k", copied], ["¥76k", computed], ["4.6%", copied]]
- prompt: "What did each team spend on GPUs versus budget?"
  result: |
    | team | gpu_hours | cost_usd | budget_usd | jobs |
    | --- | --- | --- | --- | --- |
    | Search | 14200 | 35500 | 40000 | 1284 |
    | Vision | 28600 | 82940 | 70000 | 763 |
    | Speech | 9400 | 22560 | 25000 | 418 |
    | Ads ranking | 21800 | 58860 | 55000 | 2057 |
    | Research | 36500 | 116800 | 120000 | 592 |
    | Fraud | 4100 | 9430 | 12000 | 931 |
  answers:
    - text: "Vision overspent the most: **$82,940** against a $70,000 budget, or 18.5% over."
      figures: [["$82,940", copied], ["$70,000", copied], ["18.5%", computed]]
    - text: "Research used 36,500 GPU hours for $116.8k, landing $3,200 over budget. Spot capacity covered 46% of those hours."
      figures: [["36,500", copied], ["$116.8k", copied], ["$3,200", sign], ["46%", invented_percentage]]
    - text: "Ads ranking 团队运行了 2,057 个任务，花费 5.5万 美元，其中 143 个任务失败。Speech 团队花费 22,560 美元，预算结余 2,440 美元。"
      figures: [["2,057", copied], ["5.5万", swapped], ["143", invented_count], ["22,560", copied], ["2,440", computed]]
    - text: "GPU spend totalled $326,090. Fraud was the smallest user at $9,430 for 4,100 hours."
      figures: [["$326,090", computed], ["$9,430", copied], ["4,100", copied]]
- prompt: "Summarise ridership on the bus network for March."
  result: |
    [
      {"route": "Airport Express", "boardings": 84300, "february_boardings": 78100, "on_time_pct": 91.5, "complaints": 23},
      {"route": "Crosstown", "boardings": 212600, "february_boardings": 198400, "on_time_pct": 76.2, "complaints": 118},
      {"route": "University", "boardings": 167900, "february_boardings": 141200, "on_time_pct": 83.8, "complaints": 64},
      {"route": "Harbour Loop", "boardings": 45200, "february_boardings": 48700, "on_time_pct": 94.1, "complaints": 11},
      {"route": "Hospital Link", "boardings": 73800, "february_boardings": 71900, "on_time_pct": 88.7, "complaints": 29},
      {"route": "Night Owl", "boardings": 18600, "february_boardings": 21300, "on_time_pct": 86.3, "complaints": 37},
      {"route": "Ring Road", "boardings": 129400, "february_boardings": 124800, "on_time_pct": 79.4, "complaints": 82},
      {"route": "Hillside", "boardings": 32700, "february_boardings": 34100, "on_time_pct": 92.6, "complaints": 14}
    ]
  answers:
    - text: "Crosstown was the busiest route with **212,600** boardings, but only 76.2% of trips ran on time and it drew 82 complaints."
      figures: [["212,600", copied], ["76.2%", copied], ["82", swapped]]
    - text: "March boardings reached 764,500. The University route added 26,700 to hit 167,900, bringing in $251,000 in fares."
      figures: [["764,500", computed], ["26,700", computed], ["167,900", copied], ["$251,000", invented_amount]]
    - text: "夜班线 Night Owl 客流为 1.86万 人次，环比增长 12.7%，收到投诉 37 起。"
      figures: [["1.86万", copied], ["12.7%", sign], ["37", copied]]
    - text: "Harbour Loop 准点率最高，达 94.1%，客流 45,200 人次，投诉仅 11 起。Ring Road 客流 12.94万 人次，增长 3.7%。"
      figures: [["94.1%", copied], ["45,200", copied], ["11", copied], ["12.94万", copied], ["3.7%", computed]]
- prompt: "请分析各类贷款产品本季度的投放情况。"
  result: |
    产品,放款额万元,上季放款额万元,笔数,平均利率,逾期率
    住房按揭,48600,53200,412,3.45%,0.42%
    经营贷,36800,31500,587,4.15%,1.68%
    消费贷,15400,12900,2360,5.20%,2.35%
    汽车贷,9200,9850,684,4.80%,0.91%
    助农贷,6700,5400,893,3.85%,1.12%
  answers:
    - text: "本季度共放款 **11.67亿** 元，其中住房按揭 4.86亿 元，占 41.6%。"
      figures: [["11.67亿", computed], ["4.86亿", copied], ["41.6%", computed]]
    - text: "消费贷放款 2,360 笔，金额 1.54亿 元，逾期率 1.68%，审批通过率 57.8%。助农贷放款 6,700 万元，增长 24.1%。"
      figures: [["2,360", copied], ["1.54亿", copied], ["1.68%", swapped], ["57.8%", invented_percentage], ["6,700", copied], ["24.1%", computed]]
    - text: "经营贷投放 36,800 万元，较上季下降 16.8%，平均利率 4.15%，已计提拨备 920万 元。"
      figures: [["36,800", copied], ["16.8%", sign], ["4.15%", copied], ["920万", invented_amount]]
    - text: "Auto lending covered 684 loans at an average rate of 4.8%, with volume down 6.6% on the quarter."
      figures: [["684", copied], ["4.8%", copied], ["6.6%", computed]]
- prompt: "Weekend box office for our cinemas, please."
  result: |
    [
      {"film": "Paper Lanterns", "gross_usd": 184500, "last_weekend_usd": 246000, "admissions": 14760, "screens": 28},
      {"film": "Iron Orchard", "gross_usd": 312800, "last_weekend_usd": 268400, "admissions": 21570, "screens": 41},
      {"film": "The Quiet Mile", "gross_usd": 67200, "last_weekend_usd": 58900, "admissions": 5840, "screens": 12},
      {"film": "Moonhopper", "gross_usd": 148900, "last_weekend_usd": 171300, "admissions": 13910, "screens": 33},
      {"film": "Saltwater Kings", "gross_usd": 92400, "last_weekend_usd": 118700, "admissions": 7390, "screens": 19},
      {"film": "After Vienna", "gross_usd": 38600, "last_weekend_usd": 35200, "admissions": 3270, "screens": 7}
    ]
  answers:
    - text: "**Iron Orchard** topped the weekend with $312.8k from 41 screens, up 16.5%. Concessions added $96k."
      figures: [["$312.8k", copied], ["41", copied], ["16.5%", computed], ["$96k", invented_amount]]
    - text: "Paper Lanterns climbed 25% to $184,500, selling 13,910 tickets. Saltwater Kings took $92,400, down $26,300."
      figures: [["25%", sign], ["$184,500", copied], ["13,910", swapped], ["$92,400", copied], ["$26,300", computed]]
    - text: "周末总票房 84.44万 美元。Moonhopper 在 33 块银幕上映，共放映 396 场，票房 14.89万 美元。"
      figures: [["84.44万", computed], ["33", copied], ["396", invented_count], ["14.89万", copied]]
    - text: "The Quiet Mile took $67,200 on just 12 screens, a per-screen average of $5,600."
      figures: [["$67,200", copied], ["12", copied], ["$5,600", computed]]
- prompt: "How did the hotels perform in August?"
  result: |
    hotel,rooms,occupancy_pct,last_year_occupancy_pct,adr_usd,revenue_usd
    Seaview,180,92.4,88.1,246,1268400
    City Gate,240,74.8,79.5,168,934900
    Pine Lodge,64,86.3,81.7,212,363000
    Airport Inn,150,81.2,83.6,119,449300
    The Regent,96,68.9,72.3,385,789400
  answers:
    - text: "Seaview had an excellent month: occupancy of **92.4%**, up 4.3 points, and revenue of $1.27M. Direct bookings accounted for 58% of stays."
      figures: [["92.4%", copied], ["4.3", computed], ["$1.27M", copied], ["58%", invented_percentage]]
    - text: "City Gate's occupancy improved by 4.7 points to 74.8%, at an average rate of $168. Pine Lodge reached 86.3%, a gain of 4.6 points."
      figures: [["4.7", sign], ["74.8%", copied], ["$168", copied], ["86.3%", copied], ["4.6", computed]]
    - text: "The Regent 平均房价最高，为 385 美元，入住率 72.3%，当月收入 78.9万 美元。"
      figures: [["385", copied], ["72.3%", swapped], ["78.9万", copied]]
    - text: "Across 730 rooms, the group earned $3.8M. Airport Inn ran at 81.2% despite 214 cancellations."
      figures: [["730", computed], ["$3.8M", computed], ["81.2%", copied], ["214", invented_count]]
- prompt: "统计各小区本月垃圾分类回收情况。"
  result: |
    | 小区 | 户数 | 可回收物公斤 | 上月可回收物公斤 | 厨余公斤 | 参与率 |
    | --- | --- | --- | --- | --- | --- |
    | 翠竹苑 | 1240 | 8680 | 7950 | 31200 | 87% |
    | 锦绣园 | 860 | 4730 | 5210 | 19800 | 72% |
    | 望江府 | 1580 | 12640 | 11400 | 42500 | 91% |
    | 梧桐里 | 640 | 2880 | 3350 | 13400 | 64% |
    | 春晓居 | 1120 | 7280 | 6900 | 27600 | 83% |
    | 金桂坊 | 930 | 5580 | 5720 | 22100 | 78% |
  answers:
    - text: "望江府表现最好，参与率 **91%**，回收可回收物 12,640 公斤，户均 8 公斤。"
      figures: [["91%", copied], ["12,640", copied], ["8", computed]]
    - text: "梧桐里共 640 户，参与率仅 72%，可回收物比上月增加 470 公斤。金桂坊回收 5,580 公斤，减少 2.4%。"
      figures: [["640", copied], ["72%", swapped], ["470", sign], ["5,580", copied], ["2.4%", computed]]
    - text: "本月厨余垃圾合计 156,600 公斤。翠竹苑为 31,200 公斤，分类准确率 94.5%，发放积分奖励 3,650 元。"
      figures: [["156,600", computed], ["31,200", copied], ["94.5%", invented_percentage], ["3,650", invented_amount]]
    - text: "Chunxiao collected 7,280 kg of recyclables from 1,120 households, with 83% taking part."
      figures: [["7,280", copied], ["1,120", copied], ["83%", copied]]
- prompt: "Which SKUs are at risk of running out? Flag anything under 100 units."
  result: |
    product,on_hand,sold_this_week,sold_last_week,unit_price
    Desk lamp,340,86,74,34.99
    Monitor arm,62,48,31,79.00
    USB hub,915,203,238,24.50
    Laptop stand,78,65,57,45.00
    Webcam,226,39,52,59.90
    Keyboard,410,117,109,89.00
    Mouse pad,1830,294,316,9.99
    Headset,44,71,55,129.00
    Cable kit,672,158,141,14.50
    Footrest,153,22,28,38.00
    Desk mat,507,93,97,27.00
    Ring light,189,34,43,42.50
  answers:
    - text: "3 products are below 100 units:\n- Headset: **44** left\n- Monitor arm: **62** left\n- Laptop stand: **78** left"
      figures: [["3", computed], ["100", copied], ["44", copied], ["62", copied], ["78", copied]]
    - text: "Headsets are the most urgent. We sold 71 this week, 16 fewer than last week, and the 250 units on order have not arrived."
      figures: [["71", copied], ["16", sign], ["250", invented_count]]
    - text: "显示器支架本周售出 48 件，环比增长 54.8%，单价 89 美元，补货预计需 6,200 美元。"
      figures: [["48", copied], ["54.8%", computed], ["89", swapped], ["6,200", invented_amount]]
    - text: "USB hubs are well stocked at 915 units, about 4.5 weeks of cover at 203 a week."
      figures: [["915", copied], ["4.5", computed], ["203", copied]]
- prompt: "Summarise milk output by herd."
  result: |
    | herd | cows | litres | previous_litres | butterfat_pct | feed_cost_nzd |
    | --- | --- | --- | --- | --- | --- |
    | Totara | 420 | 289800 | 276500 | 4.9 | 58300 |
    | Rimu | 310 | 198400 | 211700 | 4.6 | 45100 |
    | Kauri | 565 | 406800 | 389200 | 5.1 | 81700 |
    | Matai | 275 | 167750 | 174300 | 4.4 | 39600 |
    | Kowhai | 380 | 258400 | 249900 | 4.7 | 52900 |
  answers:
    - text: "Output totalled **1.32 million litres**. Kauri supplied 406,800 from 565 cows, with butterfat at 4.9%."
      figures: [["1.32 million", computed], ["406,800", copied], ["565", copied], ["4.9%", swapped]]
    - text: "Rimu's production was up 6.3% at 198,400 litres. Feed cost NZ$45,100 and vet bills NZ$6,850."
      figures: [["6.3%", sign], ["198,400", copied], ["NZ$45,100", copied], ["NZ$6,850", invented_amount]]
    - text: "Totara 牛群共 420 头，产奶 28.98万 升，头均 690 升。Kowhai 产奶 25.84万 升，增长 3.4%。"
      figures: [["420", copied], ["28.98万", copied], ["690", computed], ["25.84万", copied], ["3.4%", computed]]
    - text: "Matai 牛群乳脂率最低，为 4.4%，乳蛋白率 3.6%；产量减少 6,550 升。"
      figures: [["4.4%", copied], ["3.6%", invented_percentage], ["6,550", computed]]
- prompt: "总结一下各充电站上月的运营数据。"
  result: |
    [
      {"站点": "高铁南站", "充电桩数": 48, "充电量度": 286000, "前月充电量度": 254000, "服务费收入": 114400, "故障次数": 9},
      {"站点": "会展中心", "充电桩数": 32, "充电量度": 142500, "前月充电量度": 168300, "服务费收入": 57000, "故障次数": 14},
      {"站点": "软件园", "充电桩数": 40, "充电量度": 231800, "前月充电量度": 219600, "服务费收入": 92720, "故障次数": 5},
      {"站点": "机场停车楼", "充电桩数": 60, "充电量度": 318400, "前月充电量度": 297100, "服务费收入": 127360, "故障次数": 17},
      {"站点": "奥体中心", "充电桩数": 24, "充电量度": 87600, "前月充电量度": 96200, "服务费收入": 35040, "故障次数": 3},
      {"站点": "物流港", "充电桩数": 36, "充电量度": 264900, "前月充电量度": 228700, "服务费收入": 105960, "故障次数": 12}
    ]
  answers:
    - text: "机场停车楼充电量最高，达 **31.84万** 度，服务费收入 12.7万 元，但故障也有 17 次。"
      figures: [["31.84万", copied], ["12.7万", copied], ["17", copied]]
    - text: "会展中心充电量 14.25万 度，环比提升 15.3%，故障 9 次，累计服务车辆 4,380 辆次。"
      figures: [["14.25万", copied], ["15.3%", sign], ["9", swapped], ["4,380", invented_count]]
    - text: "全网 240 个充电桩共实现服务费收入 53.2万 元，其中软件园 92,720 元。"
      figures: [["240", computed], ["53.2万", computed], ["92,720", copied]]
    - text: "The Logistics Port site delivered 264,900 kWh from 36 chargers, running at 38% utilisation. Volume rose 15.8%, with 12 faults reported."
      figures: [["264,900", copied], ["36", copied], ["38%", invented_percentage], ["15.8%", computed], ["12", copied]]
- prompt: "How is the annual appeal going by channel?"
  result: |
    | channel | donors | raised_gbp | last_year_gbp | cost_gbp |
    | --- | --- | --- | --- | --- |
    | Direct mail | 4820 | 168700 | 191400 | 42300 |
    | Online | 7350 | 257250 | 204600 | 18900 |
    | Telephone | 1260 | 56700 | 63800 | 21500 |
    | Events | 890 | 133500 | 118200 | 47600 |
    | Corporate | 46 | 184000 | 152500 | 8200 |
    | Street | 2140 | 38520 | 44900 | 26400 |
  answers:
    - text: "The appeal has raised **£838,670** so far. Online leads with £257,250 from 7,350 donors, 2,900 of them giving for the first time."
      figures: [["£838,670", computed], ["£257,250", copied], ["7,350", copied], ["2,900", invented_count]]
    - text: "Direct mail brought in £168.7k, 11.9% ahead of last year, at a cost of £47.6k."
      figures: [["£168.7k", copied], ["11.9%", sign], ["£47.6k", swapped]]
    - text: "Corporate giving reached £184,000 from 46 donors, averaging £4,000 each. A further £35,000 has been pledged."
      figures: [["£184,000", copied], ["46", copied], ["£4,000", computed], ["£35,000", invented_amount]]
    - text: "街头募捐筹得 38,520 英镑，成本却高达 26,400 英镑，净收入只有 12,120 英镑。"
      figures: [["38,520", copied], ["26,400", copied], ["12,120", computed]]
- prompt: "Report on subscriptions and traffic by news section."
  result: |
    [
      {"section": "Politics", "pageviews": 4820000, "new_subs": 1340, "new_subs_prior": 1185, "articles": 412},
      {"section": "Business", "pageviews": 2760000, "new_subs": 1625, "new_subs_prior": 1490, "articles": 298},
      {"section": "Sport", "pageviews": 6150000, "new_subs": 710, "new_subs_prior": 865, "articles": 637},
      {"section": "Culture", "pageviews": 1340000, "new_subs": 284, "new_subs_prior": 312, "articles": 176},
      {"section": "Science", "pageviews": 980000, "new_subs": 395, "new_subs_prior": 321, "articles": 84},
      {"section": "Opinion", "pageviews": 2210000, "new_subs": 1052, "new_subs_prior": 1138, "articles": 143},
      {"section": "Travel", "pageviews": 760000, "new_subs": 128, "new_subs_prior": 109, "articles": 57}
    ]
  answers:
    - text: "Sport drew the most traffic at **6.15M** pageviews, yet new subscriptions fell 17.9% to 710."
      figures: [["6.15M", copied], ["17.9%", computed], ["710", copied]]
    - text: "Business converted best, adding 1,625 subscribers from 412 articles, with 67% choosing annual plans."
      figures: [["1,625", copied], ["412", swapped], ["67%", invented_percentage]]
    - text: "本期新增订阅共 5,534 份。评论版带来 1,052 份，比上期多 86 份。政治版新增 1,340 份，占总数的 24.2%。"
      figures: [["5,534", computed], ["1,052", copied], ["86", sign], ["1,340", copied], ["24.2%", computed]]
    - text: "科学版发稿 84 篇，浏览量 98万，新增订阅 395 份，广告收入约 1.9万 美元。"
      figures: [["84", copied], ["98万", copied], ["395", copied], ["1.9万", invented_amount]]
- prompt: "请汇总各课程本期的报名与收入。"
  result: |
    课程,报名人数,上期报名,学费收入,完课率
    数据分析,1460,1210,2905400,76%
    平面设计,820,945,1303800,68%
    商务英语,1135,1280,1464150,59%
    会计实务,970,860,1736300,81%
    短视频剪辑,1890,1350,1871100,63%
    项目管理,540,575,1344600,85%
  answers:
    - text: "短视频剪辑报名最多，共 **1,890** 人，较上期增长 40%；数据分析收入最高，为 290.5万 元。"
      figures: [["1,890", copied], ["40%", computed], ["290.5万", copied]]
    - text: "商务英语报名 1,135 人，比上期增加 145 人，完课率 68%，另有 73 人申请退课。"
      figures: [["1,135", copied], ["145", sign], ["68%", swapped], ["73", invented_count]]
    - text: "本期报名合计 6,815 人。项目管理完课率最高（85%），学员考证通过率为 78.4%。"
      figures: [["6,815", computed], ["85%", copied], ["78.4%", invented_percentage]]
    - text: "Accounting enrolled 970 students and earned ¥1.74M in tuition, with 81% completing the course. Graphic design enrolment fell 13.2% to 820."
      figures: [["970", copied], ["¥1.74M", copied], ["81%", copied], ["13.2%", computed], ["820", copied]]
