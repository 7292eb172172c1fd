# Made-up data. A comment after `figures` recomputes that answer's computed figures, in order; C(i) is column i (from 0).
- prompt: Which dishes made the most money last week?
  result: |
    | Dish | Sold | Price | Revenue | Food cost |
    |---|---|---|---|---|
    | Ribeye | 143 | 34.00 | 4862.00 | 2145.00 |
    | Mushroom risotto | 208 | 19.50 | 4056.00 | 936.00 |
    | Fish tacos | 317 | 16.00 | 5072.00 | 1711.80 |
    | Caesar salad | 186 | 12.50 | 2325.00 | 558.00 |
    | Lamb curry | 124 | 22.00 | 2728.00 | 1004.40 |
    | Lemon tart | 231 | 8.00 | 1848.00 | 369.60 |
  answers:
    - text: "Fish tacos came first with **$5,072** from 317 orders, $210 ahead of the ribeye. The menu as a whole took $20,891."
      figures: [["$5,072", copied], ["317", copied], ["$210", computed], ["$20,891", computed]] # 5072-4862; sum(C(3))
    - text: "The risotto earned $4,056 at a 77% margin. The ribeye sold 124 plates at a margin of only 48%."
      figures: [["$4,056", copied], ["77%", computed], ["124", swapped], ["48%", invented_percentage]] # 100-93600/4056
    - text: "上周共售出1,290份菜品，其中柠檬挞231份，单价8美元。"
      figures: [["1,290", invented_count], ["231", copied], ["8", copied]]
    - text: "咖喱羊肉收入2728美元，扣除食材成本后毛利为1,840美元。"
      figures: [["2728", copied], ["1,840", invented_amount]]
- prompt: 各区二手房价格最近怎么样？
  result: |
    区域,均价(元/㎡),环比(%),成交套数,挂牌套数
    云溪区,52300,1.8,412,5260
    临港区,28750,-2.4,268,6135
    青禾区,36400,0.6,537,4890
    望山区,19800,-3.7,145,3720
    东湾区,61200,2.9,196,2045
    石桥区,24150,-1.1,323,4410
    南浦区,33600,-0.5,389,5075
  answers:
    - text: "东湾区最贵，均价6.12万元/㎡，环比上涨2.9%，是望山区的3.1倍。7个区中有4个区价格下跌。"
      figures: [["6.12万元", copied], ["2.9%", copied], ["3.1倍", computed], ["7", computed], ["4", computed]] # 61200/19800; len(C(1)); sum(x<0 for x in C(2))
    - text: "临港区均价28,750元/㎡，环比上涨2.4%，成交323套，套均总价约265万元。"
      figures: [["28,750元", copied], ["2.4%", sign], ["323", swapped], ["265万元", invented_amount]]
    - text: "Qinghe was the most active district with 537 sales, 28% of the city's total. Wangshan prices dropped 3.7% to ¥19,800 per square metre."
      figures: [["537", copied], ["28%", invented_percentage], ["3.7%", copied], ["¥19,800", copied]]
    - text: "Yunxi averages ¥52,300 per square metre. Citywide there are 33,200 homes listed."
      figures: [["¥52,300", copied], ["33,200", invented_count]]
- prompt: Did any checkout variant beat the control?
  result: |
    {"experiment":"checkout-redesign","days":21,"variants":[
      {"name":"control","users":24180,"purchases":967,"revenue":61888},
      {"name":"one_page","users":24035,"purchases":1154,"revenue":72702},
      {"name":"guest_first","users":23910,"purchases":1076,"revenue":65636},
      {"name":"wallet_top","users":24264,"purchases":1019,"revenue":69292},
      {"name":"upsell","users":23872,"purchases":859,"revenue":63566}]}
  answers:
    - text: "Yes. The one-page variant converted at 4.80% against 4.00% for control, a relative lift of about 20%. It had 1,154 purchases to control's 967."
      figures: [["4.80%", computed], ["4.00%", computed], ["20%", computed], ["1,154", copied], ["967", copied]] # 115400/24035; 96700/24180; pc(967/24180,1154/24035)
    - text: "Over 21 days, guest-first earned $69,292 and beat control with 97% confidence. Upsell had 108 more purchases than control."
      figures: [["21", copied], ["$69,292", swapped], ["97%", invented_percentage], ["108", sign]]
    - text: "单页结账收入最高，约7.27万美元，比对照组多12,400美元。"
      figures: [["7.27万", copied], ["12,400", invented_amount]]
    - text: "对照组有24,180名用户；钱包置顶方案成交1019单，比对照组多72单。"
      figures: [["24,180", copied], ["1019", copied], ["72", invented_count]]
