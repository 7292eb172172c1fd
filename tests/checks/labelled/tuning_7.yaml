# Made-up data, model-written and model-labelled. A comment after `figures` recomputes that answer's computed figures.
- prompt: "How did our solar sites do in May compared with April?"
  result: |
    [
      {"site": "Barn Roof", "capacity_kw": 85, "april_kwh": 10420, "may_kwh": 12180, "uptime": 0.994},
      {"site": "North Field", "capacity_kw": 420, "april_kwh": 53760, "may_kwh": 61340, "uptime": 0.987},
      {"site": "Car Park", "capacity_kw": 160, "april_kwh": 19850, "may_kwh": 17230, "uptime": 0.842},
      {"site": "Cold Store", "capacity_kw": 240, "april_kwh": 29110, "may_kwh": 33470, "uptime": 0.991},
      {"site": "Pump House", "capacity_kw": 45, "april_kwh": 5380, "may_kwh": 6020, "uptime": 0.976},
      {"site": "Quarry Edge", "capacity_kw": 610, "april_kwh": 74900, "may_kwh": 86250, "uptime": 0.983}
    ]
  answers:
    - text: "Quarry Edge led May with **86,250 kWh**. The portfolio made 216,490 kWh, up 11.9% on April."
      figures: [["86,250", copied], ["216,490", computed], ["11.9%", computed]] # (12180+61340+17230+33470+6020+86250); ((12180+61340+17230+33470+6020+86250)/(10420+53760+19850+29110+5380+74900)-1)*100
    - text: "- North Field: 61,340 kWh\n- Cold Store: 29,110 kWh\n- Car Park: 17,230 kWh, up 2,620 kWh on April"
      figures: [["61,340", copied], ["29,110", swapped], ["17,230", copied], ["2,620", sign]]
    - text: "Mostly a sunny story! Barn Roof climbed from 10,420 to 12,180 kWh, a gain of 21.4%, though Car Park's 84.2% uptime deserves a look."
      figures: [["10,420", copied], ["12,180", copied], ["21.4%", invented_percentage], ["84.2%", copied]]
    - text: "水泵房站点5月发电6,020千瓦时，比4月多640千瓦时；冷库站点则增加了5,140千瓦时。冷库站点装机240千瓦，5月发电33,470千瓦时，环比增长15.0%。"
      figures: [["6,020", copied], ["640", computed], ["5,140", invented_amount], ["240", copied], ["33,470", copied], ["15.0%", computed]] # 6020-5380; (33470/29110-1)*100
- prompt: "Where did my money go in March, and did I stick to the budget?"
  result: |
    category,budget,spent,transactions
    Rent,1450.00,1450.00,1
    Groceries,520.00,611.42,19
    Eating out,180.00,263.75,14
    Transport,140.00,96.30,22
    Utilities,210.00,228.16,4
    Subscriptions,55.00,67.94,6
    Pet care,90.00,41.50,2
    Clothing,120.00,154.99,3
  answers:
    - text: "Not quite, I'm afraid: you spent $2,914.06 against a budget of $2,765. After rent, groceries were the biggest item at $611.42."
      figures: [["$2,914.06", computed], ["$2,765", computed], ["$611.42", copied]] # (1450+611.42+263.75+96.3+228.16+67.94+41.5+154.99); (1450+520+180+140+210+55+90+120)
    - text: "| Category | Spent | vs budget |\n|---|---|---|\n| Eating out | $263.75 | $83.75 over |\n| Transport | $96.30 | $43.70 over |\n| Utilities | $228.16 | $18.16 over |\n| Pet care | $41.50 | $48.50 under |"
      figures: [["$263.75", copied], ["$83.75", computed], ["$96.30", copied], ["$43.70", sign], ["$228.16", copied], ["$18.16", computed], ["$41.50", copied], ["$48.50", computed]] # 263.75-180; 228.16-210; 90-41.5
    - text: "Utilities: $228.16. Subscriptions: $67.94 across 7 charges. Clothing: $120 spent."
      figures: [["$228.16", copied], ["$67.94", copied], ["7", invented_count], ["$120", swapped]]
    - text: "3月买菜花了611.42美元，共19笔；宠物开销只有41.50美元，比预算省下58.50美元。"
      figures: [["611.42", copied], ["19", copied], ["41.50", copied], ["58.50", invented_amount]]
- prompt: "各科室上个月的门诊量和候诊时间怎么样？"
  result: |
    | 科室 | 本月门诊量 | 上月门诊量 | 平均候诊(分钟) | 出诊医生 |
    |---|---|---|---|---|
    | 心内科 | 4820 | 4515 | 38 | 14 |
    | 儿科 | 7360 | 8140 | 52 | 19 |
    | 骨科 | 3975 | 3710 | 31 | 12 |
    | 皮肤科 | 5240 | 4630 | 44 | 9 |
    | 眼科 | 2890 | 2965 | 26 | 8 |
    | 口腔科 | 3310 | 3180 | 35 | 16 |
    | 中医科 | 2145 | 2070 | 17 | 7 |
  answers:
    - text: "儿科最忙，接诊7,360人次，平均候诊52分钟。全院门诊量合计29,740人次。"
      figures: [["7,360", copied], ["52", copied], ["29,740", computed]] # (4820+7360+3975+5240+2890+3310+2145)
    - text: "- 皮肤科：5240人次，环比增长13.2%\n- 儿科：7360人次，环比增长9.6%\n- 骨科：4260人次"
      figures: [["5240", copied], ["13.2%", computed], ["7360", copied], ["9.6%", sign], ["4260", invented_count]] # (5240/4630-1)*100
    - text: "想少排队的话，中医科最快，平均只等17分钟；眼科要等35分钟。心内科门诊量占全院的19.5%。"
      figures: [["17", copied], ["35", swapped], ["19.5%", invented_percentage]]
    - text: "Cardiology saw 4,820 outpatients, 305 more than the month before, with an average wait of 38 minutes. Dentistry handled 3,310 visits with 16 doctors, about 207 each."
      figures: [["4,820", copied], ["305", computed], ["38", copied], ["3,310", copied], ["16", copied], ["207", computed]] # 4820-4515; 3310/16
- prompt: "Which CI jobs are slowest, and did the cache change help?"
  result: |
    [
      {"job": "lint", "runs": 412, "before_sec": 94, "after_sec": 61, "failures": 7},
      {"job": "unit-tests", "runs": 409, "before_sec": 538, "after_sec": 402, "failures": 23},
      {"job": "integration", "runs": 388, "before_sec": 1265, "after_sec": 1310, "failures": 46},
      {"job": "build-image", "runs": 371, "before_sec": 720, "after_sec": 285, "failures": 5},
      {"job": "e2e-browser", "runs": 196, "before_sec": 1840, "after_sec": 1622, "failures": 39},
      {"job": "docs", "runs": 143, "before_sec": 156, "after_sec": 118, "failures": 2},
      {"job": "security-scan", "runs": 88, "before_sec": 463, "after_sec": 471, "failures": 11}
    ]
  answers:
    - text: "`e2e-browser` is still slowest at 1,622s. Biggest win: `build-image`, 720s → 285s (60% less)."
      figures: [["1,622", copied], ["720", copied], ["285", copied], ["60%", computed]] # (1-285/720)*100
    - text: "Yes, it helped. `unit-tests` dropped by 136 seconds and `integration` got 45 seconds faster, although it failed 39 times."
      figures: [["136", computed], ["45", sign], ["39", swapped]] # 538-402
    - text: "`lint` now takes 61s. There were 148 failures across all jobs. `integration` accounts for the most, failing 46 of 388 runs (11.9%)."
      figures: [["61", copied], ["148", invented_count], ["46", copied], ["388", copied], ["11.9%", computed]] # 46/388*100
    - text: "改用缓存后，文档构建从156秒降到118秒，缩短了31%；安全扫描基本没变，为471秒。"
      figures: [["156", copied], ["118", copied], ["31%", invented_percentage], ["471", copied]]
