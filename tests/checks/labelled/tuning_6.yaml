# Made-up data, model-written and model-labelled. A comment after `figures` recomputes that answer's computed figures.
- prompt: "How did the wind farms do in March?"
  result: |
    [
      {"site": "Gannet Ridge", "turbines": 24, "output_mwh": 18420, "forecast_mwh": 17650, "availability": 0.972},
      {"site": "Harrow Moor", "turbines": 16, "output_mwh": 10985, "forecast_mwh": 12300, "availability": 0.914},
      {"site": "Saltby Point", "turbines": 31, "output_mwh": 26740, "forecast_mwh": 25980, "availability": 0.981},
      {"site": "Tern Hollow", "turbines": 12, "output_mwh": 7315, "forecast_mwh": 7890, "availability": 0.943},
      {"site": "Wicken Fell", "turbines": 19, "output_mwh": 13660, "forecast_mwh": 13425, "availability": 0.966},
      {"site": "Osk Bank", "turbines": 27, "output_mwh": 21150, "forecast_mwh": 22870, "availability": 0.928}
    ]
  answers:
    - text: "Saltby Point led with 26,740 MWh, 760 MWh above forecast. The fleet produced 98,270 MWh in all."
      figures: [["26,740", copied], ["760", computed], ["98,270", computed]] # 26740-25980; (18420+10985+26740+7315+13660+21150)
    - text: "Bit of a mixed month! Harrow Moor made 10,985 MWh, beating its forecast by 1,315 MWh, and its availability was 94.3%."
      figures: [["10,985", copied], ["1,315", sign], ["94.3%", swapped]]
    - text: "Tern Hollow 风电场发电量最低，为7315兆瓦时，比预测少575兆瓦时，期间停机57次。"
      figures: [["7315", copied], ["575", computed], ["57", invented_count]] # 7890-7315
    - text: "- **Gannet Ridge:** 18,420 MWh from 24 turbines\n- **Osk Bank:** 21,150 MWh, 11.2% under forecast"
      figures: [["18,420", copied], ["24", copied], ["21,150", copied], ["11.2%", invented_percentage]]
- prompt: "Which library branches are lending more than last year?"
  result: |
    branch,loans_2023,loans_2024,members,fines_usd
    Alder Street,84210,91375,6120,3418.50
    Brookmere,52640,48915,4305,2207.25
    Central,203880,215460,17840,9652.00
    Dunlow Park,37150,39020,2980,1184.75
    Eastgate,66730,61240,5215,2871.40
    Fenwick,28490,33860,2465,946.10
    Garnet Hill,45305,44780,3690,1733.80
  answers:
    - text: "Fenwick is the nice surprise here, growing 18.8% with just 2,980 members. It also collected $1,320 in fines."
      figures: [["18.8%", computed], ["2,980", swapped], ["$1,320", invented_amount]] # (33860/28490-1)*100
    - text: "中心馆借阅量最大，2024年约21.5万册次，持证读者17,840人。借阅量同比增长5.7%，占各馆合计534,650册次的40%。"
      figures: [["21.5万", copied], ["17,840", copied], ["5.7%", computed], ["534,650", computed], ["40%", computed]] # (215460/203880-1)*100; (91375+48915+215460+39020+61240+33860+44780); 215460/(91375+48915+215460+39020+61240+33860+44780)*100
    - text: "Eastgate: 61,240 loans, up 8.2%."
      figures: [["61,240", copied], ["8.2%", sign]]
    - text: "| Branch | 2024 loans | Change |\n|---|---|---|\n| Central | 215,460 | +11,580 |\n| Alder Street | 91,375 | +7,165 |\n| Fenwick | 33,860 | +5,370 |\n| Dunlow Park | 39,020 | +1,870 |"
      figures: [["215,460", copied], ["+11,580", computed], ["91,375", copied], ["+7,165", computed], ["33,860", copied], ["+5,370", computed], ["39,020", copied], ["+1,870", computed]] # 215460-203880; 91375-84210; 33860-28490; 39020-37150
- prompt: "Summarise last quarter at the vet clinic by procedure."
  result: |
    | Procedure | Cases | Avg fee ($) | Revenue ($) | Complication rate |
    |---|---|---|---|---|
    | Dental cleaning | 186 | 420 | 78120 | 2.2% |
    | Spay/neuter | 243 | 310 | 75330 | 1.6% |
    | Cruciate repair | 28 | 3150 | 88200 | 7.1% |
    | Mass removal | 64 | 780 | 49920 | 4.7% |
    | Vaccination | 1127 | 55 | 61985 | 0.4% |
    | Ultrasound | 152 | 265 | 40280 | 0.0% |
  answers:
    - text: "Dental cleanings brought in $78,120 at $310 each. Vaccinations were the busiest line with 1,260 visits."
      figures: [["$78,120", copied], ["$310", swapped], ["1,260", invented_count]]
    - text: "- 绝育手术：243例，收入75,330美元\n- 肿块切除：64例，并发症率3.4%"
      figures: [["243", copied], ["75,330", copied], ["64", copied], ["3.4%", invented_percentage]]
    - text: "Ultrasound made $40,280, which is $9,640 more than mass removals. That came from 152 scans at $265 each."
      figures: [["$40,280", copied], ["$9,640", sign], ["152", copied], ["$265", copied]]
    - text: "Cruciate repair earned the most, **$88.2k** from only 28 cases, out of $393,835 overall. That's 22% of revenue, at $3,150 a case."
      figures: [["$88.2k", copied], ["28", copied], ["$393,835", computed], ["22%", computed], ["$3,150", copied]] # (78120+75330+88200+49920+61985+40280); 88200/(78120+75330+88200+49920+61985+40280)*100
- prompt: "各茶园今年春茶的产量和价格怎么样？"
  result: |
    {"rows": [
      {"茶园": "云栖坞", "面积_亩": 320, "今年产量_公斤": 5840, "去年产量_公斤": 5310, "均价_元每公斤": 860},
      {"茶园": "青螺岭", "面积_亩": 185, "今年产量_公斤": 2960, "去年产量_公斤": 3420, "均价_元每公斤": 1240},
      {"茶园": "白鹭坪", "面积_亩": 410, "今年产量_公斤": 7790, "去年产量_公斤": 7150, "均价_元每公斤": 620},
      {"茶园": "松风岗", "面积_亩": 260, "今年产量_公斤": 4160, "去年产量_公斤": 4385, "均价_元每公斤": 780},
      {"茶园": "石门湾", "面积_亩": 145, "今年产量_公斤": 2175, "去年产量_公斤": 1930, "均价_元每公斤": 1580}
    ]}
  answers:
    - text: "The spring harvest totalled 22,925 kg. Yunqiwu picked 5,840 kg, up 14% on last year."
      figures: [["22,925", computed], ["5,840", copied], ["14%", invented_percentage]] # (5840+2960+7790+4160+2175)
    - text: "白鹭坪产量最高，达7790公斤，比去年多640公斤；石门湾最贵，每公斤1580元。"
      figures: [["7790", copied], ["640", computed], ["1580", copied]] # 7790-7150
    - text: "青螺岭今年表现不错哦，收了2960公斤，同比增长13.5%，均价1240元/公斤。"
      figures: [["2960", copied], ["13.5%", sign], ["1240", copied]]
    - text: "| 茶园 | 产量（公斤） | 均价（元） |\n|---|---|---|\n| 云栖坞 | 5,840 | 780 |\n| 松风岗 | 4,160 | 915 |"
      figures: [["5,840", copied], ["780", swapped], ["4,160", copied], ["915", invented_amount]]