- prompt: How healthy were the last CI builds?
  result: |
    build,status,duration_s,failed_tests
    8801,passed,412,0
    8802,passed,398,0
    8803,failed,275,6
    8804,passed,431,0
    8805,passed,405,0
    8806,failed,918,23
    8807,failed,644,11
    8808,passed,452,0
    8809,passed,439,0
    8810,passed,467,0
    8811,passed,421,0
    8812,failed,303,2
    8813,passed,488,0
    8814,passed,476,0
    8815,passed,495,0
    8816,passed,509,0
    8817,failed,562,9
    8818,passed,514,0
    8819,passed,527,0
    8820,passed,533,0
  answers:
    - text: "15 of the last 20 builds passed (75%). The worst was #8806, which ran for 918 seconds and had 23 failing tests."
      figures: [["15", computed], ["20", computed], ["75%", computed], ["918", copied], ["23", copied]] # C(1).count('passed'); len(C(1)); 100*15/20
    - text: "Builds are slowing: #8801 took 412s and #8820 took 533s, an increase of 35%. Runner time cost about $18.60."
      figures: [["412s", copied], ["533s", copied], ["35%", invented_percentage], ["$18.60", invented_amount]]
    - text: "构建平均耗时约483秒，最短的是 #8803，为275秒；#8807 有9个用例失败。"
      figures: [["483", computed], ["275", copied], ["9", swapped]] # mean(C(2))
    - text: "失败用例累计58个，其中 #8806 就占了23个。"
      figures: [["58", invented_count], ["23", copied]]
- prompt: 今年各地块的水稻收成怎么样？
  result: |
    [{"地块":"东坡","面积_亩":120,"产量_公斤":70800,"去年产量_公斤":66500,"收入_元":198240},
     {"地块":"河湾","面积_亩":85,"产量_公斤":54400,"去年产量_公斤":49300,"收入_元":152320},
     {"地块":"北洼","面积_亩":150,"产量_公斤":76500,"去年产量_公斤":84200,"收入_元":214200},
     {"地块":"柳塘","面积_亩":64,"产量_公斤":38720,"去年产量_公斤":37100,"收入_元":108416},
     {"地块":"南岗","面积_亩":98,"产量_公斤":53900,"去年产量_公斤":55750,"收入_元":150920}]
  answers:
    - text: "今年总产量约29.4万公斤。河湾单产最高，85亩收了54,400公斤，亩产640公斤。"
      figures: [["29.4万", computed], ["85", copied], ["54,400", copied], ["640", computed]] # sum(C(2)); 54400/85
    - text: "北洼产量7.65万公斤，比去年增产9.1%，收入21.42万元；全场总收入86.5万元。"
      figures: [["7.65万", copied], ["9.1%", sign], ["21.42万元", copied], ["86.5万元", invented_amount]]
    - text: "Dongpo harvested 70.8 tonnes, up 8.2% on last year, and earned ¥198,240."
      figures: [["70.8", copied], ["8.2%", invented_percentage], ["¥198,240", copied]]
    - text: "Nangang produced 55,750 kg this year from 98 mu, filling 1,240 sacks."
      figures: [["55,750", swapped], ["98", copied], ["1,240", invented_count]]