- prompt: "Summarise this season's harvest by field."
  result: |
    field,crop,hectares,tonnes,last_year_tonnes
    Long Acre,Wheat,42,357,331
    Mill Piece,Barley,28,190,204
    Top Ridge,Rapeseed,35,126,119
    Brook Side,Wheat,51,449,462
    Old Orchard,Oats,17,97,88
    Far Common,Beans,23,92,109
  answers:
    - text: "You brought in 1,311 tonnes from 196 hectares. Brook Side was the largest crop at 449 t."
      figures: [["1,311", computed], ["196", computed], ["449", copied]] # (357+190+126+449+97+92); (42+28+35+51+17+23)
    - text: "**Wheat**\n- Long Acre: 357 t (8.5 t/ha)\n- Brook Side: 449 t, 13 t more than last year"
      figures: [["357", copied], ["8.5", computed], ["449", copied], ["13", sign]] # 357/42
    - text: "磨坊地块收大麦204吨，老果园地块收燕麦97吨，燕麦比去年增产14.8%。顶岭地块的油菜籽从119吨增至126吨，多收7吨。"
      figures: [["204", swapped], ["97", copied], ["14.8%", invented_percentage], ["119", copied], ["126", copied], ["7", computed]] # 126-119
    - text: "豆类今年不太理想，23公顷只收了92吨，比去年少26吨。"
      figures: [["23", copied], ["92", copied], ["26", invented_amount]]
- prompt: "How are the podcast's recent episodes performing?"
  result: |
    | Episode | Downloads | Completion | New followers | Ad revenue |
    |---|---|---|---|---|
    | The Salt Road | 18420 | 71% | 312 | $644.70 |
    | Lost Lighthouses | 24960 | 78% | 540 | $873.60 |
    | Paper Money | 15310 | 64% | 198 | $535.85 |
    | Clockmakers | 12875 | 69% | 154 | $450.63 |
    | The Ice Trade | 21740 | 82% | 467 | $760.90 |
    | Listener Mailbag | 8930 | 53% | 61 | $312.55 |
  answers:
    - text: "\"Lost Lighthouses\" is your hit, with nearly 25k downloads and 540 new followers. \"The Ice Trade\" held people best, at 82% completion. \"Clockmakers\" was quieter, with 12,875 downloads and 154 new followers, against an average of 289 followers an episode."
      figures: [["25k", copied], ["540", copied], ["82%", copied], ["12,875", copied], ["154", copied], ["289", computed]] # (312+540+198+154+467+61)/6
    - text: "Total downloads: 102,235. Total ad revenue: $3,842. Weakest completion: the mailbag, 64%."
      figures: [["102,235", computed], ["$3,842", invented_amount], ["64%", swapped]] # (18420+24960+15310+12875+21740+8930)
    - text: "Nice run! \"Paper Money\" drew 15,310 downloads, which is 3,110 more than \"The Salt Road\", and the episodes added 1,590 followers between them."
      figures: [["15,310", copied], ["3,110", sign], ["1,590", invented_count]]
    - text: "《冰块贸易》下载2.17万次，广告收入760.90美元，占总下载量的21.3%。"
      figures: [["2.17万", copied], ["760.90", copied], ["21.3%", computed]] # 21740/(18420+24960+15310+12875+21740+8930)*100
- prompt: "这个季度各条公交线路的客流如何？"
  result: |
    [
      {"线路": "滨江线", "本季客流": 486200, "上季客流": 452800, "准点率": 0.912, "配车数": 24},
      {"线路": "大学城线", "本季客流": 731500, "上季客流": 618400, "准点率": 0.874, "配车数": 36},
      {"线路": "机场快线", "本季客流": 158900, "上季客流": 171300, "准点率": 0.963, "配车数": 12},
      {"线路": "老城环线", "本季客流": 394700, "上季客流": 408100, "准点率": 0.821, "配车数": 20},
      {"线路": "高新区线", "本季客流": 562300, "上季客流": 529600, "准点率": 0.895, "配车数": 28},
      {"线路": "夜班线", "本季客流": 47600, "上季客流": 43900, "准点率": 0.981, "配车数": 6}
    ]
  answers:
    - text: "大学城线客流最高，达73.15万人次，环比增长18.3%。老城环线则从40.81万降到39.47万人次，减少3.3%。"
      figures: [["73.15万", copied], ["18.3%", computed], ["40.81万", copied], ["39.47万", copied], ["3.3%", computed]] # (731500/618400-1)*100; (1-394700/408100)*100
    - text: "| 线路 | 客流 | 准点率 |\n|---|---|---|\n| 滨江线 | 48.6万 | 91.2% |\n| 老城环线 | 39.5万 | 87.4% |"
      figures: [["48.6万", copied], ["91.2%", copied], ["39.5万", copied], ["87.4%", swapped]]
    - text: "机场快线本季运送158,900人次，比上季多了12,400人次。全部线路共配车134辆。"
      figures: [["158,900", copied], ["12,400", sign], ["134", invented_count]]
    - text: "高新区线挺稳的，客流比上季增加32,700人次，准点率89.5%；夜班线涨幅为11.6%。"
      figures: [["32,700", computed], ["89.5%", copied], ["11.6%", invented_percentage]] # 562300-529600
- prompt: "Show me my running volume over this training block."
  result: |
    week_start,km,runs,avg_hr,elevation_m
    2025-01-06,32.4,4,148,210
    2025-01-13,36.1,4,147,265
    2025-01-20,40.8,5,149,340
    2025-01-27,28.5,3,143,155
    2025-02-03,44.2,5,146,390
    2025-02-10,48.7,5,145,425
    2025-02-17,52.3,6,147,510
    2025-02-24,35.6,4,141,230
    2025-03-03,56.9,6,144,575
    2025-03-10,61.5,6,145,640
    2025-03-17,46.0,5,142,315
    2025-03-24,24.8,3,139,120
  answers:
    - text: "What a block! You covered 507.8 km in 56 runs and peaked at 61.5 km in the week of March 10."
      figures: [["507.8", computed], ["56", computed], ["61.5", copied]] # (32.4+36.1+40.8+28.5+44.2+48.7+52.3+35.6+56.9+61.5+46+24.8); (4+4+5+3+5+5+6+4+6+6+5+3)
    - text: "Peak week: 61.5 km, 575 m of climbing. Weekly average: 45.6 km."
      figures: [["61.5", copied], ["575", swapped], ["45.6", invented_amount]]
    - text: "Your average heart rate went from 148 bpm in the opening week to 139 in the last, a rise of 9 bpm. Weekly distance eased from 46.0 to 24.8 km at the end, a 46% taper."
      figures: [["148", copied], ["139", copied], ["9", sign], ["46.0", copied], ["24.8", copied], ["46%", computed]] # (1-24.8/46)*100
    - text: "2月17日那周你跑了6次，共52.3公里，比前一周多12%。"
      figures: [["6", copied], ["52.3", copied], ["12%", invented_percentage]]
- prompt: "What's the profit on each of our rental buildings this year?"
  result: |
    | Building | Units | Vacant | Rent collected | Costs | Net |
    |---|---|---|---|---|---|
    | Alder Court | 24 | 1 | 318,400 | 201,700 | 116,700 |
    | Birchwood House | 16 | 3 | 187,200 | 203,900 | -16,700 |
    | Canal Lofts | 38 | 2 | 642,800 | 389,500 | 253,300 |
    | Dovecote Row | 12 | 0 | 171,600 | 94,300 | 77,300 |
    | Elm Terrace | 30 | 5 | 352,900 | 311,200 | 41,700 |
  answers:
    - text: "Canal Lofts earns the most, netting $253,300 on $642,800 of rent. Birchwood House lost $16,700, leaving the portfolio at $472,300."
      figures: [["$253,300", copied], ["$642,800", copied], ["$16,700", copied], ["$472,300", computed]] # (116700+-16700+253300+77300+41700)
    - text: "- Alder Court: $116.7k profit\n- Birchwood House: $16.7k profit\n- Dovecote Row: $82.5k profit"
      figures: [["$116.7k", copied], ["$16.7k", sign], ["$82.5k", invented_amount]]
    - text: "Elm Terrace is the one I'd watch: 5 of its 38 units are empty, and it netted just $41,700. Costs of $311,200 ate up 88% of its $352,900 in rent."
      figures: [["5", copied], ["38", swapped], ["$41,700", copied], ["$311,200", copied], ["88%", computed], ["$352,900", copied]] # 311200/352900*100
    - text: "全部120套房源中有14套空置。运河公寓的净利率为39.4%。"
      figures: [["120", computed], ["14", invented_count], ["39.4%", computed]] # (24+16+38+12+30); 253300/642800*100