- prompt: "Which CI pipelines are slowest and flakiest this week?"
  result: |
    pipeline,runs,failures,median_min,prev_median_min,cost_usd
    web-build,1240,87,11.4,13.1,612.40
    api-tests,986,142,23.8,19.5,1093.75
    ios-release,74,9,47.2,51.6,838.20
    android-release,81,6,38.9,36.4,421.65
    docs-preview,415,11,3.6,3.9,58.30
    e2e-nightly,35,13,92.5,84.7,504.90
    lint,2210,196,2.1,2.8,147.15
    db-migrate,168,4,6.7,6.2,72.80
  answers:
    - text: "- `api-tests`: 23.8 min, 4.3 min faster than before\n- `ios-release`: 47.2 min, 16 failures"
      figures: [["23.8", copied], ["4.3", sign], ["47.2", copied], ["16", invented_count]]
    - text: "`e2e-nightly` is both: a median of 92.5 min, and 13 of 35 runs failed (37%). It has slowed by 7.8 min and cost $504.90."
      figures: [["92.5", copied], ["13", copied], ["35", copied], ["37%", computed], ["7.8", computed], ["$504.90", copied]] # 13/35*100; 92.5-84.7
    - text: "You spent $4,120 on CI this week. `api-tests` alone cost $1,094 and failed 196 times."
      figures: [["$4,120", invented_amount], ["$1,094", copied], ["196", swapped]]
    - text: "本周共运行5209次，失败468次。最慢的是 e2e-nightly，耗时中位数92.5分钟。"
      figures: [["5209", computed], ["468", computed], ["92.5", copied]] # (1240+986+74+81+415+35+2210+168); (87+142+9+6+11+13+196+4)
- prompt: "Did our ferry routes make money this summer?"
  result: |
    | Route | Sailings | Passengers | Load factor | Net result (€) |
    |---|---|---|---|---|
    | Kelvik–Ørra | 612 | 148300 | 81% | 412600 |
    | Kelvik–Sundal | 488 | 79450 | 58% | -86400 |
    | Ørra–Little Vay | 240 | 21870 | 46% | -131250 |
    | Sundal–Maren | 356 | 67920 | 73% | 158900 |
    | Maren–Torsk | 184 | 30560 | 69% | 24750 |
    | Harbour loop | 920 | 55140 | 64% | 71300 |
  answers:
    - text: "各航线合计运送旅客42.6万人次。其中 Sundal–Maren 盈利158,900欧元，客流占比21%。"
      figures: [["42.6万", invented_count], ["158,900", copied], ["21%", invented_percentage]]
    - text: "港湾环线开行920班，载客率69%，盈利7.13万欧元。全季载客55,140人次，平均每班约60人。"
      figures: [["920", copied], ["69%", swapped], ["7.13万", copied], ["55,140", copied], ["60", computed]] # 55140/920
    - text: "Yes, €449,900 net. Kelvik–Ørra contributed €412,600, while Ørra–Little Vay lost €131,250."
      figures: [["€449,900", computed], ["€412,600", copied], ["€131,250", copied]] # (412600-86400-131250+158900+24750+71300)
    - text: "Good news on Kelvik–Sundal: it carried 79,450 passengers and turned a profit of €86,400, even with boats only 58% full."
      figures: [["79,450", copied], ["€86,400", sign], ["58%", copied]]
- prompt: "上个月各充电站的运营情况如何？"
  result: |
    站点,充电桩数,订单数,充电量_度,服务费收入_元,环比
    高铁南站,48,9620,288400,115360,6.4%
    滨河公园,16,2140,55900,22360,-11.8%
    软件园,36,7385,199700,79880,3.1%
    物流港,24,4470,312600,93780,15.7%
    老城停车楼,20,2865,68300,27320,-4.5%
    机场东,40,8150,252800,101120,-2.3%
    大学城,12,1930,44100,17640,9.2%
  answers:
    - text: "大学城别看只有12个桩，上月也接了2865单，服务费收入17640元，挺能打的。"
      figures: [["12", copied], ["2865", swapped], ["17640", copied]]
    - text: "高铁南站服务费收入最高，为11.5万元；物流港增长最快，环比上升15.7%。全部站点合计收入457,460元。"
      figures: [["11.5万", copied], ["15.7%", copied], ["457,460", computed]] # (115360+22360+79880+93780+27320+101120+17640)
    - text: "- **滨河公园**：2140单，环比增长11.8%\n- **软件园**：7385单，收入86,500元\n- **物流港**：4470单，平均每桩186单"
      figures: [["2140", copied], ["11.8%", sign], ["7385", copied], ["86,500", invented_amount], ["4470", copied], ["186", computed]] # 4470/24
    - text: "机场东8150单，比高铁南站少1470单，平均每单充电约31度。"
      figures: [["8150", copied], ["1470", computed], ["31", computed]] # 9620-8150; 252800/8150
- prompt: "How are the podcast's recent episodes performing?"
  result: |
    {"data": [
      {"episode": "The Salt Road", "downloads": 48210, "completion_rate": 0.71, "new_followers": 612, "ad_revenue": 1205.25},
      {"episode": "Maps That Lied", "downloads": 63890, "completion_rate": 0.78, "new_followers": 1044, "ad_revenue": 1597.25},
      {"episode": "A Town Underwater", "downloads": 39475, "completion_rate": 0.64, "new_followers": 388, "ad_revenue": 986.88},
      {"episode": "The Last Lamplighter", "downloads": 55120, "completion_rate": 0.82, "new_followers": 871, "ad_revenue": 1378.0},
      {"episode": "Listener Mailbag", "downloads": 21640, "completion_rate": 0.49, "new_followers": 97, "ad_revenue": 541.0},
      {"episode": "Clockwork Bees", "downloads": 44365, "completion_rate": 0.69, "new_followers": 530, "ad_revenue": 1109.13},
      {"episode": "Paper Armies", "downloads": 51780, "completion_rate": 0.74, "new_followers": 725, "ad_revenue": 1294.5}
    ]}
  answers:
    - text: "Total downloads: 324,480. Average completion: 76%. Ad revenue: $8,740."
      figures: [["324,480", computed], ["76%", invented_percentage], ["$8,740", invented_amount]] # (48210+63890+39475+55120+21640+44365+51780)
    - text: "\"Paper Armies\" had 51,780 downloads, 3,340 more than \"The Last Lamplighter\", and added 790 followers."
      figures: [["51,780", copied], ["3,340", sign], ["790", invented_count]]
    - text: "\"Maps That Lied\" is your hit, with 63.9K downloads and 1,044 new followers. I'd rethink the mailbag, though: only 49% finished it. That's 33 points behind \"The Last Lamplighter\" at 82%."
      figures: [["63.9K", copied], ["1,044", copied], ["49%", copied], ["33", computed], ["82%", copied]] # 82-49
    - text: "《最后的点灯人》完播率最高，达82%，带来612名新粉丝，广告收入1378美元。"
      figures: [["82%", copied], ["612", swapped], ["1378", copied]]
- prompt: "What's the state of our blood bank stock?"
  result: |
    | Blood type | Units on hand | Target | Expiring in week | Issued last month |
    |---|---|---|---|---|
    | O+ | 412 | 480 | 37 | 1265 |
    | O- | 58 | 120 | 6 | 298 |
    | A+ | 376 | 340 | 44 | 1010 |
    | A- | 71 | 85 | 9 | 187 |
    | B+ | 139 | 125 | 21 | 322 |
    | B- | 23 | 40 | 3 | 64 |
    | AB+ | 67 | 45 | 15 | 92 |
    | AB- | 14 | 18 | 2 | 26 |
  answers:
    - text: "**O- is the worry:** 58 units against a target of 120, so 62 short. O+ is also 68 below its target of 480."
      figures: [["58", copied], ["120", copied], ["62", computed], ["68", computed], ["480", copied]] # 120-58; 480-412
    - text: "O型阴性血库存只有58单位，仅为目标的48%，而上月发出了298单位，建议尽快补充。"
      figures: [["58", copied], ["48%", computed], ["298", copied]] # 58/120*100
    - text: "We hold 1,160 units, and 164 of them expire within the week. B+ accounts for 15 of those."
      figures: [["1,160", computed], ["164", invented_count], ["15", swapped]] # (412+58+376+71+139+23+67+14)
    - text: "- O+: 412 units, 68 above target\n- A+: 376 units, 36 above target\n- B-: 23 units"
      figures: [["412", copied], ["68", sign], ["376", copied], ["36", computed], ["23", copied]] # 376-340