- prompt: Which routes have the worst delays?
  result: |
    | Route | Flights | Delayed | Avg delay (min) | Compensation (€) |
    |---|---|---|---|---|
    | Lisbon–Dublin | 124 | 31 | 42 | 18,750 |
    | Oslo–Vienna | 96 | 12 | 27 | 4,500 |
    | Milan–Prague | 180 | 63 | 55 | 46,250 |
    | Porto–Lyon | 62 | 9 | 19 | 1,250 |
    | Riga–Munich | 88 | 17 | 34 | 7,000 |
    | Athens–Zurich | 150 | 39 | 48 | 29,600 |
  answers:
    - text: "- Milan–Prague: 63 of 180 flights delayed (35%), by 55 minutes on average\n- Athens–Zurich: 39 of 150 (26%)"
      figures: [["63", copied], ["180", copied], ["35%", computed], ["55", copied], ["39", copied], ["150", copied], ["26%", computed]] # 6300/180; 3900/150
    - text: "In all, 184 flights were delayed. Lisbon–Dublin delays averaged 48 minutes and cost €18,750 in compensation."
      figures: [["184", invented_count], ["48", swapped], ["€18,750", copied]]
    - text: "延误赔偿合计约10.7万欧元，米兰至布拉格航线占了52%。"
      figures: [["10.7万", computed], ["52%", invented_percentage]] # sum(C(4))
    - text: "奥斯陆至维也纳表现较好，仅12班延误，平均每班赔偿420欧元。"
      figures: [["12", copied], ["420", invented_amount]]
- prompt: How is my portfolio doing?
  result: |
    {"as_of":"2025-09-30","cash":3250.75,"holdings":[
      {"fund":"Global Equity","cost":40000,"value":47320.18,"return_pct":18.3},
      {"fund":"Clean Energy","cost":12000,"value":9864.40,"return_pct":-17.8},
      {"fund":"Short Bonds","cost":25000,"value":25912.66,"return_pct":3.7},
      {"fund":"Property Trust","cost":15000,"value":14205.09,"return_pct":-5.3},
      {"fund":"Small Caps","cost":8000,"value":8976.32,"return_pct":12.2}]}
  answers:
    - text: "Your funds are worth $106,279, a gain of 6.3%, and you hold $3,250.75 in cash. Global Equity is up 18.3%, while Clean Energy is down 17.8%."
      figures: [["$106,279", computed], ["6.3%", computed], ["$3,250.75", copied], ["18.3%", copied], ["17.8%", copied]] # sum(C(2)); pc(sum(C(1)),sum(C(2)))
    - text: "Property Trust has gained 5.3% and is worth about $14,200. Short Bonds paid $640 in interest."
      figures: [["5.3%", sign], ["$14,200", copied], ["$640", invented_amount]]
    - text: "全球股票基金市值约4.73万美元，浮盈7,320美元，占持仓的51%。"
      figures: [["4.73万", copied], ["7,320", computed], ["51%", invented_percentage]] # 47320.18-40000
    - text: "小盘股基金收益率为3.7%，目前持有350份，市值8,976.32美元。"
      figures: [["3.7%", swapped], ["350", invented_count], ["8,976.32", copied]]
- prompt: 这周哪场直播带货效果最好？
  result: |
    | 场次 | 观看人数 | 订单数 | 成交额 | 退货率 |
    |---|---|---|---|---|
    | 美妆专场 | 38.6万 | 9,420 | 141.3万元 | 18.5% |
    | 零食专场 | 52.1万 | 21,780 | 87.1万元 | 4.2% |
    | 家电专场 | 17.4万 | 1,265 | 202.4万元 | 9.6% |
    | 女装专场 | 44.8万 | 8,150 | 122.3万元 | 36.7% |
    | 图书专场 | 9.3万 | 3,940 | 19.7万元 | 2.1% |
  answers:
    - text: "家电专场成交额最高，达202.4万元，虽然只有1,265单，但客单价高达1600元。本周总成交额572.8万元。"
      figures: [["202.4万元", copied], ["1,265", copied], ["1600元", computed], ["572.8万元", computed]] # 2024000/1265; sum(C(3))
    - text: "零食专场观看人数最多（52.1万），下单转化率5.6%；美妆专场退货率为36.7%。"
      figures: [["52.1万", copied], ["5.6%", invented_percentage], ["36.7%", swapped]]
    - text: "The beauty stream drew 386,000 viewers and sold ¥1.41M, or about ¥1.15M after its 18.5% return rate."
      figures: [["386,000", copied], ["¥1.41M", copied], ["¥1.15M", computed], ["18.5%", copied]] # 1413000*.815
    - text: "The streams took 46,900 orders in total. Books were smallest at ¥197,000, with an average order of ¥64."
      figures: [["46,900", invented_count], ["¥197,000", copied], ["¥64", invented_amount]]