- prompt: "How did the year-end fundraising channels compare?"
  result: |
    [
      {"channel": "Direct mail", "donors": 1840, "raised_usd": 96300, "cost_usd": 21400, "prior_year_usd": 108700},
      {"channel": "Email", "donors": 2615, "raised_usd": 74850, "cost_usd": 2900, "prior_year_usd": 61200},
      {"channel": "Gala", "donors": 310, "raised_usd": 188000, "cost_usd": 67500, "prior_year_usd": 172500},
      {"channel": "Peer-to-peer", "donors": 1127, "raised_usd": 43600, "cost_usd": 5100, "prior_year_usd": 29800},
      {"channel": "Corporate match", "donors": 46, "raised_usd": 58200, "cost_usd": 1300, "prior_year_usd": 64900},
      {"channel": "Text-to-give", "donors": 693, "raised_usd": 12470, "cost_usd": 1850, "prior_year_usd": 9340}
    ]
  answers:
    - text: "The gala raised the most, $188,000, or $120,500 after costs. Email reached the most donors (2,615)."
      figures: [["$188,000", copied], ["$120,500", computed], ["2,615", copied]] # 188000-67500
    - text: "Direct mail brought in $96,300, up 11.4% on last year, and cost $18,900 to run. Peer-to-peer grew fastest, from $29,800 to $43,600 (+46%)."
      figures: [["$96,300", copied], ["11.4%", sign], ["$18,900", invented_amount], ["$29,800", copied], ["$43,600", copied], ["+46%", computed]] # (43600/29800-1)*100
    - text: "- 邮件募捐：74,850美元，同比增长22.3%\n- 企业配捐：64,900美元\n- 短信捐款：12,470美元，来自820位捐赠人"
      figures: [["74,850", copied], ["22.3%", computed], ["64,900", swapped], ["12,470", copied], ["820", invented_count]] # (74850/61200-1)*100
    - text: "各渠道合计筹得473,420美元，其中慈善晚宴只靠310位捐赠人就贡献了39.7%。"
      figures: [["473,420", computed], ["310", copied], ["39.7%", computed]] # (96300+74850+188000+43600+58200+12470); 188000/(96300+74850+188000+43600+58200+12470)*100
- prompt: "帮我看看初二各班期末数学成绩。"
  result: |
    班级,人数,期中均分,期末均分,及格人数,优秀人数
    一班,46,78.4,82.1,43,15
    二班,48,81.2,79.6,42,13
    三班,45,73.5,77.9,38,9
    四班,47,84.7,88.3,46,22
    五班,44,76.8,74.2,35,7
    六班,49,79.3,80.5,44,12
  answers:
    - text: "四班最好，期末均分88.3，有22人优秀。进步最大的是三班，提高了4.4分。"
      figures: [["88.3", copied], ["22", copied], ["4.4", computed]] # 77.9-73.5
    - text: "一班均分82.1，及格率93.5%；五班均分74.2，比期中提高2.6分。"
      figures: [["82.1", copied], ["93.5%", computed], ["74.2", copied], ["2.6", sign]] # 43/46*100
    - text: "全年级279人，优秀91人。二班期末均分81.2。三班45人中有38人及格，还有7人需要补一补。"
      figures: [["279", computed], ["91", invented_count], ["81.2", swapped], ["45", copied], ["38", copied], ["7", computed]] # (46+48+45+47+44+49); 45-38
    - text: "Class 6 averaged 80.5 in the final, and 44 of its students passed, a pass rate of 94%."
      figures: [["80.5", copied], ["44", copied], ["94%", invented_percentage]]
- prompt: "Break down our cloud bill for August."
  result: |
    | Service | July ($) | August ($) | Resources |
    |---|---|---|---|
    | Compute | 18420.55 | 21307.80 | 214 |
    | Managed databases | 9260.10 | 9415.25 | 18 |
    | Object storage | 4108.72 | 3642.19 | 67 |
    | Data transfer | 2875.40 | 4930.66 | 12 |
    | Logging | 3390.00 | 2215.35 | 41 |
    | Load balancers | 812.64 | 826.90 | 9 |
    | GPU instances | 6540.00 | 8175.00 | 6 |
    | DNS | 48.20 | 49.75 | 23 |
  answers:
    - text: "August came to **$50,563**. Compute was the largest line at $21,308, and data transfer jumped 71%."
      figures: [["$50,563", computed], ["$21,308", copied], ["71%", computed]] # (21307.8+9415.25+3642.19+4930.66+2215.35+826.9+8175+49.75); (4930.66/2875.4-1)*100
    - text: "| Service | August | Change |\n|---|---|---|\n| GPU instances | $8,175 | +25% |\n| Logging | $2,215 | +34.7% |\n| Object storage | $3,642 | -16.2% |"
      figures: [["$8,175", copied], ["+25%", computed], ["$2,215", copied], ["+34.7%", sign], ["$3,642", copied], ["-16.2%", invented_percentage]] # (8175/6540-1)*100
    - text: "Databases barely moved, at $9,415.25 for 18 resources. Load balancers cost $1,064."
      figures: [["$9,415.25", copied], ["18", copied], ["$1,064", invented_amount]]
    - text: "8月计算资源花费约2.13万美元，数据传输花费2,875.40美元。对象存储从4,108.72美元降至3,642.19美元，省了466.53美元。"
      figures: [["2.13万", copied], ["2,875.40", swapped], ["4,108.72", copied], ["3,642.19", copied], ["466.53", computed]] # 4108.72-3642.19
- prompt: "新版本上线后，各服的玩家数据怎么样？"
  result: |
    [
      {"区服": "青龙服", "日活": 28400, "上周日活": 25100, "付费人数": 1420, "流水_元": 186500},
      {"区服": "白虎服", "日活": 19650, "上周日活": 21300, "付费人数": 865, "流水_元": 102300},
      {"区服": "朱雀服", "日活": 33720, "上周日活": 27900, "付费人数": 2023, "流水_元": 274800},
      {"区服": "玄武服", "日活": 12180, "上周日活": 12940, "付费人数": 451, "流水_元": 58700},
      {"区服": "麒麟服", "日活": 8560, "上周日活": 5230, "付费人数": 642, "流水_元": 93400}
    ]
  answers:
    - text: "朱雀服表现最亮眼：日活33,720，流水27.48万元，付费率6.0%。"
      figures: [["33,720", copied], ["27.48万", copied], ["6.0%", computed]] # 2023/33720*100
    - text: "- 青龙服：日活28400，增加3300\n- 白虎服：日活19650，增加1650\n- 玄武服：日活12940"
      figures: [["28400", copied], ["3300", computed], ["19650", copied], ["1650", sign], ["12940", swapped]] # 28400-25100
    - text: "总流水76.3万元，付费玩家共5,401人。其中青龙服1,420人付费，贡献18.65万元，人均约131元。"
      figures: [["76.3万", invented_amount], ["5,401", computed], ["1,420", copied], ["18.65万", copied], ["131", computed]] # (1420+865+2023+451+642); 186500/1420
    - text: "别看麒麟服小，日活已经冲到8,560，一周涨了48%，流水也有9.34万元呢。"
      figures: [["8,560", copied], ["48%", invented_percentage], ["9.34万", copied]]