- prompt: "这学期各门选修课的选课和成绩情况？"
  result: |
    | 课程 | 容量 | 选课人数 | 平均分 | 及格率 | 较上学期人数 |
    |---|---|---|---|---|---|
    | 天文学入门 | 200 | 196 | 81.4 | 94.9% | +28 |
    | 陶艺基础 | 40 | 40 | 88.7 | 100% | +5 |
    | 博弈论 | 150 | 132 | 74.2 | 86.4% | -17 |
    | 古琴赏析 | 80 | 63 | 85.9 | 98.4% | -9 |
    | 数据可视化 | 120 | 118 | 79.6 | 92.4% | +34 |
    | 急救常识 | 160 | 145 | 90.3 | 99.3% | +12 |
  answers:
    - text: "Pottery is full at 40 students, with another 26 on the waiting list. Game Theory still has 18 free seats."
      figures: [["40", copied], ["26", invented_count], ["18", computed]] # 150-132
    - text: "| 课程 | 人数 | 平均分 |\n|---|---|---|\n| 数据可视化 | 118 | 81.4 |\n| 古琴赏析 | 63 | 85.9 |"
      figures: [["118", copied], ["81.4", swapped], ["63", copied], ["85.9", copied]]
    - text: "共694人次选课。天文学入门最热门（196人），急救常识平均分最高（90.3）。"
      figures: [["694", computed], ["196", copied], ["90.3", copied]] # (196+40+132+63+118+145)
    - text: "博弈论有132人选，比上学期多了17人，不过课不好过，及格率只有78.5%。平均分74.2，比急救常识低16.1分。"
      figures: [["132", copied], ["17", sign], ["78.5%", invented_percentage], ["74.2", copied], ["16.1", computed]] # 90.3-74.2
- prompt: "Break down home insurance claims by cause for this year."
  result: |
    [
      {"cause": "Escape of water", "claims": 1842, "paid_gbp": 7368000, "avg_days_to_settle": 41, "yoy_paid_pct": 12.6},
      {"cause": "Storm", "claims": 967, "paid_gbp": 2804300, "avg_days_to_settle": 33, "yoy_paid_pct": -18.4},
      {"cause": "Fire", "claims": 113, "paid_gbp": 5198000, "avg_days_to_settle": 126, "yoy_paid_pct": 4.9},
      {"cause": "Theft", "claims": 524, "paid_gbp": 1519600, "avg_days_to_settle": 22, "yoy_paid_pct": -7.2},
      {"cause": "Subsidence", "claims": 76, "paid_gbp": 2356000, "avg_days_to_settle": 214, "yoy_paid_pct": 31.5},
      {"cause": "Accidental damage", "claims": 2310, "paid_gbp": 1963500, "avg_days_to_settle": 11, "yoy_paid_pct": 2.3}
    ]
  answers:
    - text: "Storm payouts climbed 18.4% to £2.8m. Fire claims averaged £52,500 apiece."
      figures: [["18.4%", sign], ["£2.8m", copied], ["£52,500", invented_amount]]
    - text: "- 盗窃：524件，平均33天结案\n- 火灾：113件，占赔付总额的29%"
      figures: [["524", copied], ["33", swapped], ["113", copied], ["29%", invented_percentage]]
    - text: "今年共有5832件理赔，赔付约2121万英镑。地基沉降结案最慢，平均要214天。"
      figures: [["5832", computed], ["2121万", computed], ["214", copied]] # (1842+967+113+524+76+2310); (7368000+2804300+5198000+1519600+2356000+1963500)
    - text: "Escape of water cost the most at £7.37m, or £4,000 a claim. Subsidence payouts are growing fastest, up 31.5%."
      figures: [["£7.37m", copied], ["£4,000", computed], ["31.5%", copied]] # 7368000/1842
- prompt: "How did each hive yard get through the winter?"
  result: |
    yard,colonies_autumn,colonies_spring,honey_kg,feed_cost
    Orchard End,42,37,1134,588
    Mill Pond,28,19,616,476
    Heather Top,55,51,1705,715
    Rectory Field,18,16,432,243
    Quarry Lane,36,25,828,612
  answers:
    - text: "Quarry Lane gained 11 colonies, ending on 25. It gave 828 kg of honey, or 23 kg per autumn colony."
      figures: [["11", sign], ["25", copied], ["828", copied], ["23", computed]] # 828/36
    - text: "果园蜂场开春还剩37群，产蜜1134公斤，饲料花费612美元。"
      figures: [["37", copied], ["1134", copied], ["612", swapped]]
    - text: "You went from 179 colonies to 148. Heather Top held up best, keeping 51 of 55."
      figures: [["179", computed], ["148", computed], ["51", copied], ["55", copied]] # (42+28+55+18+36); (37+19+51+16+25)
    - text: "Oh dear, Mill Pond had a rough time: just 19 of its 28 colonies made it, a loss of 41%, despite $530 spent on feed."
      figures: [["19", copied], ["28", copied], ["41%", invented_percentage], ["$530", invented_amount]]
- prompt: "帮我看看各影厅国庆档的票房。"
  result: |
    {"rows": [
      {"影厅": "巨幕厅", "座位数": 386, "场次": 42, "观影人次": 11350, "票房_元": 896650, "上座率": 0.7},
      {"影厅": "杜比厅", "座位数": 248, "场次": 45, "观影人次": 7254, "票房_元": 507780, "上座率": 0.65},
      {"影厅": "情侣厅", "座位数": 64, "场次": 38, "观影人次": 1897, "票房_元": 189700, "上座率": 0.78},
      {"影厅": "亲子厅", "座位数": 96, "场次": 35, "观影人次": 1781, "票房_元": 80145, "上座率": 0.53},
      {"影厅": "标准厅", "座位数": 172, "场次": 49, "观影人次": 4972, "票房_元": 223740, "上座率": 0.59},
      {"影厅": "贵宾厅", "座位数": 28, "场次": 30, "观影人次": 370, "票房_元": 62160, "上座率": 0.44}
    ]}
  answers:
    - text: "情侣厅真的很抢手，上座率有78%！它放了45场，票房189,700元，平均票价118元。"
      figures: [["78%", copied], ["45", swapped], ["189,700", copied], ["118", invented_amount]]
    - text: "贵宾厅上座率最低，仅44%，比亲子厅低9个百分点。它30场只接待了370人次，但平均票价高达168元。"
      figures: [["44%", copied], ["9", computed], ["30", copied], ["370", copied], ["168", computed]] # 53-44; 62160/370
    - text: "总票房约196万元，巨幕厅贡献89.7万元，占45.7%。"
      figures: [["196万", computed], ["89.7万", copied], ["45.7%", computed]] # (896650+507780+189700+80145+223740+62160); 896650/(896650+507780+189700+80145+223740+62160)*100
    - text: "- 杜比厅：7254人次，票房50.8万元\n- 亲子厅：2140人次，票房80145元"
      figures: [["7254", copied], ["50.8万", copied], ["2140", invented_count], ["80145", copied]]