- prompt: Are the gyms gaining or losing members?
  result: |
    club,start_members,joined,cancelled,monthly_fee
    Downtown,2340,186,142,59
    Lakeside,1475,94,131,45
    Northgate,1890,212,88,49
    University,3120,405,367,29
    Westfield,860,37,72,39
  answers:
    - text: "Gaining overall: 934 joined and 800 cancelled, a net gain of 134. Northgate did best, with 212 joins against 88 cancellations."
      figures: [["934", computed], ["800", computed], ["134", computed], ["212", copied], ["88", copied]] # sum(C(2)); sum(C(3)); sum(C(2))-sum(C(3))
    - text: "Westfield added a net 35 members on a base of 860. Lakeside had 142 cancellations, a churn rate of 7.2%."
      figures: [["35", sign], ["860", copied], ["142", swapped], ["7.2%", invented_percentage]]
    - text: "大学店新增405人、退会367人，期末会员3,185人。"
      figures: [["405", copied], ["367", copied], ["3,185", invented_count]]
    - text: "市中心店月费最高，为59美元，每月会费收入约15.6万美元。"
      figures: [["59", copied], ["15.6万", invented_amount]]
- prompt: How much did it rain last year, and when?
  result: |
    [{"month":"Jan","rain_mm":84.2,"rain_days":14,"mean_temp_c":-2.4},
     {"month":"Feb","rain_mm":61.5,"rain_days":11,"mean_temp_c":-0.8},
     {"month":"Mar","rain_mm":57.9,"rain_days":10,"mean_temp_c":4.1},
     {"month":"Apr","rain_mm":48.3,"rain_days":9,"mean_temp_c":9.6},
     {"month":"May","rain_mm":66.0,"rain_days":10,"mean_temp_c":14.7},
     {"month":"Jun","rain_mm":39.4,"rain_days":7,"mean_temp_c":18.9},
     {"month":"Jul","rain_mm":22.7,"rain_days":4,"mean_temp_c":22.3},
     {"month":"Aug","rain_mm":31.8,"rain_days":5,"mean_temp_c":21.5},
     {"month":"Sep","rain_mm":73.6,"rain_days":9,"mean_temp_c":16.2},
     {"month":"Oct","rain_mm":128.4,"rain_days":17,"mean_temp_c":10.4},
     {"month":"Nov","rain_mm":112.1,"rain_days":16,"mean_temp_c":4.8},
     {"month":"Dec","rain_mm":95.3,"rain_days":15,"mean_temp_c":0.3}]
  answers:
    - text: "The year saw 821 mm of rain, about 68 mm a month. October was wettest (128.4 mm) and July driest (22.7 mm)."
      figures: [["821", computed], ["68", computed], ["128.4", copied], ["22.7", copied]] # sum(C(1)); mean(C(1))
    - text: "It rained on 139 days. January had 84.2 mm and was the coldest month, averaging 2.4°C."
      figures: [["139", invented_count], ["84.2", copied], ["2.4°C", sign]]
    - text: "第四季度降水最集中，共335.8毫米，占全年的46%；10月有17天下雨。"
      figures: [["335.8", computed], ["46%", invented_percentage], ["17", copied]] # sum(C(1)[9:])
    - text: "7月最热，平均气温22.3℃；8月降水量为39.4毫米。"
      figures: [["22.3℃", copied], ["39.4", swapped]]
- prompt: 哪家供应商的报价最划算？
  result: |
    {"物料":"铝合金外壳","采购数量":5000,"报价":[
      {"供应商":"恒岳五金","单价":23.6,"运费":1800,"交期天数":18,"合格率":"98.7%"},
      {"供应商":"锦川精密","单价":25.2,"运费":0,"交期天数":12,"合格率":"99.5%"},
      {"供应商":"远岚制造","单价":21.9,"运费":3200,"交期天数":30,"合格率":"95.8%"},
      {"供应商":"柏汀金属","单价":24.4,"运费":950,"交期天数":15,"合格率":"98.1%"},
      {"供应商":"澄岳科技","单价":27.5,"运费":600,"交期天数":9,"合格率":"99.8%"}]}
  answers:
    - text: "远岚制造最便宜：单价21.9元，5000件加运费3200元，合计11.27万元，比恒岳五金省7100元。"
      figures: [["21.9元", copied], ["5000", copied], ["3200元", copied], ["11.27万元", computed], ["7100元", computed]] # 21.9*5000+3200; 23.6*5000+1800-112700
    - text: "锦川精密包运费，总价12.9万元，交期15天，合格率99.5%。"
      figures: [["12.9万元", invented_amount], ["15", swapped], ["99.5%", copied]]
    - text: "Chengyue delivers fastest, in 9 days, but its ¥27.50 unit price is 31% above the lowest quote."
      figures: [["9", copied], ["¥27.50", copied], ["31%", invented_percentage]]
    - text: "With Yuanlan's 95.8% pass rate, expect around 260 rejects, worth roughly ¥6,300."
      figures: [["95.8%", copied], ["260", invented_count], ["¥6,300", invented_amount]]