- prompt: "Which library branches are busiest?"
  result: |
    branch,visits,loans,loans_prev_year,events,open_hours
    Central,214500,386200,371900,412,3120
    Harbourside,68300,112750,121400,96,2080
    Millbrook,47900,93480,85600,134,1870
    Northgate,82600,140310,138200,158,2340
    Saltmarsh,19400,31260,36850,27,1140
    Westfold,55700,101900,94300,88,1980
    Mobile van,8200,22640,20150,15,760
  answers:
    - text: "Central, by a distance: 214,500 visits and 386,200 loans. That's 43% of all visits. Westfold is also growing, with loans up from 94,300 to 101,900, or 8.1%."
      figures: [["214,500", copied], ["386,200", copied], ["43%", computed], ["94,300", copied], ["101,900", copied], ["8.1%", computed]] # 214500/(214500+68300+47900+82600+19400+55700+8200)*100; (101900/94300-1)*100
    - text: "Northgate is the runner-up with 82,600 visits and 134 events. Harbourside lent 112,750 items, 8,650 more than the year before."
      figures: [["82,600", copied], ["134", swapped], ["112,750", copied], ["8,650", sign]]
    - text: "The branches hosted 1,015 events in all. Millbrook's loans grew 9.2% to 93,480."
      figures: [["1,015", invented_count], ["9.2%", computed], ["93,480", copied]] # (93480/85600-1)*100
    - text: "盐沼分馆是最冷清的固定馆，全年到馆19,400人次，借阅量下降了19%。"
      figures: [["19,400", copied], ["19%", invented_percentage]]
- prompt: "How is my portfolio doing?"
  result: |
    | Holding | Shares | Cost basis | Market value | Gain/loss |
    |---|---|---|---|---|
    | Larkmoor Index Fund | 310 | 24800 | 29450 | 4650 |
    | Quillon Robotics | 85 | 9350 | 7140 | -2210 |
    | Tessary Bond Fund | 400 | 20400 | 19880 | -520 |
    | Ombrel Water | 120 | 6240 | 7920 | 1680 |
    | Vantry Foods | 64 | 3520 | 4096 | 576 |
    | Pellick Biotech | 250 | 5750 | 3125 | -2625 |
  answers:
    - text: "You're a little ahead: the portfolio is worth $71,611, a net gain of $1,551. Larkmoor did the heavy lifting with $4,650."
      figures: [["$71,611", computed], ["$1,551", computed], ["$4,650", copied]] # (29450+7140+19880+7920+4096+3125); (4650+-2210+-520+1680+576+-2625)
    - text: "- **Ombrel Water**: up $1,680 (26.9%)\n- **Quillon Robotics**: up $2,210\n- **Vantry Foods**: up $742"
      figures: [["$1,680", copied], ["26.9%", computed], ["$2,210", sign], ["$742", invented_amount]] # 1680/6240*100
    - text: "Pellick Biotech hurts the most. Your 250 shares are now worth $5,750, and you're down 38% on them."
      figures: [["250", copied], ["$5,750", swapped], ["38%", invented_percentage]]
    - text: "债券基金目前市值19,880美元，浮亏520美元，波动不大。指数基金成本24,800美元，现值29,450美元，收益率约18.8%。"
      figures: [["19,880", copied], ["520", copied], ["24,800", copied], ["29,450", copied], ["18.8%", computed]] # 4650/24800*100
- prompt: "Give me the claims picture by insurance line for Q2."
  result: |
    [
      {"line": "Auto", "claims_filed": 3412, "claims_denied": 287, "paid_usd": 8940000, "premiums_usd": 12650000},
      {"line": "Home", "claims_filed": 1186, "claims_denied": 142, "paid_usd": 6275000, "premiums_usd": 5830000},
      {"line": "Travel", "claims_filed": 2058, "claims_denied": 391, "paid_usd": 1120000, "premiums_usd": 2480000},
      {"line": "Pet", "claims_filed": 1734, "claims_denied": 208, "paid_usd": 865000, "premiums_usd": 1310000},
      {"line": "Marine", "claims_filed": 97, "claims_denied": 13, "paid_usd": 1490000, "premiums_usd": 2150000}
    ]
  answers:
    - text: "Auto paid out $8.94M on 3,412 filed claims. Home is the only line that paid more than it took in, by $445,000."
      figures: [["$8.94M", copied], ["3,412", copied], ["$445,000", computed]] # 6275000-5830000
    - text: "Travel has the highest denial rate, 19%, with 391 claims turned down. Across all lines, 1,126 were denied."
      figures: [["19%", computed], ["391", copied], ["1,126", invented_count]] # 391/2058*100
    - text: "房屋险保费收入583万美元，赔付627.5万美元，保费比赔付多44.5万美元。车险则收入保费1,265万美元、赔付894万美元，赔付率70.7%。"
      figures: [["583万", copied], ["627.5万", copied], ["44.5万", sign], ["1,265万", copied], ["894万", copied], ["70.7%", computed]] # 8940/12650*100
    - text: "- 宠物险：报案1,734件，拒赔142件\n- 船舶险：报案97件，赔付172万美元"
      figures: [["1,734", copied], ["142", swapped], ["97", copied], ["172万", invented_amount]]
- prompt: "上周各产线的产量和不良情况？"
  result: |
    产线,计划产量,实际产量,不良数,停机分钟
    冲压线,12000,12460,137,85
    焊接线,9500,8870,213,340
    喷涂线,9000,8615,302,265
    总装线,8400,8520,68,50
    注塑线,15000,15930,191,120
    包装线,8800,8490,24,175
  answers:
    - text: "上周实际产量合计62,885件。喷涂线不良最多，有302件，不良率3.5%。"
      figures: [["62,885", computed], ["302", copied], ["3.5%", computed]] # (12460+8870+8615+8520+15930+8490); 302/8615*100
    - text: "焊接线产出8870件，超出计划630件，停机265分钟。包装线计划8800件，完成8490件，达成率96.5%。"
      figures: [["8870", copied], ["630", sign], ["265", swapped], ["8800", copied], ["8490", copied], ["96.5%", computed]] # 8490/8800*100
    - text: "注塑线干得不错，计划15,000件，实际做了15,930件，超产8.4%。各线不良品合计1,020件。"
      figures: [["15,000", copied], ["15,930", copied], ["8.4%", invented_percentage], ["1,020", invented_count]]
    - text: "Final assembly built 8,520 units, 120 above plan, with only 50 minutes of downtime."
      figures: [["8,520", copied], ["120", computed], ["50", copied]] # 8520-8400
- prompt: "How full was the hotel over the first half of June?"
  result: |
    | Date | Rooms sold | Avg rate (€) | Cancellations |
    |---|---|---|---|
    | 2025-06-01 | 74 | 128 | 4 |
    | 2025-06-02 | 61 | 112 | 3 |
    | 2025-06-03 | 68 | 115 | 6 |
    | 2025-06-04 | 79 | 119 | 2 |
    | 2025-06-05 | 85 | 131 | 5 |
    | 2025-06-06 | 108 | 164 | 9 |
    | 2025-06-07 | 116 | 182 | 7 |
    | 2025-06-08 | 72 | 126 | 3 |
    | 2025-06-09 | 57 | 109 | 8 |
    | 2025-06-10 | 66 | 114 | 1 |
    | 2025-06-11 | 81 | 122 | 4 |
    | 2025-06-12 | 93 | 138 | 6 |
    | 2025-06-13 | 112 | 171 | 11 |
    | 2025-06-14 | 118 | 195 | 5 |
    | 2025-06-15 | 77 | 133 | 2 |
  answers:
    - text: "You sold 1,267 room nights, about 84 a night. June 14 was the best, with 118 rooms at €195."
      figures: [["1,267", computed], ["84", computed], ["118", copied], ["€195", copied]] # (74+61+68+79+85+108+116+72+57+66+81+93+112+118+77); (74+61+68+79+85+108+116+72+57+66+81+93+112+118+77)/15
    - text: "Quietest night: June 9, 57 rooms at €112. Cancellations for the period: 89."
      figures: [["57", copied], ["€112", swapped], ["89", invented_count]]
    - text: "June 7 was a lovely night for you, with 116 rooms sold at €182, for room revenue of €22,430. The Sunday after dropped to 72 rooms at €126, so 44 fewer rooms and €56 less per room."
      figures: [["116", copied], ["€182", copied], ["€22,430", invented_amount], ["72", copied], ["€126", copied], ["44", computed], ["€56", computed]] # 116-72; 182-126
    - text: "6月13日售出112间客房，比前一天少19间，当天有11笔取消。"
      figures: [["112", copied], ["19", sign], ["11", copied]]