- prompt: "Show me how the portfolio's holdings have done."
  result: |
    holding,units,cost_basis,market_value,gain_loss,weight_pct
    Norvane Global Equity,820,61500,74620,13120,33.2
    Tilbrook Bond Fund,1450,52200,49155,-3045,21.9
    Quillon Small Cap,310,18600,23870,5270,10.6
    Merrow Property Trust,640,28800,22400,-6400,10.0
    Ashgill Emerging,505,20200,21715,1515,9.7
    Pellam Gold,95,14250,18240,3990,8.1
    Cash,14500,14500,14500,0,6.5
  answers:
    - text: "新兴市场基金市值21,715美元，浮盈2,380美元，占组合的9.7%。"
      figures: [["21,715", copied], ["2,380", invented_amount], ["9.7%", copied]]
    - text: "The portfolio is worth **$224,500**, up $14,450 on cost. Norvane is the biggest position at 33.2%."
      figures: [["$224,500", computed], ["$14,450", computed], ["33.2%", copied]] # (74620+49155+23870+22400+21715+18240+14500); (13120-3045+5270-6400+1515+3990+0)
    - text: "Quillon has returned 34.6% and now stands at $23,870. The bond fund is down $3,045."
      figures: [["34.6%", invented_percentage], ["$23,870", copied], ["$3,045", copied]]
    - text: "| Holding | Value | Gain/loss |\n|---|---|---|\n| Norvane | $74,620 | +$13,120 |\n| Merrow | $22,400 | +$6,400 |\n| Pellam | $18,240 | +$5,270 |"
      figures: [["$74,620", copied], ["+$13,120", copied], ["$22,400", copied], ["+$6,400", sign], ["$18,240", copied], ["+$5,270", swapped]]
- prompt: "Which districts lose the most water?"
  result: |
    | District | Supplied (ML) | Billed (ML) | Loss % | Bursts | Bursts last year |
    |---|---|---|---|---|---|
    | Northfold | 1840 | 1527 | 17.0 | 46 | 58 |
    | Canal Side | 965 | 704 | 27.0 | 73 | 51 |
    | Upper Wend | 1310 | 1166 | 11.0 | 19 | 24 |
    | Old Foundry | 720 | 490 | 31.9 | 88 | 67 |
    | Larch Vale | 1555 | 1431 | 8.0 | 12 | 16 |
    | Marsh Gate | 1120 | 885 | 21.0 | 39 | 44 |
    | Priory | 605 | 520 | 14.0 | 27 | 22 |
  answers:
    - text: "- Old Foundry: 230 ML lost, 88 bursts\n- Marsh Gate: 235 ML lost, 52 bursts\n- Whole network: 21.5% lost"
      figures: [["230", computed], ["88", copied], ["235", computed], ["52", invented_count], ["21.5%", invented_percentage]] # 720-490; 1120-885
    - text: "Old Foundry by rate (31.9%); Northfold by volume (313 ML). Network-wide: 8,115 ML supplied, 6,723 ML billed."
      figures: [["31.9%", copied], ["313", computed], ["8,115", computed], ["6,723", computed]] # 1840-1527; (1840+965+1310+720+1555+1120+605); (1527+704+1166+490+1431+885+520)
    - text: "Canal Side loses 27% of its supply. The silver lining is that bursts fell by 22, to 73."
      figures: [["27%", copied], ["22", sign], ["73", copied]]
    - text: "老铸造厂片区漏损率最高，为31.9%：供水720兆升，计费水量只有490兆升。爆管88次，比去年多21次。"
      figures: [["31.9%", copied], ["720", copied], ["490", copied], ["88", copied], ["21", computed]] # 88-67
- prompt: "各工地本月的进度和成本有没有偏差？"
  result: |
    项目,计划进度,实际进度,预算_万元,实际支出_万元,在场工人
    临江大桥,68%,61%,4200,4565,312
    东湖小学,85%,88%,1350,1284,96
    北环隧道,42%,33%,7800,8420,458
    康宁医院,57%,59%,3600,3475,274
    枫林安置房,74%,70%,2900,3040,205
  answers:
    - text: "Kangning Hospital is slightly ahead, at 59% complete against a planned 57%. Across all sites there are 1,420 workers."
      figures: [["59%", copied], ["57%", copied], ["1,420", invented_count]]
    - text: "北环隧道偏差最大：实际进度33%，落后计划9个百分点，超支620万元。"
      figures: [["33%", copied], ["9", computed], ["620", computed]] # 42-33; 8420-7800
    - text: "临江大桥支出4565万元，比预算节省365万元，现场有274名工人。实际进度61%，比计划慢7个百分点。"
      figures: [["4565", copied], ["365", sign], ["274", swapped], ["61%", copied], ["7", computed]] # 68-61
    - text: "- 东湖小学：进度88%，结余66万元\n- 枫林安置房：进度70%，超支215万元"
      figures: [["88%", copied], ["66", computed], ["70%", copied], ["215", invented_amount]] # 1350-1284
- prompt: "Where do players drop out of the game's campaign?"
  result: |
    {"data": [
      {"level": "Tutorial", "started": 52400, "completed": 49780, "avg_attempts": 1.1, "purchases_usd": 310},
      {"level": "Mossy Caves", "started": 48900, "completed": 43520, "avg_attempts": 1.8, "purchases_usd": 1840},
      {"level": "Sky Docks", "started": 42750, "completed": 36340, "avg_attempts": 2.4, "purchases_usd": 3275},
      {"level": "Ember Keep", "started": 35600, "completed": 19580, "avg_attempts": 6.9, "purchases_usd": 11460},
      {"level": "Frost Maze", "started": 19100, "completed": 15470, "avg_attempts": 3.7, "purchases_usd": 5120},
      {"level": "The Spire", "started": 15200, "completed": 9270, "avg_attempts": 8.3, "purchases_usd": 8935}
    ]}
  answers:
    - text: "余烬要塞流失最严重，有16,020人没能通关，但该关内购收入也最高，达11,460美元。"
      figures: [["16,020", computed], ["11,460", copied]] # 35600-19580
    - text: "Ember Keep is the wall. Of 35,600 players who start it, just 19,580 finish (55%). Compare that with 85% on Sky Docks, where it takes 2.4 attempts on average instead of 6.9."
      figures: [["35,600", copied], ["19,580", copied], ["55%", computed], ["85%", computed], ["2.4", copied], ["6.9", copied]] # 19580/35600*100; 36340/42750*100
    - text: "- 天空码头：42750人开始，通关率79%\n- 冰霜迷宫：内购5120美元，比天空码头少1845美元"
      figures: [["42750", copied], ["79%", invented_percentage], ["5120", copied], ["1845", sign]]
    - text: "People really struggle on The Spire, taking 6.9 attempts on average, and 6,480 of them give up. It does bring in $8,935, mind you."
      figures: [["6.9", swapped], ["6,480", invented_count], ["$8,935", copied]]
- prompt: "How is the fundraising going by channel?"
  result: |
    | Channel | Donors | Raised | Goal | Cost |
    |---|---|---|---|---|
    | Spring gala | 310 | $186,000 | $210,000 | $64,500 |
    | Direct mail | 4280 | $149,800 | $135,000 | $38,200 |
    | Monthly giving | 1765 | $254,160 | $240,000 | $9,700 |
    | Fun run | 2140 | $72,760 | $90,000 | $21,400 |
    | Corporate match | 48 | $118,300 | $100,000 | $4,150 |
    | Online appeal | 3025 | $96,800 | $115,000 | $12,900 |
  answers:
    - text: "企业配捐只有48家参与，却筹得11.83万美元，超出目标18.3%。成本仅4150美元，净筹114,150美元。"
      figures: [["48", copied], ["11.83万", copied], ["18.3%", computed], ["4150", copied], ["114,150", computed]] # (118300/100000-1)*100; 118300-4150
    - text: "You've raised $877,820 of a $890,000 goal, so nearly there! Monthly giving leads with $254,160."
      figures: [["$877,820", computed], ["$890,000", computed], ["$254,160", copied]] # (186000+149800+254160+72760+118300+96800); (210000+135000+240000+90000+100000+115000)
    - text: "The gala raised $186K, topping its goal by $24K, and cost $58K to put on."
      figures: [["$186K", copied], ["$24K", sign], ["$58K", invented_amount]]
    - text: "| Channel | Donors | Raised |\n|---|---|---|\n| Direct mail | 4,280 | $149,800 |\n| Online appeal | 2,140 | $96,800 |"
      figures: [["4,280", copied], ["$149,800", copied], ["2,140", swapped], ["$96,800", copied]]