- prompt: How did our recent newsletters perform?
  result: |
    subject,delivered,opens,clicks,unsubscribes,sales_usd
    Spring preview,48200,16870,2169,58,9340
    Members sale,47950,21098,4315,96,27615
    Care guide,48110,13952,962,34,1880
    New arrivals,48475,15512,1842,61,8125
    Last chance,47620,18096,3238,187,19470
    Our story,48030,11527,480,72,615
  answers:
    - text: "\"Members sale\" was the clear winner, with a 44% open rate, 4,315 clicks and $27,615 in sales. That is 41% of all newsletter sales."
      figures: [["44%", computed], ["4,315", copied], ["$27,615", copied], ["41%", computed]] # 2109800/47950; 2761500/sum(C(5))
    - text: "\"Last chance\" sold $19.5k but caused 187 of the 548 unsubscribes. \"Care guide\" had a 33% open rate."
      figures: [["$19.5k", copied], ["187", copied], ["548", invented_count], ["33%", invented_percentage]]
    - text: "“春季预览”送达4.82万封，获得1842次点击，带来9340美元销售额。"
      figures: [["4.82万", copied], ["1842", swapped], ["9340", copied]]
    - text: "这6封邮件平均每封带来12,600美元销售额，“品牌故事”最差，只有615美元。"
      figures: [["6", computed], ["12,600", invented_amount], ["615", copied]] # len(C(1))
- prompt: Which projects are over budget?
  result: |
    | Project | Budget ($K) | Actual ($K) | Variance ($K) | Crew |
    |---|---|---|---|---|
    | Quay footbridge | 1,850 | 2,146 | 296 | 42 |
    | Depot roof | 420 | 388 | -32 | 11 |
    | Ring road resurfacing | 3,600 | 3,744 | 144 | 67 |
    | Pump station | 975 | 1,209 | 234 | 23 |
    | Park lighting | 260 | 215 | -45 | 8 |
    | Civic hall annex | 2,300 | 2,185 | -115 | 54 |
  answers:
    - text: "The footbridge is $296K over (16%), the pump station $234K over (24%) and the ring road $144K over. Net, the programme is $482K above budget."
      figures: [["$296K", copied], ["16%", computed], ["$234K", copied], ["24%", computed], ["$144K", copied], ["$482K", computed]] # 29600/1850; 23400/975; sum(C(3))*1000
    - text: "The civic hall annex is $115,000 over its $2.3 million budget, and is 82% complete."
      figures: [["$115,000", sign], ["$2.3 million", copied], ["82%", invented_percentage]]
    - text: "环路翻修实际支出360万美元，施工人员67人；所有项目共投入218人。"
      figures: [["360万", swapped], ["67", copied], ["218", invented_count]]
    - text: "公园照明节省了4.5万美元，但超支项目合计多花了71.4万美元。"
      figures: [["4.5万", copied], ["71.4万", invented_amount]]