- prompt: "What's the enrolment status of our trial sites?"
  result: |
    [
      {"site": "Ashgrove Clinic", "target": 60, "screened": 142, "enrolled": 67, "withdrawn": 4},
      {"site": "Bellmere General", "target": 90, "screened": 188, "enrolled": 73, "withdrawn": 9},
      {"site": "Corran University", "target": 120, "screened": 305, "enrolled": 131, "withdrawn": 12},
      {"site": "Dunwick Medical", "target": 45, "screened": 79, "enrolled": 28, "withdrawn": 6},
      {"site": "Eastlea Research", "target": 75, "screened": 164, "enrolled": 70, "withdrawn": 3},
      {"site": "Fenholt Hospital", "target": 50, "screened": 117, "enrolled": 52, "withdrawn": 5}
    ]
  answers:
    - text: "421 enrolled against a target of 440. Dunwick is furthest behind proportionally, with 28 of 45."
      figures: [["421", computed], ["440", computed], ["28", copied], ["45", copied]] # (67+73+131+28+70+52); (60+90+120+45+75+50)
    - text: "- Corran: 131 enrolled, 9 withdrawn\n- Bellmere: 73 enrolled, 17 above target"
      figures: [["131", copied], ["9", swapped], ["73", copied], ["17", sign]]
    - text: "Ashgrove screened 142 people and enrolled 67, a conversion of 55%. Study-wide, 44 participants have withdrawn."
      figures: [["142", copied], ["67", copied], ["55%", invented_percentage], ["44", invented_count]]
    - text: "Eastlea研究中心已入组70人，离目标还差5人。Fenholt医院筛选117人、入组52人，完成目标的104%。"
      figures: [["70", copied], ["5", computed], ["117", copied], ["52", copied], ["104%", computed]] # 75-70; 52/50*100
- prompt: "这个月直播间哪些商品卖得好？"
  result: |
    商品,销量,销售额,退货件数,上月销售额
    桂花乌龙茶,3260,192340,98,164800
    手工牛轧糖,5180,150220,155,173600
    陶瓷保温杯,1425,126825,171,98400
    纯棉四件套,860,222740,129,241500
    折叠晾衣架,2140,96300,64,88700
    山核桃仁,2795,136955,42,112300
    香薰蜡烛,1190,46410,83,52900
  answers:
    - text: "论销售额，纯棉四件套第一，卖了22.3万元；论销量，牛轧糖最多，有5,180件。山核桃仁也不错，销售额从112,300元涨到136,955元，增幅22%。"
      figures: [["22.3万", copied], ["5,180", copied], ["112,300", copied], ["136,955", copied], ["22%", computed]] # (136955/112300-1)*100
    - text: "| 商品 | 销售额 | 环比 |\n|---|---|---|\n| 桂花乌龙茶 | 192,340元 | 增长16.7% |\n| 手工牛轧糖 | 150,220元 | 增长13.5% |"
      figures: [["192,340", copied], ["16.7%", computed], ["150,220", copied], ["13.5%", sign]] # (192340/164800-1)*100
    - text: "保温杯卖出1425件，退了129件，销售额比上月多31,600元。"
      figures: [["1425", copied], ["129", swapped], ["31,600", invented_amount]]
    - text: "本月总销售额97.18万元。要留意四件套，退货率高达18.5%。"
      figures: [["97.18万", computed], ["18.5%", invented_percentage]] # (192340+150220+126825+222740+96300+136955+46410)
- prompt: "Which practice groups billed the most last quarter?"
  result: |
    | Practice group | Lawyers | Billable hours | Billed | Collected |
    |---|---|---|---|---|
    | Corporate | 22 | 9240 | £3,880,800 | £3,415,000 |
    | Litigation | 18 | 8190 | £3,112,200 | £2,520,900 |
    | Employment | 9 | 3465 | £1,074,150 | £1,009,700 |
    | Real estate | 11 | 4070 | £1,383,800 | £1,452,300 |
    | Tax | 6 | 2310 | £1,120,350 | £1,064,300 |
    | Family | 7 | 2520 | £655,200 | £511,100 |
  answers:
    - text: "Corporate billed the most, £3.88m on 9,240 hours, which works out at £420 an hour. Family was smallest, billing £655,200 and collecting £511,100 (78%)."
      figures: [["£3.88m", copied], ["9,240", copied], ["£420", computed], ["£655,200", copied], ["£511,100", copied], ["78%", computed]] # 3880800/9240; 511100/655200*100
    - text: "Litigation billed £3.11m but collected only £2.52m, leaving £648,000 outstanding. Real estate collected £68,500 less than it billed."
      figures: [["£3.11m", copied], ["£2.52m", copied], ["£648,000", invented_amount], ["£68,500", sign]]
    - text: "税务组有9名律师，计费2,310小时，回款率95%。"
      figures: [["9", swapped], ["2,310", copied], ["95%", computed]] # 1064300/1120350*100
    - text: "全所共73名律师，计费工时合计31,240小时，其中家事组2,520小时。"
      figures: [["73", computed], ["31,240", invented_count], ["2,520", copied]] # (22+18+9+11+6+7)
- prompt: "How did the shelter do on adoptions this year?"
  result: |
    {"status": "ok", "data": [
      {"animal": "Dogs", "intake": 642, "adopted": 518, "adopted_last_year": 471, "median_stay_days": 19},
      {"animal": "Cats", "intake": 915, "adopted": 783, "adopted_last_year": 826, "median_stay_days": 27},
      {"animal": "Rabbits", "intake": 134, "adopted": 96, "adopted_last_year": 72, "median_stay_days": 48},
      {"animal": "Guinea pigs", "intake": 78, "adopted": 69, "adopted_last_year": 61, "median_stay_days": 22},
      {"animal": "Birds", "intake": 41, "adopted": 33, "adopted_last_year": 37, "median_stay_days": 35}
    ]}
  answers:
    - text: "Good news: 1,499 animals found homes, 32 more than last year. Cats made up the largest group, with 783."
      figures: [["1,499", computed], ["32", computed], ["783", copied]] # (518+783+96+69+33); (518+783+96+69+33)-(471+826+72+61+37)
    - text: "Dog adoptions rose 14% to 518, and cat adoptions rose by 43. Birds slipped from 37 to 33, down 4."
      figures: [["14%", invented_percentage], ["518", copied], ["43", sign], ["37", copied], ["33", copied], ["4", computed]] # 37-33
    - text: "Rabbits wait longest, a median of 35 days. You took in 134 and rehomed 96."
      figures: [["35", swapped], ["134", copied], ["96", copied]]
    - text: "豚鼠今年收容78只，领养出去69只；所有动物合计收容1,935只。"
      figures: [["78", copied], ["69", copied], ["1,935", invented_count]]