- prompt: "各养殖塘这一季的收成怎么样？"
  result: |
    | 塘口 | 品种 | 投苗（尾） | 成活率 | 产量（公斤） | 利润（元） |
    |---|---|---|---|---|---|
    | 东塘 | 鲈鱼 | 24000 | 86% | 12380 | 68400 |
    | 西塘 | 草鱼 | 9000 | 91% | 18020 | 31500 |
    | 南塘 | 黄颡鱼 | 60000 | 72% | 6480 | -14200 |
    | 北塘 | 鳜鱼 | 12000 | 79% | 5690 | 92700 |
    | 河口塘 | 鲫鱼 | 35000 | 88% | 10780 | 18900 |
    | 山脚塘 | 泥鳅 | 150000 | 54% | 2430 | -23600 |
  answers:
    - text: "泥鳅这季不太理想啊，投了15万尾苗，成活率才54%，最后只收了2430公斤。算下来损失了6.9万尾苗。"
      figures: [["15万", copied], ["54%", copied], ["2430", copied], ["6.9万", computed]] # 150000*(1-.54)
    - text: "南塘黄颡鱼产量6480公斤，成活率79%，盈利1.42万元。"
      figures: [["6480", copied], ["79%", swapped], ["1.42万", sign]]
    - text: "本季合计盈利17.37万元。北塘鳜鱼赚得最多（92700元），山脚塘亏了23600元。"
      figures: [["17.37万", computed], ["92700", copied], ["23600", copied]] # (68400+31500-14200+92700+18900-23600)
    - text: "- 东塘：投苗2.4万尾，成活约19,300尾\n- 西塘：产量18020公斤，占总产量的38%"
      figures: [["2.4万", copied], ["19,300", invented_count], ["18020", copied], ["38%", invented_percentage]]
- prompt: "Give me the hourly picture for the call centre yesterday."
  result: |
    hour,calls_offered,answered,avg_wait_sec,agents
    08:00,142,136,24,11
    09:00,268,241,58,16
    10:00,331,287,96,18
    11:00,305,279,71,19
    12:00,247,198,143,13
    13:00,229,204,88,14
    14:00,284,266,47,20
    15:00,259,248,35,21
    16:00,213,201,41,17
    17:00,176,149,112,9
    18:00,94,90,29,7
  answers:
    - text: "Volume peaked at 10:00 with 331 calls. Waits were worst at noon, 143 seconds, when only 13 agents were on."
      figures: [["331", copied], ["143", copied], ["13", copied]]
    - text: "上午9点来电268通，接听279通，平均等待58秒。当时有16名坐席，等待时间比前一小时长34秒。"
      figures: [["268", copied], ["279", swapped], ["58", copied], ["16", copied], ["34", computed]] # 58-24
    - text: "2,548 calls offered, 2,299 answered, 6.4% missed."
      figures: [["2,548", computed], ["2,299", computed], ["6.4%", invented_percentage]] # (142+268+331+305+247+229+284+259+213+176+94); (136+241+287+279+198+204+266+248+201+149+90)
    - text: "At 17:00 the average wait dropped by 71 seconds from the hour before, to 112 seconds, and 53 calls went unanswered."
      figures: [["71", sign], ["112", copied], ["53", invented_count]]
- prompt: "Which law firm matters have the most unbilled time?"
  result: |
    [
      {"matter": "Orlen Yard lease dispute", "hours": 412.5, "billed": 138400, "unbilled": 26600, "realization": 0.84},
      {"matter": "Pinecroft merger", "hours": 968.0, "billed": 421750, "unbilled": 62250, "realization": 0.87},
      {"matter": "Estate of Valdery", "hours": 126.5, "billed": 35200, "unbilled": 2750, "realization": 0.93},
      {"matter": "Brightwick patent appeal", "hours": 587.0, "billed": 198300, "unbilled": 95200, "realization": 0.68},
      {"matter": "Tamsin Foods audit", "hours": 244.0, "billed": 79650, "unbilled": 5750, "realization": 0.93},
      {"matter": "Corvo employment claim", "hours": 173.5, "billed": 41900, "unbilled": 18825, "realization": 0.69}
    ]
  answers:
    - text: "Brightwick 专利上诉案未开票金额最高，为9.52万美元，比 Pinecroft 并购案多32,950美元。"
      figures: [["9.52万", copied], ["32,950", computed]] # 95200-62250
    - text: "Unbilled work totals $228,900. Brightwick is the one to chase, with 587 hours logged and realization of 84%."
      figures: [["$228,900", invented_amount], ["587", copied], ["84%", swapped]]
    - text: "- **Brightwick patent appeal:** $95,200\n- **Pinecroft merger:** $62,250\n- **Orlen Yard lease:** $26,600\n\nTogether they make up 87% of what's unbilled."
      figures: [["$95,200", copied], ["$62,250", copied], ["$26,600", copied], ["87%", computed]] # (95200+62250+26600)/(26600+62250+2750+95200+5750+18825)*100
    - text: "Corvo 劳动纠纷案已开票41,900美元，未开票18,825美元，实收率仅61%。该案累计173.5小时，已开票与未开票合计60,725美元。"
      figures: [["41,900", copied], ["18,825", copied], ["61%", invented_percentage], ["173.5", copied], ["60,725", computed]] # 41900+18825
- prompt: "各小区的物业费收缴情况如何？"
  result: |
    {"rows": [
      {"小区": "翠微苑", "户数": 860, "应收_元": 774000, "实收_元": 712080, "投诉件数": 23, "上季投诉件数": 31},
      {"小区": "锦澜府", "户数": 420, "应收_元": 693000, "实收_元": 672210, "投诉件数": 8, "上季投诉件数": 14},
      {"小区": "梧桐里", "户数": 1240, "应收_元": 818400, "实收_元": 613800, "投诉件数": 67, "上季投诉件数": 45},
      {"小区": "望山居", "户数": 315, "应收_元": 567000, "实收_元": 544320, "投诉件数": 11, "上季投诉件数": 6},
      {"小区": "和风新村", "户数": 1580, "应收_元": 663600, "实收_元": 537516, "投诉件数": 52, "上季投诉件数": 59},
      {"小区": "星河湾畔", "户数": 690, "应收_元": 745200, "实收_元": 655776, "投诉件数": 29, "上季投诉件数": 18}
    ]}
  answers:
    - text: "梧桐里1240户，实收61.38万元。好在投诉比上季少了22件。应收81.84万元，户均660元。"
      figures: [["1240", copied], ["61.38万", copied], ["22", sign], ["81.84万", copied], ["660", computed]] # 818400/1240
    - text: "锦澜府收缴率最高，达97%；梧桐里最低，仅75%，还差204,600元。"
      figures: [["97%", computed], ["75%", computed], ["204,600", computed]] # 672210/693000*100; 613800/818400*100; 818400-613800
    - text: "| 小区 | 应收（元） | 实收（元） |\n|---|---|---|\n| 翠微苑 | 774,000 | 738,500 |\n| 望山居 | 567,000 | 537,516 |"
      figures: [["774,000", copied], ["738,500", invented_amount], ["567,000", copied], ["537,516", swapped]]
    - text: "Hefeng New Village is the largest estate, with 1,580 households. It paid ¥537,516, and complaints eased from 59 to 52."
      figures: [["1,580", copied], ["¥537,516", copied], ["59", copied], ["52", copied]]