- prompt: 游戏最近的日活和流水怎么样？
  result: |
    日期,日活,付费人数,流水(元)
    2025-07-01,128400,3852,231120
    2025-07-02,126950,3681,213498
    2025-07-03,125300,3508,199956
    2025-07-04,139800,5312,371840
    2025-07-05,162750,7486,598880
    2025-07-06,158200,6328,455616
    2025-07-07,131600,3948,240828
    2025-07-08,129050,3742,220778
    2025-07-09,127480,3569,207002
    2025-07-10,124900,3372,188832
    2025-07-11,135700,4614,299910
    2025-07-12,151300,5901,424872
    2025-07-13,147650,5463,376947
    2025-07-14,122100,3297,181335
  answers:
    - text: "这14天平均日活约13.7万，总流水约421万元。7月5日最高，日活162,750，流水59.9万元。"
      figures: [["14", computed], ["13.7万", computed], ["421万元", computed], ["162,750", copied], ["59.9万元", copied]] # len(C(1)); mean(C(1)); sum(C(3))
    - text: "7月14日日活12.21万，较前一日上升17.3%，付费人数3372人。"
      figures: [["12.21万", copied], ["17.3%", sign], ["3372", swapped]]
    - text: "On July 5, 7,486 players paid, a 5.3% pay rate, spending ¥92 each on average."
      figures: [["7,486", copied], ["5.3%", invented_percentage], ["¥92", invented_amount]]
    - text: "July 12 brought in about ¥425K from 151.3K active players, including 8,700 new installs."
      figures: [["¥425K", copied], ["151.3K", copied], ["8,700", invented_count]]
- prompt: What did the employee survey show?
  result: |
    {"survey":"Autumn pulse","invited":640,"teams":{
      "Engineering":{"responses":172,"engagement":74,"previous":78},
      "Sales":{"responses":96,"engagement":81,"previous":76},
      "Operations":{"responses":138,"engagement":63,"previous":70},
      "Marketing":{"responses":41,"engagement":79,"previous":77},
      "Finance":{"responses":33,"engagement":72,"previous":71}}}
  answers:
    - text: "480 of 640 employees responded, a 75% response rate. Sales is most engaged at 81, while Operations fell 7 points to 63."
      figures: [["480", computed], ["640", copied], ["75%", computed], ["81", copied], ["7", computed], ["63", copied]] # 172+96+138+41+33; 48000/640; 70-63
    - text: "Engineering improved by 4 points to 74, and 68% of its respondents would recommend the company."
      figures: [["4", sign], ["74", copied], ["68%", invented_percentage]]
    - text: "市场部回收33份问卷，敬业度79分；全公司有145人未作答。"
      figures: [["33", swapped], ["79", copied], ["145", invented_count]]
    - text: "销售部进步最大，从76分升至81分，提高了5分。"
      figures: [["76", copied], ["81", copied], ["5", computed]] # 81-76
- prompt: Break down the travel expense claims.
  result: |
    claim,team,category,amount
    T-501,Sales,Flights,842.60
    T-502,Sales,Hotel,615.00
    T-503,Product,Meals,74.35
    T-504,Legal,Flights,1290.00
    T-505,Product,Hotel,438.00
    T-506,Sales,Meals,186.90
    T-507,Legal,Taxi,52.40
    T-508,Product,Flights,567.25
    T-509,Sales,Taxi,91.80
    T-510,Legal,Hotel,924.00
    T-511,Sales,Flights,703.15
    T-512,Product,Taxi,38.50
  answers:
    - text: "Claims total $5,823.95. Flights are the biggest category at $3,403.00, followed by hotels at $1,977. The largest single claim is Legal's $1,290 flight."
      figures: [["$5,823.95", computed], ["$3,403.00", computed], ["$1,977", computed], ["$1,290", copied]] # sum(C(3)); 842.6+1290+567.25+703.15; 615+438+924
    - text: "Sales filed 6 claims worth $2,610.45, including a $615 hotel stay."
      figures: [["6", invented_count], ["$2,610.45", invented_amount], ["$615", copied]]
    - text: "法务部的酒店费用为924美元，打车费为91.80美元，该部门占报销总额的44%。"
      figures: [["924", copied], ["91.80", swapped], ["44%", invented_percentage]]
    - text: "最小的一笔是产品部的打车费38.5美元，平均每笔报销约520美元。"
      figures: [["38.5", copied], ["520", invented_amount]]