- prompt: "各监测站今年冬天的空气质量有改善吗？"
  result: |
    | 监测站 | 今冬细颗粒物(μg/m³) | 去冬细颗粒物(μg/m³) | 优良天数 | 重污染天数 |
    |---|---|---|---|---|
    | 湖畔公园 | 38 | 45 | 76 | 1 |
    | 钢厂路 | 72 | 66 | 48 | 9 |
    | 火车站 | 57 | 64 | 61 | 5 |
    | 师范学院 | 43 | 52 | 73 | 2 |
    | 南郊水库 | 29 | 31 | 84 | 0 |
    | 物流园 | 63 | 70 | 55 | 6 |
  answers:
    - text: "多数站点有改善。师范学院降幅最大，细颗粒物从52降到43微克/立方米，下降17.3%。火车站也从64降到57微克/立方米；各站平均优良天数约66天。"
      figures: [["52", copied], ["43", copied], ["17.3%", computed], ["64", copied], ["57", copied], ["66", computed]] # (1-43/52)*100; (76+48+61+73+84+55)/6
    - text: "钢厂路浓度为72微克/立方米，比去冬下降6微克/立方米，重污染9天。"
      figures: [["72", copied], ["6", sign], ["9", copied]]
    - text: "- 南郊水库：优良84天\n- 火车站：优良55天\n- 湖畔公园：优良81天"
      figures: [["84", copied], ["55", swapped], ["81", invented_count]]
    - text: "The logistics park improved from 70 to 63 µg/m³, a 13% drop, and had 55 days of good air."
      figures: [["70", copied], ["63", copied], ["13%", invented_percentage], ["55", copied]]
- prompt: "How are ticket sales for the autumn shows?"
  result: |
    show,seats,sold,gross,production_cost
    The Glass Orchard,4200,3864,173880,121000
    Midnight Ferry,3500,2275,86450,104500
    A Winter Ledger,2800,2604,109368,78200
    Puppets at Dawn,1600,1488,26784,19500
    Brass and Bone,5600,4312,237160,215800
    Open Mic Nights,900,531,7965,4300
  answers:
    - text: "*Brass and Bone* grossed the most at $237,160, but *The Glass Orchard* made the best profit, $52,880, with 92% of seats sold."
      figures: [["$237,160", copied], ["$52,880", computed], ["92%", computed]] # 173880-121000; 3864/4200*100
    - text: "*Midnight Ferry* sold 2,275 of 3,500 seats and turned a profit of $18,050. The open mic nights grossed $7,965 on costs of $4,300, clearing $3,665."
      figures: [["2,275", copied], ["3,500", copied], ["$18,050", sign], ["$7,965", copied], ["$4,300", copied], ["$3,665", computed]] # 7965-4300
    - text: "Tickets sold: 15,074. Season gross: $668,900. *Puppets at Dawn* took $19,500 at the box office."
      figures: [["15,074", computed], ["$668,900", invented_amount], ["$19,500", swapped]] # (3864+2275+2604+1488+4312+531)
    - text: "《冬日账簿》售出2,604张票，票房109,368美元，上座率88%。"
      figures: [["2,604", copied], ["109,368", copied], ["88%", invented_percentage]]
- prompt: "Which of our vans cost the most to run?"
  result: |
    {"columns": ["van", "miles", "fuel_gbp", "repairs_gbp", "breakdowns"], "rows": [
      ["VN-A", 21450, 4720, 860, 0],
      ["VN-B", 18930, 4355, 2140, 2],
      ["VN-C", 27610, 6210, 1325, 1],
      ["VN-D", 14280, 3690, 3875, 5],
      ["VN-E", 23870, 5015, 540, 0],
      ["VN-F", 19540, 4480, 1710, 3],
      ["VN-G", 25120, 5590, 995, 1],
      ["VN-H", 9860, 2270, 310, 0],
      ["VN-J", 22300, 5130, 2465, 4],
      ["VN-K", 16750, 3810, 720, 1]
    ]}
  answers:
    - text: "VN-J, at £7,595 for fuel and repairs together. VN-D is close behind, thanks to £3,875 of repairs and 5 breakdowns."
      figures: [["£7,595", computed], ["£3,875", copied], ["5", copied]] # 5130+2465
    - text: "The fleet spent £45,270 on fuel and £16,280 on repairs. VN-C drove furthest, 25,120 miles."
      figures: [["£45,270", computed], ["£16,280", invented_amount], ["25,120", swapped]] # (4720+4355+6210+3690+5015+4480+5590+2270+5130+3810)
    - text: "VN-B的油费为4,355英镑，维修费比VN-A少1,280英镑。全车队共抛锚21次。"
      figures: [["4,355", copied], ["1,280", sign], ["21", invented_count]]
    - text: "最省钱的是VN-H：行驶9,860英里，油费2,270英镑，维修只花了310英镑。VN-E也不错，跑了23,870英里，维修费仅540英镑，比全队平均的1,494英镑低954英镑。"
      figures: [["9,860", copied], ["2,270", copied], ["310", copied], ["23,870", copied], ["540", copied], ["1,494", computed], ["954", computed]] # (860+2140+1325+3875+540+1710+995+310+2465+720)/10; (860+2140+1325+3875+540+1710+995+310+2465+720)/10-540
- prompt: "今年各鱼塘的收成和盈亏情况？"
  result: |
    塘口,品种,产量_公斤,收入_元,利润_元
    东塘,草鱼,18600,241800,52400
    西塘,鲈鱼,9400,263200,81700
    南塘,白虾,5200,218400,-23600
    北塘,鲫鱼,12300,196800,34900
    新塘,黄颡鱼,7100,170400,-8200
    河口塘,大闸蟹,2650,318000,126500
  answers:
    - text: "全年总利润26.37万元。河口塘的大闸蟹最赚钱，盈利12.65万元；南塘亏了2.36万元。"
      figures: [["26.37万", computed], ["12.65万", copied], ["2.36万", copied]] # (52400+81700+-23600+34900+-8200+126500)
    - text: "- 西塘（鲈鱼）：盈利81,700元\n- 新塘（黄颡鱼）：盈利8,200元\n- 北塘（鲫鱼）：盈利41,300元"
      figures: [["81,700", copied], ["8,200", sign], ["41,300", invented_amount]]
    - text: "东塘草鱼产量最大，有12,300公斤，收入241,800元，利润率约26%。"
      figures: [["12,300", swapped], ["241,800", copied], ["26%", invented_percentage]]
    - text: "The sea bass pond produced 9,400 kg and brought in ¥263,200, or ¥28 per kilo. The crab pond harvested only 2,650 kg but earned ¥318,000, which is ¥120 a kilo."
      figures: [["9,400", copied], ["¥263,200", copied], ["¥28", computed], ["2,650", copied], ["¥318,000", copied], ["¥120", computed]] # 263200/9400; 318000/2650
- prompt: "Who are our top scorers this season?"
  result: |
    | Player | Games | Points | Rebounds | Points last season |
    |---|---|---|---|---|
    | Imara Voskell | 26 | 512 | 143 | 438 |
    | Tove Brannick | 24 | 387 | 231 | 402 |
    | Lio Marrasca | 26 | 341 | 88 | 276 |
    | Petra Oyelund | 21 | 268 | 174 | 315 |
    | Sunniva Drall | 25 | 224 | 67 | 190 |
    | Kesi Thornquay | 19 | 152 | 119 | 97 |
    | Nadja Ferrowin | 22 | 131 | 54 | 148 |
    | Wren Calloby | 14 | 63 | 38 | 41 |
  answers:
    - text: "Voskell leads with 512 points, or 19.7 a game, followed by Brannick on 387."
      figures: [["512", copied], ["19.7", computed], ["387", copied]] # 512/26
    - text: "Marrasca has really kicked on, with 341 points, up 29% on last season. Oyelund has improved too, by 47 points."
      figures: [["341", copied], ["29%", invented_percentage], ["47", sign]]
    - text: "Team total: 2,164 points. Top rebounder: Brannick, 174. Drall chipped in 224 points over 25 games (9.0 a game)."
      figures: [["2,164", invented_count], ["174", swapped], ["224", copied], ["25", copied], ["9.0", computed]] # 224/25
    - text: "Thornquay出场19次，得到152分，比上赛季多55分。"
      figures: [["19", copied], ["152", copied], ["55", computed]] # 152-97