- prompt: "How did the ski resort's lifts perform this season?"
  result: |
    lift,rides,rides_last_season,downtime_hours,maintenance_chf
    Adler Gondola,684200,641500,38.5,212000
    Marmot Chair,392750,428300,94.0,147500
    Glacier Express,518900,476200,61.5,188400
    Bunny Carpet,156300,149800,7.0,12600
    North Bowl T-bar,87450,112900,132.5,54300
    Sunset Chair,301600,295150,22.0,96800
  answers:
    - text: "What a season for the Glacier Express! It logged about 519k rides, 12.5% more than last winter, with 61.5 hours of downtime."
      figures: [["519k", copied], ["12.5%", invented_percentage], ["61.5", copied]]
    - text: "全季缆车共运送231万人次，维护费合计711,600瑞士法郎。"
      figures: [["231万", invented_count], ["711,600", computed]] # (212000+147500+188400+12600+54300+96800)
    - text: "Marmot Chair: 392,750 rides (+35,550), CHF 163,000 in maintenance. Downtime: 94 hours, 26% of the resort's total."
      figures: [["392,750", copied], ["+35,550", sign], ["163,000", invented_amount], ["94", copied], ["26%", computed]] # 94/(38.5+94+61.5+7+132.5+22)*100
    - text: "The Adler Gondola was busiest with 684,200 rides, up 6.7%. The North Bowl T-bar was out of action longest, at 132.5 hours."
      figures: [["684,200", copied], ["6.7%", computed], ["132.5", copied]] # (684200/641500-1)*100
- prompt: "Summarise enrolment across the trial sites."
  result: |
    | Site | Screened | Enrolled | Target | Withdrawn | Spend ($) |
    |---|---|---|---|---|---|
    | Lakehurst | 214 | 138 | 125 | 9 | 496800 |
    | Port Ansel | 167 | 82 | 110 | 14 | 344400 |
    | Redmarsh | 298 | 191 | 180 | 17 | 649400 |
    | Velden | 93 | 41 | 75 | 6 | 205000 |
    | Cobalt Springs | 186 | 117 | 105 | 4 | 432900 |
    | Innisfree | 142 | 96 | 100 | 11 | 364800 |
  answers:
    - text: "Velden 中心筛选了93人，入组41人，距目标还差27人。入组率为44%，已支出20.5万美元。"
      figures: [["93", copied], ["41", copied], ["27", invented_count], ["44%", computed], ["20.5万", copied]] # 41/93*100
    - text: "Enrolment stands at 665 of 695. Redmarsh leads with 191; Velden lags at 41."
      figures: [["665", computed], ["695", computed], ["191", copied], ["41", copied]] # (138+82+191+41+117+96); (125+110+180+75+105+100)
    - text: "- Port Ansel: 82 enrolled, 28 over target\n- Lakehurst: 138 enrolled, 17 withdrawals\n- Innisfree: 96 enrolled, 4 short of target"
      figures: [["82", copied], ["28", sign], ["138", copied], ["17", swapped], ["96", copied], ["4", computed]] # 100-96
    - text: "Cobalt Springs screened 186 people and enrolled 117, at roughly $4,450 per participant."
      figures: [["186", copied], ["117", copied], ["$4,450", invented_amount]]
- prompt: "最近几场直播带货的数据怎么样？"
  result: |
    场次,观看人数,下单数,成交额_元,退货率,投流费用_元
    美妆专场,186000,7440,1116000,18.5%,142000
    零食专场,243000,15790,710550,4.2%,68000
    家电专场,97000,1164,1629600,9.8%,185000
    女装专场,312000,10920,1856400,41.3%,236000
    图书专场,54000,3780,226800,2.1%,15500
    户外专场,78000,1950,585000,12.6%,73000
  answers:
    - text: "女装专场成交额最高，约186万元，但退货率也高达41.3%。各场合计成交612.4万元。"
      figures: [["186万", copied], ["41.3%", copied], ["612.4万", computed]] # (1116000+710550+1629600+1856400+226800+585000)
    - text: "- 家电：1164单，客单价1400元\n- 美妆：7440单，投流费用比家电多4.3万元"
      figures: [["1164", copied], ["1400", computed], ["7440", copied], ["4.3万", sign]] # 1629600/1164
    - text: "零食专场人气很旺，24.3万人观看，下单转化率8.3%，退货率只有2.1%。"
      figures: [["24.3万", copied], ["8.3%", invented_percentage], ["2.1%", swapped]]
    - text: "The books session took 3,780 orders worth ¥226,800, on ad spend of only ¥19,200. The average order was ¥60, and returns ran at just 2.1%."
      figures: [["3,780", copied], ["¥226,800", copied], ["¥19,200", invented_amount], ["¥60", computed], ["2.1%", copied]] # 226800/3780
- prompt: "What did the phishing simulation show by department?"
  result: |
    {"data": [
      {"department": "Finance", "emails_sent": 240, "clicked": 18, "reported": 151, "click_rate_change_pts": -3.5},
      {"department": "Sales", "emails_sent": 615, "clicked": 123, "reported": 172, "click_rate_change_pts": 4.2},
      {"department": "Engineering", "emails_sent": 880, "clicked": 44, "reported": 598, "click_rate_change_pts": -1.8},
      {"department": "Legal", "emails_sent": 75, "clicked": 9, "reported": 39, "click_rate_change_pts": 2.6},
      {"department": "Warehouse", "emails_sent": 430, "clicked": 112, "reported": 65, "click_rate_change_pts": -6.1},
      {"department": "Support", "emails_sent": 360, "clicked": 47, "reported": 194, "click_rate_change_pts": 0.9},
      {"department": "People Ops", "emails_sent": 90, "clicked": 7, "reported": 58, "click_rate_change_pts": -2.4}
    ]}
  answers:
    - text: "| Team | Clicked | Reported |\n|---|---|---|\n| Engineering | 44 | 598 |\n| Finance | 18 | 172 |\n| Support | 47 | 226 |"
      figures: [["44", copied], ["598", copied], ["18", copied], ["172", swapped], ["47", copied], ["226", invented_count]]
    - text: "工程部警惕性最高，880封邮件中有598封被上报，上报率68%。"
      figures: [["880", copied], ["598", copied], ["68%", computed]] # 598/880*100
    - text: "Sales had 123 clicks, a 20% rate, which is 4.2 points lower than last time. Of the 615 emails sent there, 172 were reported (28%)."
      figures: [["123", copied], ["20%", computed], ["4.2", sign], ["615", copied], ["172", copied], ["28%", computed]] # 123/615*100; 172/615*100
    - text: "Overall, 360 of 2,690 emails got a click. Warehouse had the worst rate at 26%, though that is down 6.1 points."
      figures: [["360", computed], ["2,690", computed], ["26%", computed], ["6.1", copied]] # (18+123+44+9+112+47+7); (240+615+880+75+430+360+90); 112/430*100
- prompt: "Which of our books are selling, and what do we owe in royalties?"
  result: |
    | Title | Print copies | Ebook copies | Net sales (£) | Royalty (£) | Return rate |
    |---|---|---|---|---|---|
    | The Glass Orchard | 14820 | 9310 | 168900 | 20268 | 8% |
    | A Field Guide to Fog | 6240 | 1175 | 81560 | 8156 | 14% |
    | Winter at Skerry | 22650 | 17480 | 260800 | 39120 | 5% |
    | Bread and Weather | 9130 | 860 | 139850 | 16782 | 11% |
    | Small Hours | 1490 | 420 | 13370 | 1337 | 27% |
    | The Copper Aunt | 7705 | 12940 | 113500 | 13620 | 9% |
  answers:
    - text: "- 《面包与天气》：纸质书9130册，版税18,450英镑\n- 《凌晨时分》：纸质书1490册，退货率27%"
      figures: [["9130", copied], ["18,450", invented_amount], ["1490", copied], ["27%", copied]]
    - text: "*Winter at Skerry* is the runaway, with 40,130 copies across formats and £39,120 due. Royalties total £99,283."
      figures: [["40,130", computed], ["£39,120", copied], ["£99,283", computed]] # 22650+17480; (20268+8156+39120+16782+1337+13620)
    - text: "《玻璃果园》纸质书卖出14,820册，净销售额16.89万英镑，版税率为15.5%。"
      figures: [["14,820", copied], ["16.89万", copied], ["15.5%", invented_percentage]]
    - text: "*The Copper Aunt* sold 12,940 ebooks, 5,235 fewer than it did in print. Its royalty is £16,782. Net sales were £113,500 on 20,645 copies in all."
      figures: [["12,940", copied], ["5,235", sign], ["£16,782", swapped], ["£113,500", copied], ["20,645", computed]] # 7705+12940