- prompt: 周末各影片的票房如何？
  result: |
    [{"影片":"雾港来信","票房":86420000,"人次":2057600,"场次":112400,"较上周":-0.284},
     {"影片":"追风小队","票房":134750000,"人次":3368750,"场次":148900,"较上周":0.162},
     {"影片":"纸月亮船","票房":23180000,"人次":610000,"场次":45300,"较上周":-0.451},
     {"影片":"深空牧场","票房":57960000,"人次":1159200,"场次":68700,"较上周":0.073},
     {"影片":"巷口面馆","票房":9340000,"人次":266850,"场次":21600,"较上周":-0.126}]
  answers:
    - text: "《追风小队》以1.35亿元夺冠，较上周增长16.2%，占这些影片总票房的43.2%。《雾港来信》以8642万元居次。"
      figures: [["1.35亿元", copied], ["16.2%", copied], ["43.2%", computed], ["8642万元", copied]] # 13475000000/sum(C(1))
    - text: "《纸月亮船》票房2318万元，较上周上涨45.1%，平均票价43元。"
      figures: [["2318万元", copied], ["45.1%", sign], ["43元", invented_amount]]
    - text: "The weekend grossed ¥311.7 million on 8.1 million admissions. Deep Space Ranch took ¥58 million from 45,300 screenings."
      figures: [["¥311.7 million", computed], ["8.1 million", invented_count], ["¥58 million", copied], ["45,300", swapped]] # sum(C(1))
    - text: "The noodle shop film came last with ¥9.34 million, down 19% on the week."
      figures: [["¥9.34 million", copied], ["19%", invented_percentage]]
- prompt: Which bike-share stations are busiest?
  result: |
    station,departures,arrivals,docks
    Union Yard,4820,5135,48
    Canal Street,3965,3710,36
    Museum Gate,2740,2895,30
    Tech Park,3510,3322,40
    Ferry Pier,2185,2460,24
    College Green,4270,4188,44
    Hill Road,1630,905,20
    Stadium,1275,1340,32
    Flower Market,1980,2075,22
    Town Hall,2615,2590,28
    Zoo Entrance,940,1012,18
    South Beach,1755,2120,26
    Orchard Lane,610,574,12
    Glassworks,1120,1066,16
    Observatory,485,230,14
    Clock Tower,2350,2628,25
  answers:
    - text: "Union Yard is busiest, with 4,820 departures and 5,135 arrivals, or 9,955 trips in all. College Green is next with 4,270 departures."
      figures: [["4,820", copied], ["5,135", copied], ["9,955", computed], ["4,270", copied]] # 4820+5135
    - text: "Canal Street logged 3,710 departures from 36 docks. Hill Road lost a net 725 bikes, costing about $2,900 to rebalance."
      figures: [["3,710", swapped], ["36", copied], ["725", computed], ["$2,900", invented_amount]] # 1630-905
    - text: "16个站点共借出36,250次，前3名站点占了42%。"
      figures: [["16", computed], ["36,250", computed], ["42%", invented_percentage]] # len(C(1)); sum(C(1))
    - text: "天文台站最冷清，仅借出485次；全网共有460个车桩。"
      figures: [["485", copied], ["460", invented_count]]
- prompt: Which features account for our model API spend?
  result: |
    {"period":"2025-08","usage":[
      {"feature":"chat","requests":1284500,"tokens":963400000,"cost_usd":7707.2},
      {"feature":"summaries","requests":342800,"tokens":1165500000,"cost_usd":4662.0},
      {"feature":"search","requests":2910300,"tokens":407400000,"cost_usd":814.8},
      {"feature":"translation","requests":186900,"tokens":224300000,"cost_usd":1345.8},
      {"feature":"moderation","requests":4105000,"tokens":328400000,"cost_usd":164.2}]}
  answers:
    - text: "Chat ($7,707) and summaries ($4,662) together make up 84% of the $14,694 bill. Summaries used the most tokens, at 1.17B."
      figures: [["$7,707", copied], ["$4,662", copied], ["84%", computed], ["$14,694", computed], ["1.17B", copied]] # 100*(7707.2+4662)/sum(C(3)); sum(C(3))
    - text: "Moderation handled 4.1M of the 9.6M requests for just $164.20. Caching could save about $2,200 a month."
      figures: [["4.1M", copied], ["9.6M", invented_count], ["$164.20", copied], ["$2,200", invented_amount]]
    - text: "搜索功能有291万次请求，花费1,345.8美元。"
      figures: [["291万", copied], ["1,345.8", swapped]]
    - text: "对话功能消耗9.63亿个token，费用比摘要功能高出72%。"
      figures: [["9.63亿", copied], ["72%", invented_percentage]]