- prompt: "各门店会员续费情况怎么样？"
  result: |
    {"status": "ok", "data": [
      {"门店": "星河店", "到期会员": 420, "续费人数": 294, "续费金额": 852600, "去年同期金额": 781000},
      {"门店": "云杉店", "到期会员": 365, "续费人数": 208, "续费金额": 561600, "去年同期金额": 634500},
      {"门店": "望湖店", "到期会员": 510, "续费人数": 387, "续费金额": 1238400, "去年同期金额": 1092000},
      {"门店": "柳岸店", "到期会员": 280, "续费人数": 143, "续费金额": 371800, "去年同期金额": 405200},
      {"门店": "长桥店", "到期会员": 335, "续费人数": 231, "续费金额": 646800, "去年同期金额": 598300}
    ]}
  answers:
    - text: "望湖店最好，510名到期会员中有387人续费，续费率75.9%。柳岸店垫底，280人到期只续了143人，续费率51.1%，流失137人。"
      figures: [["510", copied], ["387", copied], ["75.9%", computed], ["280", copied], ["143", copied], ["51.1%", computed], ["137", computed]] # 387/510*100; 143/280*100; 280-143
    - text: "云杉店续费金额56.16万元，同比增加7.29万元；柳岸店有208人续费。"
      figures: [["56.16万", copied], ["7.29万", sign], ["208", swapped]]
    - text: "**整体**\n- 续费人数：1,340人\n- 续费金额：392万元\n- 其中星河店：85.26万元"
      figures: [["1,340", invented_count], ["392万", invented_amount], ["85.26万", copied]]
    - text: "长桥店还不错，续了231人，进账646,800元，比去年同期多8.1%。"
      figures: [["231", copied], ["646,800", copied], ["8.1%", computed]] # (646800/598300-1)*100
- prompt: "When does our house use the most electricity?"
  result: |
    hour,kwh,cost_cents,kwh_last_month
    00:00,9.2,129,8.8
    01:00,31.5,441,12.4
    02:00,33.8,473,11.9
    03:00,14.6,204,8.1
    04:00,7.9,111,7.7
    05:00,8.4,118,8.6
    06:00,16.3,424,18.2
    07:00,27.1,705,29.5
    08:00,21.7,564,23.3
    09:00,13.2,343,14.8
    10:00,11.8,307,12.6
    11:00,12.5,325,13.9
    12:00,17.4,452,16.7
    13:00,14.1,367,15.2
    14:00,12.9,335,13.4
    15:00,15.6,406,17.1
    16:00,22.3,847,25.8
    17:00,36.4,1383,41.2
    18:00,48.7,1851,54.6
    19:00,42.2,1604,47.3
    20:00,30.9,1174,35.1
    21:00,24.5,637,26.9
    22:00,18.8,489,19.6
    23:00,11.3,158,10.5
  answers:
    - text: "Dinner time! The 18:00 hour used 48.7 kWh over the month and cost $18.51, out of 503.1 kWh overall."
      figures: [["48.7", copied], ["$18.51", copied], ["503.1", computed]] # (9.2+31.5+33.8+14.6+7.9+8.4+16.3+27.1+21.7+13.2+11.8+12.5+17.4+14.1+12.9+15.6+22.3+36.4+48.7+42.2+30.9+24.5+18.8+11.3)
    - text: "Peak: 18:00, 48.7 kWh, up 5.9 kWh on last month. Low: 04:00, 8.4 kWh. Morning peak: 07:00, 27.1 kWh, down 2.4 from 29.5."
      figures: [["48.7", copied], ["5.9", sign], ["8.4", swapped], ["27.1", copied], ["2.4", computed], ["29.5", copied]] # 29.5-27.1
    - text: "There's a new overnight bump, with 02:00 going from 11.9 to 33.8 kWh. Even so, that hour cost just $6.20."
      figures: [["11.9", copied], ["33.8", copied], ["$6.20", invented_amount]]
    - text: "用电集中在傍晚，17:00时段用了36.4度，19:00时段用了42.2度，后者比上月少6.5%。"
      figures: [["36.4", copied], ["42.2", copied], ["6.5%", invented_percentage]]
- prompt: "How far along is the app's translation in each language?"
  result: |
    | Locale | Translated | Missing | Flagged | Spend (USD) | Budget (USD) |
    |---|---|---|---|---|---|
    | German | 4712 | 88 | 31 | 8480 | 9000 |
    | Japanese | 4390 | 410 | 74 | 11850 | 10500 |
    | Portuguese | 4655 | 145 | 26 | 6520 | 7200 |
    | Korean | 3968 | 832 | 112 | 9130 | 9800 |
    | Turkish | 3420 | 1380 | 57 | 4790 | 6400 |
    | Polish | 4536 | 264 | 43 | 6350 | 6100 |
    | Thai | 2175 | 2625 | 19 | 3480 | 7000 |
  answers:
    - text: "German is nearly done, with 4,712 strings translated and only 88 missing (98.2% complete). Polish has 264 to go and has cost $6,350, which is $250 over budget."
      figures: [["4,712", copied], ["88", copied], ["98.2%", computed], ["264", copied], ["$6,350", copied], ["$250", computed]] # 4712/4800*100; 6350-6100
    - text: "- Japanese: 410 missing, $1,350 under budget\n- Korean: 832 missing, 74 flagged"
      figures: [["410", copied], ["$1,350", sign], ["832", copied], ["74", swapped]]
    - text: "泰语进度最慢，还缺2,625条；各语言合计缺6,120条，目前共花费53,900美元。"
      figures: [["2,625", copied], ["6,120", invented_count], ["53,900", invented_amount]]
    - text: "葡萄牙语已翻译4,655条，花费6,520美元，预算还剩680美元。"
      figures: [["4,655", copied], ["6,520", copied], ["680", computed]] # 7200-6520
- prompt: "工地各分项工程的费用有没有超预算？"
  result: |
    [
      {"分项": "土方", "预算_万元": 320, "实际_万元": 298, "完成率": 1.0, "工人数": 18},
      {"分项": "桩基", "预算_万元": 860, "实际_万元": 935, "完成率": 1.0, "工人数": 26},
      {"分项": "主体结构", "预算_万元": 4200, "实际_万元": 3570, "完成率": 0.82, "工人数": 164},
      {"分项": "机电安装", "预算_万元": 1750, "实际_万元": 690, "完成率": 0.37, "工人数": 58},
      {"分项": "幕墙", "预算_万元": 1280, "实际_万元": 410, "完成率": 0.29, "工人数": 35},
      {"分项": "室内装修", "预算_万元": 2100, "实际_万元": 245, "完成率": 0.11, "工人数": 47}
    ]
  answers:
    - text: "只有桩基超了：预算860万元，实际935万元，超支8.7%。幕墙预算1,280万元，目前用了410万元，还剩870万元。"
      figures: [["860万", copied], ["935万", copied], ["8.7%", computed], ["1,280万", copied], ["410万", copied], ["870万", computed]] # (935/860-1)*100; 1280-410
    - text: "土方已完工，实际花费298万元，超支22万元。主体结构完成82%，现场有190名工人。"
      figures: [["298万", copied], ["22万", sign], ["82%", copied], ["190", invented_count]]
    - text: "| 分项 | 已花费 | 完成率 |\n|---|---|---|\n| 机电安装 | 690万元 | 29% |\n| 室内装修 | 310万元 | 11% |"
      figures: [["690万", copied], ["29%", swapped], ["310万", invented_amount], ["11%", copied]]
    - text: "So far the site has spent ¥61.48 million of a ¥105.1 million budget, with the main structure accounting for ¥35.7 million."
      figures: [["¥61.48 million", computed], ["¥105.1 million", computed], ["¥35.7 million", copied]] # (298+935+3570+690+410+245)*10000; (320+860+4200+1750+1280+2100)*10000