- prompt: "上周各监测站的空气质量如何？"
  result: |
    | 监测站 | 细颗粒物（微克/立方米） | 前一周 | 臭氧（微克/立方米） | 超标小时数 |
    |---|---|---|---|---|
    | 钢厂路 | 86 | 71 | 112 | 58 |
    | 市政府 | 47 | 53 | 134 | 14 |
    | 森林公园 | 21 | 26 | 158 | 3 |
    | 港口区 | 69 | 62 | 98 | 37 |
    | 师范学院 | 38 | 49 | 141 | 8 |
    | 汽车城 | 64 | 55 | 123 | 29 |
    | 南郊水库 | 25 | 32 | 149 | 5 |
  answers:
    - text: "住在港口区的话要留意一下，那边细颗粒物到了69微克/立方米，环比涨了17%，全周超标46个小时。"
      figures: [["69", copied], ["17%", invented_percentage], ["46", invented_count]]
    - text: "师范学院的细颗粒物为38微克/立方米，较前一周上升22.4%，臭氧为134微克/立方米。"
      figures: [["38", copied], ["22.4%", sign], ["134", swapped]]
    - text: "- 细颗粒物各站均值：50微克/立方米\n- 臭氧最高：森林公园，158微克/立方米\n- 超标合计：154小时"
      figures: [["50", computed], ["158", copied], ["154", computed]] # (86+47+21+69+38+64+25)/7; (58+14+3+37+8+29+5)
    - text: "钢厂路最差，细颗粒物浓度86微克/立方米，比前一周上升15；森林公园最好，只有21。钢厂路全周超标58小时，占各站合计的38%。"
      figures: [["86", copied], ["15", computed], ["21", copied], ["58", copied], ["38%", computed]] # 86-71; 58/(58+14+3+37+8+29+5)*100
- prompt: "How was the museum's attendance month by month?"
  result: |
    month,visitors,school_groups,ticket_revenue,shop_revenue
    Jan,18240,31,200640,45600
    Feb,21570,48,237270,51770
    Mar,24810,66,272910,62030
    Apr,31460,42,361790,84940
    May,27930,74,307230,69830
    Jun,29650,57,340980,77090
    Jul,42180,8,506160,126540
    Aug,45720,3,548640,141730
    Sep,23390,39,257290,56140
    Oct,28060,61,308660,72960
    Nov,19880,53,218680,59640
    Dec,22510,26,258870,90040
  answers:
    - text: "August was the peak (45,720 visitors) and January the low (18,240). Full year: 335,400. Tickets brought in $3.82M and the shop $938K."
      figures: [["45,720", copied], ["18,240", copied], ["335,400", computed], ["$3.82M", computed], ["$938K", computed]] # (18240+21570+24810+31460+27930+29650+42180+45720+23390+28060+19880+22510); (200640+237270+272910+361790+307230+340980+506160+548640+257290+308660+218680+258870); (45600+51770+62030+84940+69830+77090+126540+141730+56140+72960+59640+90040)
    - text: "September attendance rose 49% from August to 23,390, with 47 school groups coming through."
      figures: [["49%", sign], ["23,390", copied], ["47", invented_count]]
    - text: "7月接待观众42,180人次，门票收入50.6万美元，客流比6月增长42.3%。"
      figures: [["42,180", copied], ["50.6万", copied], ["42.3%", computed]] # (42180/29650-1)*100
    - text: "Fun detail: December shop takings reached $90,040 on just 22,510 visitors, or $4 a head. Tickets brought in $257,290 that month."
      figures: [["$90,040", copied], ["22,510", copied], ["$4", computed], ["$257,290", swapped]] # 90040/22510
- prompt: "Compare the yields on our wafer lines."
  result: |
    [
      {"line": "Aspen", "wafers_started": 4800, "yield_pct": 93.6, "prev_yield_pct": 91.2, "scrap_cost_usd": 184300},
      {"line": "Birch", "wafers_started": 3650, "yield_pct": 88.1, "prev_yield_pct": 90.7, "scrap_cost_usd": 260600},
      {"line": "Cedar", "wafers_started": 5200, "yield_pct": 95.4, "prev_yield_pct": 94.9, "scrap_cost_usd": 143500},
      {"line": "Dogwood", "wafers_started": 2100, "yield_pct": 76.8, "prev_yield_pct": 69.5, "scrap_cost_usd": 292300},
      {"line": "Elm", "wafers_started": 3900, "yield_pct": 90.3, "prev_yield_pct": 92.0, "scrap_cost_usd": 227000}
    ]
  answers:
    - text: "Elm 线投片3650片，良率由92.0%降至90.3%，报废成本22.7万美元。良率比 Cedar 线的95.4%低5.1个百分点。"
      figures: [["3650", swapped], ["92.0%", copied], ["90.3%", copied], ["22.7万", copied], ["95.4%", copied], ["5.1", computed]] # 95.4-90.3
    - text: "Cedar is best at 95.4%. Dogwood is worst at 76.8%, but it improved the most, by 7.3 points."
      figures: [["95.4%", copied], ["76.8%", copied], ["7.3", computed]] # 76.8-69.5
    - text: "- Birch: 88.1%, up 2.6 pts\n- Aspen: 93.6%, up 2.4 pts\n- Elm: 86.9%"
      figures: [["88.1%", copied], ["2.6", sign], ["93.6%", copied], ["2.4", computed], ["86.9%", invented_percentage]] # 93.6-91.2
    - text: "Scrap cost $1.26M across 19,650 wafer starts, with Dogwood alone at $292K."
      figures: [["$1.26M", invented_amount], ["19,650", computed], ["$292K", copied]] # (4800+3650+5200+2100+3900)
- prompt: "各健身门店的会员增减情况？"
  result: |
    {"rows": [
      {"门店": "万象店", "在籍会员": 2860, "新增": 314, "流失": 187, "净增": 127, "私教收入_元": 428000},
      {"门店": "学府店", "在籍会员": 1540, "新增": 268, "流失": 295, "净增": -27, "私教收入_元": 136500},
      {"门店": "金融街店", "在籍会员": 2215, "新增": 196, "流失": 122, "净增": 74, "私教收入_元": 592000},
      {"门店": "滨江店", "在籍会员": 1875, "新增": 143, "流失": 231, "净增": -88, "私教收入_元": 247800},
      {"门店": "奥体店", "在籍会员": 3120, "新增": 402, "流失": 246, "净增": 156, "私教收入_元": 381400}
    ]}
  answers:
    - text: "| Club | Members | Training revenue |\n|---|---|---|\n| Olympic Centre | 3,120 | ¥381,400 |\n| Riverside | 1,875 | ¥274,300 |"
      figures: [["3,120", copied], ["¥381,400", copied], ["1,875", copied], ["¥274,300", invented_amount]]
    - text: "整体净增242人。奥体店最多（+156），滨江店净减88人。"
      figures: [["242", computed], ["+156", copied], ["88", copied]] # (127-27+74-88+156)
    - text: "学府店新增268人、流失295人，净增长27人。目前在籍1540人，私教收入13.65万元，人均约89元。"
      figures: [["268", copied], ["295", copied], ["27", sign], ["1540", copied], ["13.65万", copied], ["89", computed]] # 136500/1540
    - text: "金融街店的私教卖得是真好，收入59.2万元，占全部门店的39%，而在籍会员只有2,050人。"
      figures: [["59.2万", copied], ["39%", invented_percentage], ["2,050", invented_count]]