- prompt: 各小区的垃圾回收情况怎么样？
  result: |
    | 小区 | 户数 | 垃圾总量(吨) | 回收量(吨) | 补贴(元) |
    |---|---|---|---|---|
    | 梧桐苑 | 1260 | 84.5 | 30.4 | 9120 |
    | 翠竹园 | 840 | 52.8 | 23.2 | 6960 |
    | 金桂府 | 2150 | 151.3 | 39.3 | 11790 |
    | 听澜湾 | 675 | 46.1 | 12.9 | 3870 |
    | 锦绣里 | 1480 | 97.6 | 33.2 | 9960 |
  answers:
    - text: "本月共回收139吨，整体回收率32.2%。翠竹园表现最好，52.8吨垃圾中回收了23.2吨。"
      figures: [["139", computed], ["32.2%", computed], ["52.8", copied], ["23.2", copied]] # sum(C(3)); 100*sum(C(3))/sum(C(2))
    - text: "金桂府有2150户，获得补贴约1.18万元；各小区补贴合计4.43万元，覆盖6,850户。"
      figures: [["2150", copied], ["1.18万元", copied], ["4.43万元", invented_amount], ["6,850", invented_count]]
    - text: "Wutong recycled 33.2 tonnes and received ¥9,120. The subsidy works out to ¥300 per tonne."
      figures: [["33.2", swapped], ["¥9,120", copied], ["¥300", computed]] # 9120/30.4
    - text: "Tinglan recycled the least, 12.9 tonnes, which is just 22% of its waste."
      figures: [["12.9", copied], ["22%", invented_percentage]]
- prompt: How are conference ticket sales going?
  result: |
    | Tier | Price | Sold | Capacity | Sold last year |
    |---|---|---|---|---|
    | Early bird | $249 | 400 | 400 | 350 |
    | Standard | $399 | 612 | 900 | 688 |
    | Student | $79 | 173 | 200 | 121 |
    | VIP | $899 | 46 | 75 | 52 |
    | Virtual | $49 | 1,385 | 3,000 | 1,640 |
  answers:
    - text: "You've sold 2,616 tickets for about $466,700. Early bird sold out all 400, and Standard has 288 seats left."
      figures: [["2,616", computed], ["$466,700", computed], ["400", copied], ["288", computed]] # sum(C(2)); round(sum(a*b for a,b in zip(C(1),C(2))),-2); 900-612
    - text: "Virtual sales are 255 ahead of last year at 1,385. VIP tickets, at $899 each, have brought in $43,150."
      figures: [["255", sign], ["1,385", copied], ["$899", copied], ["$43,150", invented_amount]]
    - text: "学生票已售173张，比去年增长43%，只剩37张。"
      figures: [["173", copied], ["43%", computed], ["37", invented_count]] # pc(121,173)
    - text: "标准票售价399美元，今年已售688张，收入约28.9万美元。"
      figures: [["399", copied], ["688", swapped], ["28.9万", invented_amount]]
- prompt: 各支行的贷款余额和不良率是多少？
  result: |
    支行,贷款余额(万元),年初余额(万元),不良率(%),客户数
    城东支行,48650,44200,1.24,1832
    城西支行,31280,33900,2.67,1145
    开发区支行,72400,61500,0.86,964
    老街支行,15930,16480,3.15,2076
    江南支行,39760,37050,1.52,1408
  answers:
    - text: "贷款余额合计20.8亿元，比年初增加1.49亿元。开发区支行规模最大，为7.24亿元，不良率也最低，仅0.86%。"
      figures: [["20.8亿元", computed], ["1.49亿元", computed], ["7.24亿元", copied], ["0.86%", copied]] # sum(C(1))*1e4; (sum(C(1))-sum(C(2)))*1e4
    - text: "城西支行余额31,280万元，较年初增加2,620万元，不良率3.15%。"
      figures: [["31,280万元", copied], ["2,620万元", sign], ["3.15%", swapped]]
    - text: "The Old Street branch has the most customers (2,076) and the highest NPL ratio, 3.15%, with about ¥6.4 million in bad loans across 83 accounts."
      figures: [["2,076", copied], ["3.15%", copied], ["¥6.4 million", invented_amount], ["83", invented_count]]
    - text: "Chengdong holds ¥486.5 million in loans, up 12.8% since the start of the year."
      figures: [["¥486.5 million", copied], ["12.8%", invented_percentage]]