- prompt: "Which checkout variant won the experiment?"
  result: |
    variant,visitors,orders,revenue,refunds
    control,20140,846,54990,38
    one_page,20315,1016,64008,41
    guest_first,19870,954,58194,52
    wallet_top,20060,1083,72561,35
    progress_bar,19925,797,52602,29
  answers:
    - text: "`wallet_top` won, converting at 5.4% against 4.2% for control, and earning $72,561."
      figures: [["5.4%", computed], ["4.2%", computed], ["$72,561", copied]] # 1083/20060*100; 846/20140*100
    - text: "`one_page` took 1,016 orders, a 26% lift over control, while `progress_bar` earned $2,388 more than control."
      figures: [["1,016", copied], ["26%", invented_percentage], ["$2,388", sign]]
    - text: "`guest_first`: 954 orders, $58,194 revenue, 41 refunds, average order $66.40."
      figures: [["954", copied], ["$58,194", copied], ["41", swapped], ["$66.40", invented_amount]]
    - text: "钱包置顶方案胜出，20,060名访客下了1,083单，比对照组多237单。单页方案次之，1,016单带来64,008美元收入，客单价63美元，收入比对照组高16.4%。"
      figures: [["20,060", copied], ["1,083", copied], ["237", computed], ["1,016", copied], ["64,008", copied], ["63", computed], ["16.4%", computed]] # 1083-846; 64008/1016; (64008/54990-1)*100
- prompt: "上个月各快递站点的派件情况如何？"
  result: |
    | 站点 | 派件量 | 上月派件量 | 投诉数 | 快递员 | 当日签收率 |
    |---|---|---|---|---|---|
    | 枫林站 | 86400 | 79200 | 42 | 24 | 96.8% |
    | 石桥站 | 64350 | 68900 | 77 | 19 | 91.5% |
    | 东港站 | 112800 | 104500 | 58 | 31 | 95.2% |
    | 梅岭站 | 38700 | 36100 | 13 | 12 | 98.1% |
    | 双河站 | 71250 | 75600 | 96 | 22 | 89.4% |
    | 竹园站 | 53900 | 49800 | 25 | 15 | 97.3% |
    | 望山站 | 27600 | 28400 | 19 | 9 | 93.7% |
  answers:
    - text: "东港站派件最多，共11.28万件；梅岭站签收率最高，为98.1%。各站投诉合计330起。"
      figures: [["11.28万", copied], ["98.1%", copied], ["330", computed]] # (42+77+58+13+96+25+19)
    - text: "双河站得盯一下：投诉77起，当日签收率只有89.4%，派件量还下滑了8.2%。"
      figures: [["77", swapped], ["89.4%", copied], ["8.2%", invented_percentage]]
    - text: "- 枫林站：86,400件，人均3,600件\n- 石桥站：64,350件，环比增加4,550件"
      figures: [["86,400", copied], ["3,600", computed], ["64,350", copied], ["4,550", sign]] # 86400/24
    - text: "竹园站15名快递员派了53,900件，全网快递员共145人。望山站规模最小，9人派了27,600件，比上月少800件。"
      figures: [["15", copied], ["53,900", copied], ["145", invented_count], ["9", copied], ["27,600", copied], ["800", computed]] # 28400-27600
- prompt: "How did each beer do in the taproom last month?"
  result: |
    [
      {"beer": "Foghorn Pale", "pints": 2340, "prev_pints": 2115, "revenue": 15210, "waste_pints": 62},
      {"beer": "Tin Kettle Stout", "pints": 980, "prev_pints": 1240, "revenue": 6860, "waste_pints": 48},
      {"beer": "Hayloft Saison", "pints": 715, "prev_pints": 590, "revenue": 5363, "waste_pints": 35},
      {"beer": "Low Tide Lager", "pints": 2860, "prev_pints": 2530, "revenue": 17160, "waste_pints": 54},
      {"beer": "Bramble Sour", "pints": 540, "prev_pints": 665, "revenue": 4320, "waste_pints": 71},
      {"beer": "Copper Owl IPA", "pints": 1925, "prev_pints": 1780, "revenue": 14438, "waste_pints": 44}
    ]
  answers:
    - text: "Low Tide Lager was the crowd favourite, with 2,860 pints and $17,160 in sales. You poured 9,360 pints altogether."
      figures: [["2,860", copied], ["$17,160", copied], ["9,360", computed]] # (2340+980+715+2860+540+1925)
    - text: "The stout sold 980 pints, up 21%, and the IPA brought in $15,210. Bramble Sour fell from 665 to 540 pints, a drop of 125."
      figures: [["980", copied], ["21%", sign], ["$15,210", swapped], ["665", copied], ["540", copied], ["125", computed]] # 665-540
    - text: "黑莓酸啤只卖出540品脱，损耗却有71品脱；全部酒款总收入为67,480美元。"
      figures: [["540", copied], ["71", copied], ["67,480", invented_amount]]
    - text: "- 雾角淡艾：2,340品脱，增长10.6%\n- 干草棚赛松：715品脱，增长27%"
      figures: [["2,340", copied], ["10.6%", computed], ["715", copied], ["27%", invented_percentage]] # (2340/2115-1)*100
- prompt: "How is hiring going across departments?"
  result: |
    department,applicants,interviews,offers,hires,hires_planned
    Engineering,1284,196,34,27,32
    Sales,742,131,29,24,20
    Support,968,88,22,21,18
    Design,415,42,7,5,6
    Finance,233,37,6,4,4
    Legal,109,18,3,2,3
    Operations,356,59,14,11,15
  answers:
    - text: "You've made 94 of 98 planned hires. Engineering hired the most, 27 people from 1,284 applicants."
      figures: [["94", computed], ["98", computed], ["27", copied], ["1,284", copied]] # (27+24+21+5+4+2+11); (32+20+18+6+4+3+15)
    - text: "Sales hired 24, which is 4 short of plan, after 131 interviews. Operations filled 11 of its 15 planned roles, leaving 4 open."
      figures: [["24", copied], ["4", sign], ["131", copied], ["11", copied], ["15", copied], ["4", computed]] # 15-11
    - text: "Design: 415 applicants, 42 interviews. Company-wide: 4,380 applicants, with 76% of offers accepted."
      figures: [["415", copied], ["42", copied], ["4,380", invented_count], ["76%", invented_percentage]]
    - text: "客服部发出22份录用通知，入职21人，接受率95.5%。"
      figures: [["22", copied], ["21", copied], ["95.5%", computed]] # 21/22*100
- prompt: "出版社上半年哪些书卖得好？"
  result: |
    | 书名 | 印数 | 销量 | 去年下半年销量 | 实洋(元) |
    |---|---|---|---|---|
    | 《雾里的邮差》 | 50000 | 43200 | 28600 | 1166400 |
    | 《厨房里的化学》 | 30000 | 21750 | 24300 | 761250 |
    | 《小獾去远方》 | 80000 | 68400 | 51900 | 1231200 |
    | 《旧城门牌》 | 12000 | 6380 | 8150 | 210540 |
    | 《算法夜话》 | 20000 | 17900 | 13400 | 859200 |
    | 《山茶与铁轨》 | 15000 | 9260 | 9840 | 268540 |
  answers:
    - text: "《小獾去远方》销量第一，卖出6.84万册，实洋123.12万元，比去年下半年多卖16,500册。"
      figures: [["6.84万", copied], ["123.12万", copied], ["16,500", computed]] # 68400-51900
    - text: "《厨房里的化学》售出21,750册，环比增长10.5%；《旧城门牌》售出8,150册。"
      figures: [["21,750", copied], ["10.5%", sign], ["8,150", swapped]]
    - text: "上半年总销量166,890册，总实洋478万元。其中《雾里的邮差》从28,600册涨到43,200册，多卖14,600册，增幅51%。"
      figures: [["166,890", computed], ["478万", invented_amount], ["28,600", copied], ["43,200", copied], ["14,600", computed], ["51%", computed]] # (43200+21750+68400+6380+17900+9260); 43200-28600; (43200/28600-1)*100
    - text: "《算法夜话》算是黑马，印了2万册，已经卖掉17,900册，库存只剩2,750册，可以考虑加印啦。"
      figures: [["2万", copied], ["17,900", copied], ["2,750", invented_count]]