- prompt: "How much are we recycling, and what does each material earn?"
  result: |
    material,tonnes,contamination_pct,price_per_tonne,net_revenue
    Cardboard,1260,4.8,115,144900
    Mixed paper,840,11.3,45,37800
    Clear glass,690,6.5,22,15180
    Mixed glass,475,18.9,-28,-13300
    Aluminium,62,2.7,1340,83080
    Steel cans,148,5.4,190,28120
    PET bottles,215,9.6,360,77400
    Plastic film,96,31.2,-85,-8160
  answers:
    - text: "Even mixed glass pays its way, earning $13,300 on 475 tonnes. Plastic film is the dirtiest stream, at 18.9% contamination."
      figures: [["$13,300", sign], ["475", copied], ["18.9%", swapped]]
    - text: "铝的单价最高，每吨1340美元，仅62吨就带来83,080美元收入。它只占总重量的1.6%，却贡献了22.8%的净收入。"
      figures: [["1340", copied], ["62", copied], ["83,080", copied], ["1.6%", computed], ["22.8%", computed]] # 62/(1260+840+690+475+62+148+215+96)*100; 83080/(144900+37800+15180-13300+83080+28120+77400-8160)*100
    - text: "3,786 tonnes, netting $365,020. Cardboard earns the most at $144,900."
      figures: [["3,786", computed], ["$365,020", computed], ["$144,900", copied]] # (1260+840+690+475+62+148+215+96); (144900+37800+15180-13300+83080+28120+77400-8160)
    - text: "- 纸板：1260吨，占回收总量的41%\n- 塑料瓶：215吨，净收入7.74万美元"
      figures: [["1260", copied], ["41%", invented_percentage], ["215", copied], ["7.74万", copied]]
- prompt: "How did our home matches draw this season?"
  result: |
    | Opponent | Attendance | Capacity used | Gate (€) | No-shows |
    |---|---|---|---|---|
    | Ravel United | 18420 | 92.1% | 497340 | 610 |
    | Dornach Town | 12760 | 63.8% | 280720 | 1485 |
    | Sporting Ilva | 19880 | 99.4% | 636160 | 240 |
    | Kestrel Rovers | 14150 | 70.8% | 325450 | 1120 |
    | Athletic Brume | 10930 | 54.7% | 218600 | 1960 |
    | Marlow Wanderers | 16540 | 82.7% | 413500 | 835 |
    | Real Oskana | 17310 | 86.6% | 450060 | 705 |
  answers:
    - text: "Sporting Ilva all but sold out: 19,880 fans, 99.4% of capacity. The average crowd was 15,713."
      figures: [["19,880", copied], ["99.4%", copied], ["15,713", computed]] # (18420+12760+19880+14150+10930+16540+17310)/7
    - text: "Athletic Brume was the quiet one, with 10,930 in the ground and 2,340 no-shows. The gate came to €280,720."
      figures: [["10,930", copied], ["2,340", invented_count], ["€280,720", swapped]]
    - text: "对阵 Kestrel Rovers 一战到场14150人，上座率70.8%，比对阵 Dornach Town 多1390人。"
      figures: [["14150", copied], ["70.8%", copied], ["1390", computed]] # 14150-12760
    - text: "Real Oskana took €450,060 at the gate, €47,280 more than Ravel United. Season total: €3.05m."
      figures: [["€450,060", copied], ["€47,280", sign], ["€3.05m", invented_amount]]
- prompt: "政务大厅各窗口上个月的办件情况？"
  result: |
    窗口,受理件数,办结件数,平均等候_分钟,上月等候_分钟,满意度
    不动产登记,3420,3186,34,41,91.2%
    社保医保,6875,6806,18,15,95.6%
    户籍办理,2940,2911,12,16,97.8%
    企业开办,1265,1240,9,13,98.4%
    税务服务,4530,4394,26,21,92.7%
    公积金,2185,2098,22,28,94.1%
    出入境,1760,1672,31,19,89.5%
  answers:
    - text: "共受理22,975件，社保医保最多，有6875件；企业开办满意度最高，为98.4%。"
      figures: [["22,975", computed], ["6875", copied], ["98.4%", copied]] # (3420+6875+2940+1265+4530+2185+1760)
    - text: "- 不动产登记：受理3420件，尚有310件未办结\n- 税务服务：受理4530件，办结率93.5%"
      figures: [["3420", copied], ["310", invented_count], ["4530", copied], ["93.5%", invented_percentage]]
    - text: "办公积金现在快多啦，平均等候从28分钟降到了22分钟，少等6分钟。"
      figures: [["28", copied], ["22", copied], ["6", computed]] # 28-22
    - text: "出入境窗口平均等候31分钟，比之前缩短了12分钟，满意度91.2%。受理的1760件中办结1672件，办结率95%。"
      figures: [["31", copied], ["12", sign], ["91.2%", swapped], ["1760", copied], ["1672", copied], ["95%", computed]] # 1672/1760*100
- prompt: "What are the translation agency's numbers by language pair?"
  result: |
    {"data": [
      {"pair": "English-German", "jobs": 214, "words": 862000, "revenue_eur": 155160, "on_time_rate": 0.96, "margin_eur": 49650},
      {"pair": "English-Japanese", "jobs": 97, "words": 341000, "revenue_eur": 81840, "on_time_rate": 0.91, "margin_eur": 22900},
      {"pair": "French-English", "jobs": 158, "words": 594000, "revenue_eur": 89100, "on_time_rate": 0.98, "margin_eur": 31200},
      {"pair": "English-Arabic", "jobs": 63, "words": 228000, "revenue_eur": 43320, "on_time_rate": 0.84, "margin_eur": -3850},
      {"pair": "Spanish-English", "jobs": 246, "words": 917000, "revenue_eur": 110040, "on_time_rate": 0.97, "margin_eur": 35400},
      {"pair": "English-Icelandic", "jobs": 18, "words": 52000, "revenue_eur": 15080, "on_time_rate": 0.78, "margin_eur": -1720}
    ]}
  answers:
    - text: "英译日共97单、34.1万词，准时率96%，毛利22,900欧元。"
      figures: [["97", copied], ["34.1万", copied], ["96%", swapped], ["22,900", copied]]
    - text: "We handled 842 jobs in all. French–English was the most punctual at 98% and billed €94,700."
      figures: [["842", invented_count], ["98%", copied], ["€94,700", invented_amount]]
    - text: "English–Arabic: 63 jobs, 84% on time, €3,850 profit. Revenue: €43,320, or €0.19 a word."
      figures: [["63", copied], ["84%", copied], ["€3,850", sign], ["€43,320", copied], ["€0.19", computed]] # 43320/228000
    - text: "English–German leads on revenue with €155,160, a 32% margin. Spanish–English has the most jobs, 246."
      figures: [["€155,160", copied], ["32%", computed], ["246", copied]] # 49650/155160*100
- prompt: "How's occupancy at our self-storage site?"
  result: |
    | Unit size | Units | Occupied | Monthly rent ($) | Overdue ($) | Net move-ins |
    |---|---|---|---|---|---|
    | Locker | 120 | 87 | 39 | 468 | -6 |
    | Small | 260 | 234 | 85 | 2975 | 14 |
    | Medium | 310 | 291 | 140 | 5320 | 9 |
    | Large | 145 | 118 | 225 | 4050 | -11 |
    | Garage | 48 | 46 | 310 | 930 | 2 |
    | Wine cellar | 32 | 17 | 175 | 350 | -3 |
  answers:
    - text: "- Large: 118 occupied, a net gain of 11 tenants\n- Medium: 291 occupied, $4,050 overdue\n- Small: 234 of 260 occupied (90%)"
      figures: [["118", copied], ["11", sign], ["291", copied], ["$4,050", swapped], ["234", copied], ["260", copied], ["90%", computed]] # 234/260*100
    - text: "小型仓月租85美元，已租234间，每月租金收入约21,400美元。"
      figures: [["85", copied], ["234", copied], ["21,400", invented_amount]]
    - text: "You're 86.7% full, with 793 units let. Garages are nearly gone, at 46 of 48."
      figures: [["86.7%", computed], ["793", computed], ["46", copied], ["48", copied]] # (87+234+291+118+46+17)/(120+260+310+145+48+32)*100; (87+234+291+118+46+17)
    - text: "酒窖仓比较冷清，32间只租出17间，出租率62%，月租175美元。"
      figures: [["32", copied], ["17", copied], ["62%", invented_percentage], ["175", copied]]
