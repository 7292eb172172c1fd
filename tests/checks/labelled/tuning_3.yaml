# Made-up data, model-written and model-labelled. A comment after `figures` recomputes that answer's computed figures.
- prompt: "How did our stores do against target in March?"
  result: |
    | Store | Sales | Target | Transactions | Returns |
    |---|---|---|---|---|
    | Harbor Point | 184250 | 175000 | 3912 | 148 |
    | Elm Street | 96480 | 110000 | 2307 | 121 |
    | Northgate | 142730 | 140000 | 3184 | 96 |
    | Riverside | 78915 | 85000 | 1866 | 74 |
    | Airport | 211640 | 198000 | 5478 | 63 |
    | Old Town | 65320 | 62500 | 1529 | 41 |
  answers:
    - text: "Airport led March with **$211,640** in sales, $13,640 above target. Across all stores, sales came to $779,335 against a target of $770,500."
      figures: [["$211,640", copied], ["$13,640", computed], ["$779,335", computed], ["$770,500", computed]] # 211640-198000; (184250+96480+142730+78915+211640+65320); (175000+110000+140000+85000+198000+62500)
    - text: "Elm Street sold $96,480, beating its $110,000 target by $13,520. It also handled 148 returns."
      figures: [["$96,480", copied], ["$110,000", copied], ["$13,520", sign], ["148", swapped]]
    - text: "Harbor Point brought in about $184k from 3,912 transactions, 8.4% ahead of target. Northgate cleared its $140,000 target by $2,730."
      figures: [["$184k", copied], ["3,912", copied], ["8.4%", invented_percentage], ["$140,000", copied], ["$2,730", computed]] # 142730-140000
    - text: "机场店交易5,478笔，为各店最多；老城店销售额为65,320美元，退货57笔。河滨店销售额78,915美元，距目标还差6,085美元。"
      figures: [["5,478", copied], ["65,320", copied], ["57", invented_count], ["78,915", copied], ["6,085", computed]] # 85000-78915
- prompt: "Which ad campaigns gave the best return last month?"
  result: |
    [
      {"campaign": "Brand Search", "spend": 8420.5, "clicks": 15230, "conversions": 912, "revenue": 54720},
      {"campaign": "Spring Lookbook", "spend": 12750, "clicks": 21480, "conversions": 387, "revenue": 26315},
      {"campaign": "Cart Retargeting", "spend": 4980.25, "clicks": 7645, "conversions": 458, "revenue": 31140},
      {"campaign": "Video Prospecting", "spend": 15600, "clicks": 18920, "conversions": 164, "revenue": 11890},
      {"campaign": "Affiliate Push", "spend": 6310, "clicks": 9870, "conversions": 296, "revenue": 19425}
    ]
  answers:
    - text: "Brand Search had the best return: $54,720 in revenue on $8,420.50 of spend, a ROAS of 6.5x. Cart Retargeting was close behind at 6.25x."
      figures: [["$54,720", copied], ["$8,420.50", copied], ["6.5x", computed], ["6.25x", computed]] # 54720/8420.5; 31140/4980.25
    - text: "Video Prospecting cost $15,600 and earned $3,710 more than it spent, with 190 conversions. Affiliate Push spent $6,310 and returned $3.08 per dollar."
      figures: [["$15,600", copied], ["$3,710", sign], ["190", invented_count], ["$6,310", copied], ["$3.08", computed]] # 19425/6310
    - text: "Spring Lookbook drew the most clicks (21,480) and converted 458 of them, at roughly $41.20 per conversion."
      figures: [["21,480", copied], ["458", swapped], ["$41.20", invented_amount]]
    - text: "购物车再营销花费约4,980美元，带来收入3.11万美元，点击转化率为7.8%。"
      figures: [["4,980", copied], ["3.11万", copied], ["7.8%", invented_percentage]]
- prompt: "各门店上周的营业情况怎么样？"
  result: |
    门店,营业额,订单数,客单价,环比
    滨江店,128640,1072,120.0,6.4%
    大学城店,74520,1380,54.0,-8.2%
    高新店,156780,1206,130.0,11.5%
    老街店,61370,722,85.0,-3.7%
    万象店,189200,1720,110.0,2.9%
    湖畔店,93100,665,140.0,-12.6%
    机场路店,52080,840,62.0,4.1%
  answers:
    - text: "上周各店合计营业额755,690元，万象店以18.92万元居首，占25.0%。高新店增长最快，环比上升11.5%。"
      figures: [["755,690", computed], ["18.92万", copied], ["25.0%", computed], ["11.5%", copied]] # (128640+74520+156780+61370+189200+93100+52080); 189200/(128640+74520+156780+61370+189200+93100+52080)*100
    - text: "湖畔店客单价最高，为140元，营业额93,100元，环比增长12.6%。老街店的722笔订单带来61,370元。"
      figures: [["140", copied], ["93,100", copied], ["12.6%", sign], ["722", copied], ["61,370", copied]]
    - text: "大学城店共接单1,206笔，客单价54元，营业额比老街店多15,400元。"
      figures: [["1,206", swapped], ["54", copied], ["15,400", invented_amount]]
    - text: "The Riverside store took ¥128,640 from 1,135 orders, up 6.4% week over week. The High-Tech store took ¥156,780, or ¥28,140 more."
      figures: [["¥128,640", copied], ["1,135", invented_count], ["6.4%", copied], ["¥156,780", copied], ["¥28,140", computed]] # 156780-128640
- prompt: "Show me budget versus actual by department for Q2."
  result: |
    | Department | Budget | Actual | Variance | Headcount |
    |---|---|---|---|---|
    | Engineering | 820000 | 867400 | 47400 | 46 |
    | Marketing | 415000 | 382650 | -32350 | 17 |
    | Sales | 560000 | 591200 | 31200 | 33 |
    | Support | 238000 | 229100 | -8900 | 24 |
    | Finance | 164000 | 158750 | -5250 | 9 |
    | Legal | 122000 | 149800 | 27800 | 5 |
    | Facilities | 197000 | 193400 | -3600 | 7 |
    | People | 143000 | 151900 | 8900 | 8 |
  answers:
    - text: "Q2 spending totalled **$2,724,200**, which is $65,200 over budget. Engineering had the largest overrun at $47,400."
      figures: [["$2,724,200", computed], ["$65,200", computed], ["$47,400", copied]] # (867400+382650+591200+229100+158750+149800+193400+151900); (47400-32350+31200-8900-5250+27800-3600+8900)
    - text: "Marketing went $32,350 over its $415,000 budget, while Legal overspent by 18.5%. Support spent $229,100, or 96.3% of its budget."
      figures: [["$32,350", sign], ["$415,000", copied], ["18.5%", invented_percentage], ["$229,100", copied], ["96.3%", computed]] # 229100/238000*100
    - text: "法务部实际支出149,800美元，超出预算27,800美元，超支比例达22.8%。"
      figures: [["149,800", copied], ["27,800", copied], ["22.8%", computed]] # 27800/122000*100
    - text: "销售部预算为56万美元，实际支出60.7万美元，部门现有24人。"
      figures: [["56万", copied], ["60.7万", invented_amount], ["24", swapped]]
- prompt: "Break down our MRR by plan."
  result: |
    {"rows": [
      {"plan": "Starter", "subscribers": 4218, "price_usd": 9, "mrr": 37962, "churn_rate": 0.068, "net_adds": -137},
      {"plan": "Plus", "subscribers": 2641, "price_usd": 19, "mrr": 50179, "churn_rate": 0.042, "net_adds": 86},
      {"plan": "Pro", "subscribers": 1187, "price_usd": 49, "mrr": 58163, "churn_rate": 0.027, "net_adds": 112},
      {"plan": "Team", "subscribers": 364, "price_usd": 129, "mrr": 46956, "churn_rate": 0.019, "net_adds": 23},
      {"plan": "Enterprise", "subscribers": 42, "price_usd": 890, "mrr": 37380, "churn_rate": 0.008, "net_adds": -3}
    ]}
  answers:
    - text: "Total MRR is $230,640 from 8,452 subscribers. Pro contributes the most at $58,163, with churn of only 2.7%."
      figures: [["$230,640", computed], ["8,452", computed], ["$58,163", copied], ["2.7%", copied]] # (37962+50179+58163+46956+37380); (4218+2641+1187+364+42)
    - text: "Starter is the biggest plan by volume with 4,218 subscribers and gained a net 137 this month, though its churn is 6.8%. Net adds across all plans came to 81."
      figures: [["4,218", copied], ["137", sign], ["6.8%", copied], ["81", computed]] # (-137+86+112+23-3)
    - text: "- **Plus:** $50,179 MRR, 2.7% churn\n- **Team:** $46,956 MRR, 391 subscribers"
      figures: [["$50,179", copied], ["2.7%", swapped], ["$46,956", copied], ["391", invented_count]]
    - text: "企业版只有42个订阅客户，却贡献了37,380美元的月经常性收入，占总额的19.4%。"
      figures: [["42", copied], ["37,380", copied], ["19.4%", invented_percentage]]
- prompt: "What does occupancy look like across our buildings?"
  result: |
    building,units,occupied,avg_rent,arrears
    Alder Court,84,79,1650,4920
    Birchwood Flats,120,103,1425,12780
    Canal Lofts,56,55,2310,0
    Dover Terrace,72,61,1280,8640
    Easton Mews,38,36,1895,1760
    Foundry House,145,138,2040,6350
  answers:
    - text: "472 of 515 units are occupied, or 91.7%. Birchwood Flats has the most vacancies and the highest arrears, at $12,780."
      figures: [["472", computed], ["515", computed], ["91.7%", computed], ["$12,780", copied]] # (79+103+55+61+36+138); (84+120+56+72+38+145); (79+103+55+61+36+138)/(84+120+56+72+38+145)*100
    - text: "Canal Lofts is nearly full, with 55 of 56 units let at an average of $2,040. Dover Terrace trails at 81% occupancy."
      figures: [["55", copied], ["56", copied], ["$2,040", swapped], ["81%", invented_percentage]]
    - text: "Foundry House has 138 occupied units and 12 vacant ones. Its average rent is $615 lower than at Birchwood Flats."
      figures: [["138", copied], ["12", invented_count], ["$615", sign]]
    - text: "Alder Court 共有84套房，已出租79套，平均月租1,650美元，欠租4,920美元。该楼出租率约为94%。"
      figures: [["84", copied], ["79", copied], ["1,650", copied], ["4,920", copied], ["94%", computed]] # 79/84*100
- prompt: "大促期间各品类的销售表现如何？"
  result: |
    {"data": [
      {"品类": "女装", "成交额": 3862000, "订单量": 21450, "退货率": 0.284, "同比": 0.126},
      {"品类": "美妆", "成交额": 2947500, "订单量": 16380, "退货率": 0.063, "同比": 0.218},
      {"品类": "家电", "成交额": 5120800, "订单量": 3260, "退货率": 0.041, "同比": -0.074},
      {"品类": "食品", "成交额": 1438600, "订单量": 28770, "退货率": 0.018, "同比": 0.093},
      {"品类": "母婴", "成交额": 1876300, "订单量": 9120, "退货率": 0.052, "同比": -0.035},
      {"品类": "数码", "成交额": 4395200, "订单量": 4810, "退货率": 0.077, "同比": 0.159}
    ]}
  answers:
    - text: "家电成交额最高，达512.08万元，但同比下降7.4%；美妆增速最快，为21.8%。全部品类合计成交1964万元。"
      figures: [["512.08万", copied], ["7.4%", copied], ["21.8%", copied], ["1964万", computed]] # (3862000+2947500+5120800+1438600+1876300+4395200)/1e4
    - text: "母婴品类成交187.63万元，同比增长3.5%，退货率为6.3%。食品成交143.86万元，平均每单约50元。"
      figures: [["187.63万", copied], ["3.5%", sign], ["6.3%", swapped], ["143.86万", copied], ["50", computed]] # 1438600/28770
    - text: "食品订单量最多，共28,770单，比女装多6,850单；女装退货率高达28.4%。"
      figures: [["28,770", copied], ["6,850", invented_count], ["28.4%", copied]]
    - text: "数码品类成交439.5万元，比家电少72.56万元，平均每单约1,040元。"
      figures: [["439.5万", copied], ["72.56万", computed], ["1,040", invented_amount]] # 512.08-439.52
- prompt: "Which menu items have the best margins?"
  result: |
    | Item | Price | Food cost | Sold | Gross profit |
    |---|---|---|---|---|
    | Mushroom risotto | 21.00 | 5.40 | 186 | 2901.60 |
    | Seared salmon | 28.50 | 11.20 | 214 | 3702.20 |
    | Smash burger | 16.00 | 5.10 | 472 | 5144.80 |
    | Caesar salad | 12.50 | 2.90 | 258 | 2476.80 |
    | Lamb shank | 32.00 | 14.60 | 97 | 1687.80 |
    | Margherita | 15.00 | 3.20 | 391 | 4613.80 |
    | Tiramisu | 9.50 | 2.30 | 233 | 1677.60 |
  answers:
    - text: "The Margherita has the best margin at **78.7%**, selling for $15 with a food cost of $3.20. The smash burger earned the most overall, $5,144.80."
      figures: [["78.7%", computed], ["$15", copied], ["$3.20", copied], ["$5,144.80", copied]] # (15-3.2)/15*100
    - text: "Lamb shank is the weakest: it costs $14.60 to make and sells for $32, a 48% margin. Only 186 were sold. By comparison, the Caesar salad clears $9.60 a plate on a $12.50 price."
      figures: [["$14.60", copied], ["$32", copied], ["48%", invented_percentage], ["186", swapped], ["$9.60", computed], ["$12.50", copied]] # 12.5-2.9
    - text: "香煎三文鱼售出214份，毛利3,702.20美元，比蘑菇烩饭少800.60美元。"
      figures: [["214", copied], ["3,702.20", copied], ["800.60", sign]]
    - text: "汉堡卖出472份，比玛格丽特披萨多81份；提拉米苏的毛利为1,845美元。"
      figures: [["472", copied], ["81", computed], ["1,845", invented_amount]] # 472-391
- prompt: "Summarize monthly cash flow for last year."
  result: |
    month,inflow,outflow,net,closing_balance
    2024-01,312400,298150,14250,434250
    2024-02,287900,305600,-17700,416550
    2024-03,354200,321750,32450,449000
    2024-04,331800,340900,-9100,439900
    2024-05,368500,329300,39200,479100
    2024-06,392100,351450,40650,519750
    2024-07,305700,362800,-57100,462650
    2024-08,298300,317200,-18900,443750
    2024-09,376900,334600,42300,486050
    2024-10,401250,348700,52550,538600
    2024-11,455800,389400,66400,605000
    2024-12,487600,412950,74650,679650
  answers:
    - text: "The year closed with $679,650 in cash after a net inflow of $259,650. December was the strongest month at $74,650, and 4 months were negative."
      figures: [["$679,650", copied], ["$259,650", computed], ["$74,650", copied], ["4", computed]] # (14250-17700+32450-9100+39200+40650-57100-18900+42300+52550+66400+74650); sum(x<0 for x in [14250,-17700,32450,-9100,39200,40650,-57100,-18900,42300,52550,66400,74650])
    - text: "July produced a surplus of $57,100, with $305,700 coming in, and ended on a balance of $443,750. First-quarter inflows totalled $954,500, with March the highest at $354,200."
      figures: [["$57,100", sign], ["$305,700", copied], ["$443,750", swapped], ["$954,500", computed], ["$354,200", copied]] # 312400+287900+354200
    - text: "Inflows peaked at $487.6k in December, up 9.6% on November. Monthly outflows averaged $327,800."
      figures: [["$487.6k", copied], ["9.6%", invented_percentage], ["$327,800", invented_amount]]
    - text: "10月现金流入401,250美元，流出348,700美元，净流入比9月增加10,250美元，月末余额为538,600美元。"
      figures: [["401,250", copied], ["348,700", copied], ["10,250", computed], ["538,600", copied]] # 52550-42300
- prompt: "各小区本月二手房成交情况如何？"
  result: |
    | 小区 | 成交套数 | 均价（元/㎡） | 环比 | 在售套数 |
    |---|---|---|---|---|
    | 翠湖苑 | 23 | 48600 | -2.3% | 186 |
    | 梧桐里 | 41 | 36200 | 1.8% | 312 |
    | 云栖府 | 12 | 72500 | -4.6% | 94 |
    | 锦绣家园 | 57 | 28900 | 0.7% | 428 |
    | 望江台 | 18 | 61300 | 3.2% | 127 |
    | 青禾公馆 | 29 | 42750 | -1.1% | 205 |
  answers:
    - text: "本月共成交180套，锦绣家园以57套居首，占31.7%。云栖府均价最高，为每平方米72,500元。"
      figures: [["180", computed], ["57", copied], ["31.7%", computed], ["72,500", copied]] # (23+41+12+57+18+29); 57/180*100
    - text: "望江台均价6.13万元/㎡，环比下跌3.2%，本月成交26套。青禾公馆成交29套，均价比望江台低18,550元/㎡。"
      figures: [["6.13万", copied], ["3.2%", sign], ["26", invented_count], ["29", copied], ["18,550", computed]] # 61300-42750
    - text: "梧桐里成交41套，均价42,750元/㎡，目前还有312套在售。各小区在售房源合计1,352套，锦绣家园最多，有428套。"
      figures: [["41", copied], ["42,750", swapped], ["312", copied], ["1,352", computed], ["428", copied]] # (186+312+94+428+127+205)
    - text: "Cuihu Garden recorded 23 sales at an average of ¥48,600 per square metre, down 3.9% from last month."
      figures: [["23", copied], ["¥48,600", copied], ["3.9%", invented_percentage]]
- prompt: "How did the last few email sends perform?"
  result: |
    [
      {"email": "Welcome series", "delivered": 12480, "opens": 7363, "clicks": 1872, "unsubscribes": 37, "revenue": 18640},
      {"email": "Weekend flash sale", "delivered": 86200, "opens": 24998, "clicks": 4310, "unsubscribes": 259, "revenue": 52375},
      {"email": "New arrivals", "delivered": 84750, "opens": 19493, "clicks": 2119, "unsubscribes": 144, "revenue": 21980},
      {"email": "Win-back", "delivered": 23160, "opens": 3242, "clicks": 417, "unsubscribes": 301, "revenue": 3865},
      {"email": "Loyalty bonus", "delivered": 31540, "opens": 14508, "clicks": 3469, "unsubscribes": 22, "revenue": 40210}
    ]
  answers:
    - text: "The weekend flash sale earned the most, $52,375 from 4,310 clicks. The welcome series had the best open rate at 59%."
      figures: [["$52,375", copied], ["4,310", copied], ["59%", computed]] # 7363/12480*100
    - text: "Win-back struggled, with 3,242 opens and 259 unsubscribes. It brought in just $4,420. Of the 23,160 emails delivered, only 1.8% led to a click."
      figures: [["3,242", copied], ["259", swapped], ["$4,420", invented_amount], ["23,160", copied], ["1.8%", computed]] # 417/23160*100
    - text: "Loyalty bonus reached 31,540 inboxes and made $18,230 less than New arrivals. Together the sends caused 815 unsubscribes."
      figures: [["31,540", copied], ["$18,230", sign], ["815", invented_count]]
    - text: "这几封邮件合计带来收入137,070美元，其中会员奖励邮件贡献40,210美元，退订仅22人。"
      figures: [["137,070", computed], ["40,210", copied], ["22", copied]] # (18640+52375+21980+3865+40210)
- prompt: "市场部上半年各项费用的预算执行情况？"
  result: |
    费用项目,预算（万元）,实际（万元）,执行率
    线上广告,480,526.4,109.7%
    线下活动,220,168.5,76.6%
    达人合作,310,357.2,115.2%
    内容制作,95,88.3,92.9%
    市场调研,60,34.8,58.0%
    公关传播,130,121.6,93.5%
    物料印刷,45,49.7,110.4%
  answers:
    - text: "上半年实际支出1,346.5万元，略高于1,340万元的预算。达人合作执行率最高，达115.2%。"
      figures: [["1,346.5", computed], ["1,340", computed], ["115.2%", copied]] # (526.4+168.5+357.2+88.3+34.8+121.6+49.7); (480+220+310+95+60+130+45)
    - text: "线下活动预算220万元，实际支出168.5万元，超支51.5万元。物料印刷支出49.7万元，比预算多4.7万元。"
      figures: [["220", copied], ["168.5", copied], ["51.5", sign], ["49.7", copied], ["4.7", computed]] # 49.7-45
    - text: "线上广告花费526.4万元，占总支出的43.6%；内容制作的执行率为93.5%。"
      figures: [["526.4", copied], ["43.6%", invented_percentage], ["93.5%", swapped]]
    - text: "市场调研只用了34.8万元，执行率58%，尚余25.2万元。"
      figures: [["34.8", copied], ["58%", copied], ["25.2", computed]] # 60-34.8
- prompt: "Which products are running low on stock?"
  result: |
    sku,product,on_hand,reorder_point,weekly_sales,unit_cost
    HW-101,Linen duvet cover,34,60,28,42.50
    HW-102,Bath towel set,215,120,47,18.75
    HW-103,Ceramic vase,12,40,19,11.20
    HW-104,Wool throw,88,50,16,36.00
    HW-105,Scented candle,146,200,132,4.85
    HW-106,Oak serving board,73,45,21,14.40
    HW-107,Glass carafe,9,30,14,8.60
    HW-108,Jute rug,57,25,6,64.00
    HW-109,Table lamp,41,35,11,29.90
    HW-110,Cotton napkins,324,150,68,3.15
  answers:
    - text: "4 products are below their reorder point. The glass carafe is most urgent, with 9 left and 14 selling per week."
      figures: [["4", computed], ["9", copied], ["14", copied]] # sum(a<b for a,b in zip([34,215,12,88,146,73,9,57,41,324],[60,120,40,50,200,45,30,25,35,150]))
    - text: "Scented candles stand at 146 units, 54 above the reorder point, and sell 132 a week at a unit cost of $3.15. Bath towel sets are comfortable at 215 units, about 4.6 weeks of cover."
      figures: [["146", copied], ["54", sign], ["132", copied], ["$3.15", swapped], ["215", copied], ["4.6", computed]] # 215/47
    - text: "You have 34 linen duvet covers against a reorder point of 60. Topping up the 26 missing would cost $1,260."
      figures: [["34", copied], ["60", copied], ["26", computed], ["$1,260", invented_amount]] # 60-34
    - text: "陶瓷花瓶库存仅剩12件，补货点为40件，每周约售出23件。需再进28件才能回到补货点，单件成本11.20美元。"
      figures: [["12", copied], ["40", copied], ["23", invented_count], ["28", computed], ["11.20", copied]] # 40-12
- prompt: "Show the checkout funnel by device."
  result: |
    {"rows": [
      {"device": "iOS app", "sessions": 64200, "carts": 9630, "orders": 3852, "revenue": 281196},
      {"device": "Android app", "sessions": 48700, "carts": 6331, "orders": 2191, "revenue": 138033},
      {"device": "Desktop web", "sessions": 91500, "carts": 10065, "orders": 4209, "revenue": 408273},
      {"device": "Mobile web", "sessions": 157300, "carts": 12584, "orders": 2674, "revenue": 155092},
      {"device": "Tablet", "sessions": 13800, "carts": 1518, "orders": 497, "revenue": 41748}
    ]}
  answers:
    - text: "The iOS app converts best, turning 6.0% of 64,200 sessions into orders. Mobile web has the most traffic but converts only 1.7%."
      figures: [["6.0%", computed], ["64,200", copied], ["1.7%", computed]] # 3852/64200*100; 2674/157300*100
    - text: "Desktop web generated $408,273 from 3,852 orders, which is 46% of all revenue. Its average order value is $97, against $73 on iOS."
      figures: [["$408,273", copied], ["3,852", swapped], ["46%", invented_percentage], ["$97", computed], ["$73", computed]] # 408273/4209; 281196/3852
    - text: "移动网页端有15.73万次访问、12,584次加购，订单比安卓应用少483单。"
      figures: [["15.73万", copied], ["12,584", copied], ["483", sign]]
    - text: "各端合计14,260笔订单；平板端收入41,748美元，客单价84美元。"
      figures: [["14,260", invented_count], ["41,748", copied], ["84", computed]] # 41748/497
- prompt: "Who owes us the most, and how overdue is it?"
  result: |
    | Customer | Current | 1-30 days | 31-60 days | Over 60 days | Total |
    |---|---|---|---|---|---|
    | Brindle Foods | $18,400 | $6,250 | $0 | $0 | $24,650 |
    | Corvane Supply | $9,800 | $14,300 | $11,750 | $22,600 | $58,450 |
    | Dunmarsh Hotels | $31,200 | $8,900 | $4,100 | $0 | $44,200 |
    | Eskett Retail | $0 | $3,450 | $7,800 | $15,900 | $27,150 |
    | Fallowby Cafes | $12,650 | $0 | $0 | $0 | $12,650 |
    | Glenrow Markets | $26,700 | $5,600 | $2,350 | $1,480 | $36,130 |
  answers:
    - text: "Corvane Supply owes the most, **$58,450**, and $22,600 of that is in the oldest bucket. Total receivables are $203,230."
      figures: [["$58,450", copied], ["$22,600", copied], ["$203,230", computed]] # (24650+58450+44200+27150+12650+36130)
    - text: "Dunmarsh Hotels owes $44,200, of which $26,700 is still current. Eskett Retail's overdue balance is $29,800. Fallowby Cafes owes the least, $12,650, or 6.2% of the total."
      figures: [["$44,200", copied], ["$26,700", swapped], ["$29,800", invented_amount], ["$12,650", copied], ["6.2%", computed]] # 12650/(24650+58450+44200+27150+12650+36130)*100
    - text: "Glenrow Markets has $36,130 outstanding, $11,480 less than Brindle Foods. About 34% of it is past due."
      figures: [["$36,130", copied], ["$11,480", sign], ["34%", invented_percentage]]
    - text: "Eskett Retail 欠款27,150美元且已全部逾期，其中账龄最长的部分为15,900美元，占58.6%。"
      figures: [["27,150", copied], ["15,900", copied], ["58.6%", computed]] # 15900/27150*100
- prompt: "各档会员本月的续费情况怎样？"
  result: |
    {"data": [
      {"会员类型": "连续包月", "到期人数": 48200, "续费人数": 39524, "单价": 19, "净增人数": 2140},
      {"会员类型": "月卡", "到期人数": 21600, "续费人数": 9072, "单价": 25, "净增人数": -1865},
      {"会员类型": "季卡", "到期人数": 12400, "续费人数": 6944, "单价": 68, "净增人数": -420},
      {"会员类型": "年卡", "到期人数": 7800, "续费人数": 5538, "单价": 218, "净增人数": 936},
      {"会员类型": "学生卡", "到期人数": 9500, "续费人数": 6080, "单价": 12, "净增人数": 1275},
      {"会员类型": "家庭卡", "到期人数": 3200, "续费人数": 2496, "单价": 328, "净增人数": 318}
    ]}
  answers:
    - text: "连续包月续费率最高，为82%，到期的48,200人中有39,524人续费；月卡最低，仅42%。"
      figures: [["82%", computed], ["48,200", copied], ["39,524", copied], ["42%", computed]] # 39524/48200*100; 9072/21600*100
    - text: "季卡单价68元，本月续费6,944人，会员净增加420人。连续包月净增2,140人，比学生卡多865人。"
      figures: [["68", copied], ["6,944", copied], ["420", sign], ["2,140", copied], ["865", computed]] # 2140-1275
    - text: "年卡有6,080人续费，单价218元；家庭卡到期3,200人，其中860人未续费。"
      figures: [["6,080", swapped], ["218", copied], ["3,200", copied], ["860", invented_count]]
    - text: "Student memberships grew by a net 1,275, and 6,080 members renewed at ¥12 each, bringing in ¥72,960."
      figures: [["1,275", copied], ["6,080", copied], ["¥12", copied], ["¥72,960", computed]] # 6080*12
- prompt: "How did the restaurant do each day last week?"
  result: |
    day,covers,food_sales,drink_sales,labor_cost,no_shows
    Monday,86,2838,946,1420,4
    Tuesday,104,3536,1248,1485,3
    Wednesday,121,4114,1573,1610,7
    Thursday,148,5180,2220,1795,9
    Friday,226,8362,4294,2640,18
    Saturday,253,9614,5060,2875,21
    Sunday,172,5676,1892,2130,11
  answers:
    - text: "Saturday was the busiest day, with 253 covers and $14,674 in combined sales. You served 1,110 guests over the week."
      figures: [["253", copied], ["$14,674", computed], ["1,110", computed]] # 9614+5060; (86+104+121+148+226+253+172)
    - text: "Friday's food sales were $8,362 and drinks added $4,294, with labor at 24.5% of sales. There were 21 no-shows that night."
      figures: [["$8,362", copied], ["$4,294", copied], ["24.5%", invented_percentage], ["21", swapped]]
    - text: "Sunday had 172 covers, up 81 from Saturday. No-shows for the week came to 64."
      figures: [["172", copied], ["81", sign], ["64", invented_count]]
    - text: "周一最清淡，仅接待86位客人，菜品销售额2,838美元，人工成本1,560美元。周二客人增至104位，酒水销售额比周一多302美元。"
      figures: [["86", copied], ["2,838", copied], ["1,560", invented_amount], ["104", copied], ["302", computed]] # 1248-946
- prompt: "各渠道的投放获客成本是多少？"
  result: |
    | 渠道 | 花费（元） | 线索数 | 成交数 | 获客成本（元） |
    |---|---|---|---|---|
    | 信息流 | 186000 | 4650 | 372 | 500 |
    | 搜索竞价 | 142800 | 2380 | 340 | 420 |
    | 短视频 | 225500 | 7520 | 410 | 550 |
    | 社群裂变 | 28600 | 1430 | 220 | 130 |
    | 电梯广告 | 96000 | 640 | 75 | 1280 |
    | 直播间 | 117000 | 3120 | 325 | 360 |
  answers:
    - text: "社群裂变的获客成本最低，仅130元；电梯广告最高，达1,280元，约为前者的9.8倍。"
      figures: [["130", copied], ["1,280", copied], ["9.8", computed]] # 1280/130
    - text: "短视频花费22.55万元，带来7,520条线索，线索成交率为6.9%，获客成本500元。直播间花费11.7万元，每条线索成本为37.5元。"
      figures: [["22.55万", copied], ["7,520", copied], ["6.9%", invented_percentage], ["500", swapped], ["11.7万", copied], ["37.5", computed]] # 117000/3120
    - text: "搜索竞价的获客成本为420元，比直播间低60元。各渠道总花费83.2万元。"
      figures: [["420", copied], ["60", sign], ["83.2万", invented_amount]]
    - text: "各渠道共成交1,742单，其中信息流372单，花费186,000元。"
      figures: [["1,742", computed], ["372", copied], ["186,000", copied]] # (372+340+410+220+75+325)
- prompt: "How is the investment portfolio doing this year?"
  result: |
    [
      {"holding": "Domestic equity fund", "cost_basis": 120000, "market_value": 138960, "gain_loss": 18960, "return_pct": 15.8},
      {"holding": "International equity fund", "cost_basis": 65000, "market_value": 69030, "gain_loss": 4030, "return_pct": 6.2},
      {"holding": "Long bond fund", "cost_basis": 80000, "market_value": 74320, "gain_loss": -5680, "return_pct": -7.1},
      {"holding": "Real estate trust", "cost_basis": 35000, "market_value": 31115, "gain_loss": -3885, "return_pct": -11.1},
      {"holding": "Gold fund", "cost_basis": 20000, "market_value": 24680, "gain_loss": 4680, "return_pct": 23.4},
      {"holding": "Money market", "cost_basis": 45000, "market_value": 47070, "gain_loss": 2070, "return_pct": 4.6}
    ]
  answers:
    - text: "The portfolio is worth **$385,175**, up 5.5% on cost. Gold did best at 23.4%, while the real estate trust lost 11.1%."
      figures: [["$385,175", computed], ["5.5%", computed], ["23.4%", copied], ["11.1%", copied]] # (138960+69030+74320+31115+24680+47070); (18960+4030-5680-3885+4680+2070)/(120000+65000+80000+35000+20000+45000)*100
    - text: "Your long bond fund gained $5,680 and is now worth $74,320. Domestic equity returned 15.8%. The equity funds together are worth $207,990, including $69,030 held internationally."
      figures: [["$5,680", sign], ["$74,320", copied], ["15.8%", copied], ["$207,990", computed], ["$69,030", copied]] # 138960+69030
    - text: "黄金基金市值24,680美元，盈利4,030美元；货币基金收益率为5.3%。国际股票基金的成本为65,000美元，收益率6.2%。"
      figures: [["24,680", copied], ["4,030", swapped], ["5.3%", invented_percentage], ["65,000", copied], ["6.2%", copied]]
    - text: "国内股票基金成本12万美元，现值138,960美元，浮盈18,960美元，是最大的持仓。"
      figures: [["12万", copied], ["138,960", copied], ["18,960", copied]]
- prompt: "Which discount codes were used most in November?"
  result: |
    | Code | Redemptions | Discount given | Revenue | New customers |
    |---|---|---|---|---|
    | WELCOME | 1,842 | $16,578 | $117,888 | 1,790 |
    | FREESHIP | 3,275 | $22,925 | $170,300 | 612 |
    | BUNDLE | 694 | $13,880 | $86,750 | 85 |
    | VIPNIGHT | 428 | $14,980 | $79,180 | 0 |
    | STUDENT | 957 | $7,656 | $44,022 | 403 |
    | COMEBACK | 316 | $4,740 | $21,488 | 0 |
    | REFER | 539 | $5,390 | $38,269 | 521 |
  answers:
    - text: "FREESHIP was the most used code, with 3,275 redemptions, or 40.7% of the total. It cost $22,925 and drove $170,300 in revenue."
      figures: [["3,275", copied], ["40.7%", computed], ["$22,925", copied], ["$170,300", copied]] # 3275/(1842+3275+694+428+957+316+539)*100
    - text: "WELCOME was redeemed 1,842 times and brought in 1,615 new customers, with an average order of $71. Across all codes you gave away $86,149 in discounts."
      figures: [["1,842", copied], ["1,615", invented_count], ["$71", invented_amount], ["$86,149", computed]] # (16578+22925+13880+14980+7656+4740+5390)
    - text: "BUNDLE generated $86,750 on $14,980 of discounts. It was used 266 more times than VIPNIGHT."
      figures: [["$86,750", copied], ["$14,980", swapped], ["266", computed]] # 694-428
    - text: "学生优惠码使用了957次，带来新客403人，比推荐码多118人。召回优惠码用得最少，仅316次，平均每次优惠15美元。"
      figures: [["957", copied], ["403", copied], ["118", sign], ["316", copied], ["15", computed]] # 4740/316
- prompt: "各分公司三季度的利润情况如何？"
  result: |
    分公司,营业收入（万元）,营业成本（万元）,期间费用（万元）,营业利润（万元）
    华东,8640,5875,1520,1245
    华南,6920,4913,1284,723
    华北,5380,4035,1162,183
    西南,3150,2520,786,-156
    华中,4270,3032,845,393
    东北,1860,1581,517,-238
    西北,1490,1073,362,55
  answers:
    - text: "三季度合计营业利润2,205万元，华东贡献1,245万元。西南和东北分别亏损156万元和238万元。"
      figures: [["2,205", computed], ["1,245", copied], ["156", copied], ["238", copied]] # (1245+723+183-156+393-238+55)
    - text: "东北分公司收入1,860万元，实现盈利238万元，期间费用为362万元。华中收入4,270万元，毛利为1,238万元。"
      figures: [["1,860", copied], ["238", sign], ["362", swapped], ["4,270", copied], ["1,238", computed]] # 4270-3032
    - text: "华南收入6,920万元，营业利润723万元，利润率13.2%。西北规模最小，收入1,490万元，只占公司总收入的4.7%。"
      figures: [["6,920", copied], ["723", copied], ["13.2%", invented_percentage], ["1,490", copied], ["4.7%", computed]] # 1490/(8640+6920+5380+3150+4270+1860+1490)*100
    - text: "East China led with revenue of ¥86.4 million and an operating margin of 14.4%. North China made a profit of just ¥2.46 million."
      figures: [["¥86.4 million", copied], ["14.4%", computed], ["¥2.46 million", invented_amount]] # 1245/8640*100
- prompt: "Which software subscriptions have unused seats?"
  result: |
    {"rows": [
      {"tool": "CRM", "seats": 120, "active_users": 94, "monthly_cost": 7800, "cost_per_seat": 65},
      {"tool": "Design suite", "seats": 35, "active_users": 31, "monthly_cost": 1925, "cost_per_seat": 55},
      {"tool": "Video meetings", "seats": 260, "active_users": 178, "monthly_cost": 3900, "cost_per_seat": 15},
      {"tool": "Project tracker", "seats": 210, "active_users": 196, "monthly_cost": 2520, "cost_per_seat": 12},
      {"tool": "BI dashboards", "seats": 60, "active_users": 22, "monthly_cost": 4200, "cost_per_seat": 70},
      {"tool": "Password manager", "seats": 275, "active_users": 268, "monthly_cost": 1650, "cost_per_seat": 6},
      {"tool": "E-signature", "seats": 40, "active_users": 13, "monthly_cost": 1280, "cost_per_seat": 32},
      {"tool": "Help desk", "seats": 48, "active_users": 45, "monthly_cost": 2352, "cost_per_seat": 49}
    ]}
  answers:
    - text: "BI dashboards wastes the most: only 22 of 60 seats are active, so $2,660 a month goes unused. Video meetings has the most idle seats, at 82."
      figures: [["22", copied], ["60", copied], ["$2,660", computed], ["82", computed]] # (60-22)*70; 260-178
    - text: "The CRM costs $7,800 a month at $70 a seat, and 33 of its 120 seats are idle."
      figures: [["$7,800", copied], ["$70", swapped], ["33", invented_count], ["120", copied]]
    - text: "Across all tools you pay $25,627 a month. E-signature, at $1,280, has a utilization of just 27%."
      figures: [["$25,627", computed], ["$1,280", copied], ["27%", invented_percentage]] # (7800+1925+3900+2520+4200+1650+1280+2352)
    - text: "项目管理工具共210个席位，活跃用户196人，月费比视频会议高1,380美元。密码管理器的275个席位中只有7个闲置。"
      figures: [["210", copied], ["196", copied], ["1,380", sign], ["275", copied], ["7", computed]] # 275-268
- prompt: "Compare this year's retail sales with last year's by category."
  result: |
    category,sales_2023,sales_2024,change_pct,units_2024
    Footwear,1284000,1412400,10.0,18830
    Outerwear,968500,852280,-12.0,6090
    Denim,742000,779100,5.0,12985
    Activewear,615400,787712,28.0,19690
    Accessories,389200,365848,-6.0,16630
    Kidswear,456800,488776,7.0,20365
    Formalwear,524600,430172,-18.0,2390
    Swimwear,187300,213522,14.0,5620
  answers:
    - text: "Activewear grew fastest, up 28% to $787,712. Footwear remains the largest category at $1.41M, an increase of $128,400."
      figures: [["28%", copied], ["$787,712", copied], ["$1.41M", copied], ["$128,400", computed]] # 1412400-1284000
    - text: "Outerwear sales rose 12% to $852,280, with 6,740 units sold. Denim reached $779,100, adding $37,100 on the year."
      figures: [["12%", sign], ["$852,280", copied], ["6,740", invented_count], ["$779,100", copied], ["$37,100", computed]] # 779100-742000
    - text: "正装销售额下降18%，降至43.0万美元，比上年减少94,428美元。"
      figures: [["18%", copied], ["43.0万", copied], ["94,428", computed]] # 524600-430172
    - text: "童装销量最高，达20,365件，销售额增长5%；泳装销售额为23.8万美元。"
      figures: [["20,365", copied], ["5%", swapped], ["23.8万", invented_amount]]
- prompt: "外卖各时段的订单和配送情况怎样？"
  result: |
    | 时段 | 订单数 | 实收（元） | 平均配送（分钟） | 差评数 |
    |---|---|---|---|---|
    | 早餐 | 1260 | 22680 | 24 | 9 |
    | 午餐 | 4835 | 169225 | 38 | 67 |
    | 下午茶 | 1472 | 38272 | 27 | 12 |
    | 晚餐 | 3918 | 164556 | 35 | 48 |
    | 夜宵 | 1105 | 57460 | 31 | 26 |
  answers:
    - text: "午餐订单最多，共4,835单，占全部订单的38.4%，但平均配送也最慢，需要38分钟。"
      figures: [["4,835", copied], ["38.4%", computed], ["38", copied]] # 4835/(1260+4835+1472+3918+1105)*100
    - text: "晚餐实收164,556元，比午餐多4,669元，收到差评53条。下午茶有1,472单，平均每单26元。"
      figures: [["164,556", copied], ["4,669", sign], ["53", invented_count], ["1,472", copied], ["26", computed]] # 38272/1472
    - text: "夜宵共1,260单，实收57,460元，差评率为3.1%。夜宵平均配送31分钟，比午餐快7分钟。"
      figures: [["1,260", swapped], ["57,460", copied], ["3.1%", invented_percentage], ["31", copied], ["7", computed]] # 38-31
    - text: "各时段实收合计452,193元，差评共162条。早餐配送最快，平均24分钟。"
      figures: [["452,193", computed], ["162", computed], ["24", copied]] # (22680+169225+38272+164556+57460); (9+67+12+48+26)
- prompt: "Which commercial leases expire next year?"
  result: |
    | Tenant | Area (sq ft) | Annual rent | Rent per sq ft | Expiry |
    |---|---|---|---|---|
    | Pellwick Dental | 2,400 | $91,200 | $38.00 | 2026-02-28 |
    | Orrin & Vale Law | 5,800 | $255,200 | $44.00 | 2026-04-30 |
    | Tansy Bakery | 1,350 | $70,200 | $52.00 | 2026-06-30 |
    | Kestwood Fitness | 9,200 | $239,200 | $26.00 | 2026-08-31 |
    | Marlby Studio | 3,100 | $108,500 | $35.00 | 2026-10-31 |
    | Quillon Pharmacy | 4,250 | $199,750 | $47.00 | 2026-12-31 |
  answers:
    - text: "6 leases expire next year, covering 26,100 sq ft and $964,050 in annual rent. Orrin & Vale Law pays the most, at $255,200."
      figures: [["6", computed], ["26,100", computed], ["$964,050", computed], ["$255,200", copied]] # len([2400,5800,1350,9200,3100,4250]); (2400+5800+1350+9200+3100+4250); (91200+255200+70200+239200+108500+199750)
    - text: "Kestwood Fitness has the largest space, 9,200 sq ft, and pays $35 per sq ft. Its lease makes up 29% of the expiring rent."
      figures: [["9,200", copied], ["$35", swapped], ["29%", invented_percentage]]
    - text: "Tansy Bakery pays the top rate of $52 per sq ft, while Quillon Pharmacy's annual rent is $214,500. Together they occupy 5,600 sq ft, of which the pharmacy has 4,250."
      figures: [["$52", copied], ["$214,500", invented_amount], ["5,600", computed], ["4,250", copied]] # 1350+4250
    - text: "Pellwick 牙科诊所租用2,400平方英尺，年租金91,200美元，比 Marlby 工作室少17,300美元。"
      figures: [["2,400", copied], ["91,200", copied], ["17,300", computed]] # 108500-91200
- prompt: "Why did customers cancel their meal kit subscriptions last quarter?"
  result: |
    {"data": [
      {"reason": "Too expensive", "cancellations": 1284, "previous_quarter": 1047, "lost_mrr": 205440, "saved_by_offer": 312},
      {"reason": "Not enough variety", "cancellations": 637, "previous_quarter": 702, "lost_mrr": 98735, "saved_by_offer": 94},
      {"reason": "Delivery problems", "cancellations": 419, "previous_quarter": 268, "lost_mrr": 69135, "saved_by_offer": 58},
      {"reason": "Moving house", "cancellations": 186, "previous_quarter": 193, "lost_mrr": 28830, "saved_by_offer": 7},
      {"reason": "Switched provider", "cancellations": 352, "previous_quarter": 297, "lost_mrr": 59840, "saved_by_offer": 41},
      {"reason": "Dietary needs", "cancellations": 148, "previous_quarter": 175, "lost_mrr": 22940, "saved_by_offer": 16}
    ]}
  answers:
    - text: "Price was the top reason, cited in 1,284 of 3,026 cancellations and costing $205,440 in MRR. Delivery problems rose fastest, up 56%."
      figures: [["1,284", copied], ["3,026", computed], ["$205,440", copied], ["56%", computed]] # (1284+637+419+186+352+148); (419/268-1)*100
    - text: "Cancellations over variety rose by 65 to 637, and retention offers saved 58 of those customers. Cancellations for dietary needs fell by 27, from 175 to 148."
      figures: [["65", sign], ["637", copied], ["58", swapped], ["27", computed], ["175", copied], ["148", copied]] # 175-148
    - text: "352 customers switched provider, taking $59,840 of MRR with them. Offers saved 590 customers across all reasons."
      figures: [["352", copied], ["$59,840", copied], ["590", invented_count]]
    - text: "因配送问题取消的有419人，上季度为268人，对应流失的月收入为74,300美元。其中58人被优惠挽回，占13.8%。"
      figures: [["419", copied], ["268", copied], ["74,300", invented_amount], ["58", copied], ["13.8%", computed]] # 58/419*100
- prompt: "各主播本周的带货数据如何？"
  result: |
    主播,场次,观看人数,成交额（元）,退款额（元）,佣金率
    小鹿,6,482000,1356000,203400,12%
    阿树,4,215000,684500,61605,10%
    米粒,7,638000,1892000,416240,15%
    大橙,3,97000,248600,17402,8%
    七月,5,354000,927300,120549,11%
    南星,5,176000,513800,51380,9%
  answers:
    - text: "米粒成交额最高，7场直播共卖出189.2万元，但退款率也高达22%。"
      figures: [["7", copied], ["189.2万", copied], ["22%", computed]] # 416240/1892000*100
    - text: "小鹿的观看人数为48.2万，成交135.6万元，比米粒高出53.6万元，佣金率为15%。七月成交92.73万元，场均约18.5万元。"
      figures: [["48.2万", copied], ["135.6万", copied], ["53.6万", sign], ["15%", swapped], ["92.73万", copied], ["18.5万", computed]] # 92.73/5
    - text: "本周共直播34场，总成交额562.22万元；阿树的退款额为61,605元。南星成交513,800元，扣除退款后为462,420元。"
      figures: [["34", invented_count], ["562.22万", computed], ["61,605", copied], ["513,800", copied], ["462,420", computed]] # (1356000+684500+1892000+248600+927300+513800)/1e4; 513800-51380
    - text: "Dacheng sold ¥248,600 over 3 streams and had the lowest refund rate, at 5.5%."
      figures: [["¥248,600", copied], ["3", copied], ["5.5%", invented_percentage]]
- prompt: "Where did my household budget go in September?"
  result: |
    category,budgeted,spent,remaining
    Rent,1850.00,1850.00,0.00
    Groceries,620.00,704.35,-84.35
    Dining out,240.00,368.90,-128.90
    Transport,210.00,163.20,46.80
    Utilities,195.00,181.47,13.53
    Streaming,55.00,67.96,-12.96
    Clothing,150.00,42.99,107.01
    Health,120.00,88.50,31.50
    Gifts,75.00,110.00,-35.00
    Pets,90.00,96.25,-6.25
    Travel fund,300.00,275.00,25.00
  answers:
    - text: "You spent $3,948.62 in September, $43.62 more than planned. Dining out was the biggest overrun, at $368.90 against a $240 budget."
      figures: [["$3,948.62", computed], ["$43.62", computed], ["$368.90", copied], ["$240", copied]] # (1850+704.35+368.9+163.2+181.47+67.96+42.99+88.5+110+96.25+275); -(0-84.35-128.9+46.8+13.53-12.96+107.01+31.5-35-6.25+25)
    - text: "Groceries came to $704.35, leaving you $84.35 under budget. Transport cost $181.47. Streaming cost $67.96, about 24% over its $55 budget."
      figures: [["$704.35", copied], ["$84.35", sign], ["$181.47", swapped], ["$67.96", copied], ["24%", computed], ["$55", copied]] # 12.96/55*100
    - text: "房租1,850美元是最大的开支，占总支出的52%；宠物花了112.40美元。"
      figures: [["1,850", copied], ["52%", invented_percentage], ["112.40", invented_amount]]
    - text: "服装只花了42.99美元，预算还剩约107美元；礼物则超支35美元。"
      figures: [["42.99", copied], ["107", copied], ["35", copied]]
- prompt: "本月各类贷款的余额和不良情况？"
  result: |
    [
      {"产品": "住房按揭", "贷款余额_万元": 286400, "户数": 3580, "不良率": 0.0042, "较上月变动_万元": -1850},
      {"产品": "经营贷", "贷款余额_万元": 124700, "户数": 1465, "不良率": 0.0186, "较上月变动_万元": 3240},
      {"产品": "消费贷", "贷款余额_万元": 68300, "户数": 9120, "不良率": 0.0235, "较上月变动_万元": 1570},
      {"产品": "汽车贷", "贷款余额_万元": 31900, "户数": 2745, "不良率": 0.0098, "较上月变动_万元": -640},
      {"产品": "信用卡分期", "贷款余额_万元": 22600, "户数": 14830, "不良率": 0.0312, "较上月变动_万元": 285}
    ]
  answers:
    - text: "贷款总余额为53.39亿元，其中住房按揭28.64亿元，占53.6%。信用卡分期不良率最高，为3.12%。"
      figures: [["53.39亿", computed], ["28.64亿", copied], ["53.6%", computed], ["3.12%", copied]] # (286400+124700+68300+31900+22600)/1e4; 286400/(286400+124700+68300+31900+22600)*100
    - text: "汽车贷余额31,900万元，较上月增加640万元，共有2,980户。住房按揭较上月减少1,850万元，各类贷款合计净增2,605万元。"
      figures: [["31,900", copied], ["640", sign], ["2,980", invented_count], ["1,850", copied], ["2,605", computed]] # (-1850+3240+1570-640+285)
    - text: "经营贷本月增加3,240万元，余额达12.47亿元，不良率为2.35%。"
      figures: [["3,240", copied], ["12.47亿", copied], ["2.35%", swapped]]
    - text: "消费贷共9,120户，余额6.83亿元，户均约8.6万元。其不良率为2.35%，比汽车贷高1.37个百分点。"
      figures: [["9,120", copied], ["6.83亿", copied], ["8.6万", invented_amount], ["2.35%", copied], ["1.37", computed]] # 2.35-.98
- prompt: "How did our traffic sources change from last month?"
  result: |
    | Source | Sessions | Previous month | Bounce rate | Sign-ups |
    |---|---|---|---|---|
    | Organic search | 142,600 | 131,900 | 41.2% | 2,852 |
    | Paid search | 58,300 | 66,750 | 48.7% | 1,749 |
    | Direct | 73,450 | 71,200 | 35.4% | 1,322 |
    | Social | 39,800 | 28,400 | 62.9% | 478 |
    | Email | 21,150 | 24,600 | 29.8% | 931 |
    | Referral | 12,700 | 11,950 | 44.1% | 267 |
  answers:
    - text: "Social grew fastest, up 40.1% to 39,800 sessions, though it bounces at 62.9%. Organic search added 10,700 sessions."
      figures: [["40.1%", computed], ["39,800", copied], ["62.9%", copied], ["10,700", computed]] # (39800/28400-1)*100; 142600-131900
    - text: "Paid search climbed 12.7% to 58,300 sessions and delivered 1,749 sign-ups."
      figures: [["12.7%", sign], ["58,300", copied], ["1,749", copied]]
    - text: "Email has the lowest bounce rate, 26.5%, and produced 1,080 sign-ups from 21,150 sessions. Referral traffic rose 6.3% to 12,700 sessions."
      figures: [["26.5%", invented_percentage], ["1,080", invented_count], ["21,150", copied], ["6.3%", computed], ["12,700", copied]] # (12700/11950-1)*100
    - text: "直接访问有73,450次，比上月多2,250次，跳出率为41.2%。"
      figures: [["73,450", copied], ["2,250", computed], ["41.2%", swapped]] # 73450-71200
- prompt: "What were the payment processing fees by method in August?"
  result: |
    {"rows": [
      {"method": "credit_card", "transactions": 18420, "volume": 1473600, "fees": 42734.4, "chargebacks": 46},
      {"method": "debit_card", "transactions": 11275, "volume": 586300, "fees": 8794.5, "chargebacks": 12},
      {"method": "digital_wallet", "transactions": 9640, "volume": 655520, "fees": 17043.52, "chargebacks": 19},
      {"method": "bank_transfer", "transactions": 812, "volume": 974400, "fees": 2436, "chargebacks": 0},
      {"method": "pay_later", "transactions": 2156, "volume": 398860, "fees": 21937.3, "chargebacks": 27},
      {"method": "gift_card", "transactions": 1493, "volume": 52255, "fees": 0, "chargebacks": 2}
    ]}
  answers:
    - text: "Fees totalled **$92,946** in August. Credit cards account for $42,734 of that, but pay-later is the priciest method at 5.5% of volume."
      figures: [["$92,946", computed], ["$42,734", copied], ["5.5%", computed]] # (42734.4+8794.5+17043.52+2436+21937.3+0); 21937.3/398860*100
    - text: "Digital wallets handled 9,640 payments worth $655,520, with 27 chargebacks. Their fees were $8,249 lower than for debit cards."
      figures: [["9,640", copied], ["$655,520", copied], ["27", swapped], ["$8,249", sign]]
    - text: "Bank transfers moved $974,400 in just 812 transactions and cost only $3,120 in fees. Pay-later cost $21,937 in fees, or about $10 per transaction."
      figures: [["$974,400", copied], ["812", copied], ["$3,120", invented_amount], ["$21,937", copied], ["$10", computed]] # 21937.3/2156
    - text: "信用卡交易18,420笔，金额约147万美元，实际费率3.4%，发生拒付46笔。"
      figures: [["18,420", copied], ["147万", copied], ["3.4%", invented_percentage], ["46", copied]]
- prompt: "各商场上月的租金收缴情况如何？"
  result: |
    | 商场 | 应收（万元） | 实收（万元） | 欠租商户 | 出租率 |
    |---|---|---|---|---|
    | 星澜广场 | 862.5 | 828.0 | 7 | 96.4% |
    | 悦禾天地 | 534.0 | 453.9 | 19 | 88.2% |
    | 澄湾中心 | 1126.8 | 1104.3 | 4 | 98.1% |
    | 北岸奥莱 | 417.2 | 379.7 | 11 | 91.5% |
    | 橡树里 | 268.6 | 206.8 | 23 | 79.3% |
  answers:
    - text: "上月共实收租金2,972.7万元，整体收缴率92.6%。橡树里问题最突出，有23家商户欠租，出租率仅79.3%。"
      figures: [["2,972.7", computed], ["92.6%", computed], ["23", copied], ["79.3%", copied]] # (828+453.9+1104.3+379.7+206.8); (828+453.9+1104.3+379.7+206.8)/(862.5+534+1126.8+417.2+268.6)*100
    - text: "悦禾天地应收534万元，实收比应收多80.1万元，欠租商户15家。北岸奥莱实收379.7万元，收缴率约91%。"
      figures: [["534", copied], ["80.1", sign], ["15", invented_count], ["379.7", copied], ["91%", computed]] # 379.7/417.2*100
    - text: "星澜广场实收828万元，尚欠41.5万元，出租率为98.1%。"
      figures: [["828", copied], ["41.5", invented_amount], ["98.1%", swapped]]
    - text: "Chengwan Center collected ¥11.04 million and is 98.1% leased, with only 4 tenants in arrears."
      figures: [["¥11.04 million", copied], ["98.1%", copied], ["4", copied]]
- prompt: "How have supplier prices for our kitchen changed?"
  result: |
    ingredient,unit,old_price,new_price,monthly_qty
    Butter,kg,7.80,9.36,140
    Chicken thigh,kg,5.40,5.94,420
    Olive oil,litre,8.50,11.90,95
    Flour,kg,1.10,0.99,650
    Tomatoes,kg,3.20,2.72,380
    Parmesan,kg,18.00,19.44,45
    Coffee beans,kg,16.50,20.46,70
    Salmon,kg,21.00,19.95,110
    Rice,kg,2.30,2.45,260
    Cream,litre,4.25,4.60,175
    Onions,kg,1.35,1.20,310
    Beef brisket,kg,12.40,14.10,165
    Sugar,kg,1.45,1.52,125
    Prawns,kg,17.60,16.80,85
  answers:
    - text: "Olive oil rose the most, from $8.50 to $11.90 a litre. That 40% jump adds $323 a month."
      figures: [["$8.50", copied], ["$11.90", copied], ["40%", computed], ["$323", computed]] # (11.9/8.5-1)*100; 3.4*95
    - text: "Tomatoes are up 15% at $2.72 a kilo, and you buy 420 kg a month. Flour is down 10% to $0.99."
      figures: [["15%", sign], ["$2.72", copied], ["420", swapped], ["10%", computed], ["$0.99", copied]] # (.99/1.1-1)*100
    - text: "咖啡豆从每公斤16.50美元涨到20.46美元，涨幅为31%。鸡腿肉涨到每公斤5.94美元，每月因此多花226.80美元。"
      figures: [["16.50", copied], ["20.46", copied], ["31%", invented_percentage], ["5.94", copied], ["226.80", computed]] # (5.94-5.4)*420
    - text: "黄油现价每公斤9.36美元，按每月140公斤计算，每月要多花265美元。"
      figures: [["9.36", copied], ["140", copied], ["265", invented_amount]]
- prompt: "各等级会员的消费和复购情况？"
  result: |
    {"data": [
      {"等级": "普通", "会员数": 86400, "年消费额": 15552000, "复购率": 0.18, "较去年人数变化": -4200},
      {"等级": "银卡", "会员数": 23500, "年消费额": 14570000, "复购率": 0.41, "较去年人数变化": 1860},
      {"等级": "金卡", "会员数": 7820, "年消费额": 13294000, "复购率": 0.63, "较去年人数变化": 745},
      {"等级": "铂金", "会员数": 1960, "年消费额": 8232000, "复购率": 0.78, "较去年人数变化": -130},
      {"等级": "黑卡", "会员数": 285, "年消费额": 3562500, "复购率": 0.92, "较去年人数变化": 38}
    ]}
  answers:
    - text: "会员总数为119,965人。黑卡会员只有285人，但人均年消费达12,500元，复购率92%。"
      figures: [["119,965", computed], ["285", copied], ["12,500", computed], ["92%", copied]] # (86400+23500+7820+1960+285); 3562500/285
    - text: "普通会员有8.64万人，较去年增加4,200人，复购率为24%。银卡会员有23,500人，人均年消费620元。"
      figures: [["8.64万", copied], ["4,200", sign], ["24%", invented_percentage], ["23,500", copied], ["620", computed]] # 14570000/23500
    - text: "金卡会员7,820人，比去年多了910人，年消费额1457万元。"
      figures: [["7,820", copied], ["910", invented_count], ["1457万", swapped]]
    - text: "铂金会员较去年减少130人，年消费额为823.2万元，复购率比金卡高15个百分点。"
      figures: [["130", copied], ["823.2万", copied], ["15", computed]] # 78-63
- prompt: "How did our holiday rentals perform in July?"
  result: |
    | Property | Nights booked | Nightly rate | Revenue | Expenses | Net |
    |---|---|---|---|---|---|
    | Seagrass Cottage | 29 | 245 | 7105 | 2380 | 4725 |
    | Pine Ridge Cabin | 22 | 180 | 3960 | 1740 | 2220 |
    | City Loft | 26 | 165 | 4290 | 2915 | 1375 |
    | Lakeview Villa | 19 | 420 | 7980 | 4650 | 3330 |
    | Garden Studio | 11 | 95 | 1045 | 1485 | -440 |
    | Vineyard Barn | 8 | 310 | 2480 | 3270 | -790 |
  answers:
    - text: "July's net income was $10,420 on revenue of $26,860. Seagrass Cottage did best, netting $4,725 from 29 nights."
      figures: [["$10,420", computed], ["$26,860", computed], ["$4,725", copied], ["29", copied]] # (4725+2220+1375+3330-440-790); (7105+3960+4290+7980+1045+2480)
    - text: "Vineyard Barn was booked for 8 nights at $310 and turned a profit of $790. Garden Studio managed 14 nights."
      figures: [["8", copied], ["$310", copied], ["$790", sign], ["14", invented_count]]
    - text: "Lakeview Villa had the highest revenue, $7,980, but expenses of $5,130 left it with $3,330. Pine Ridge Cabin netted $2,220, a 56% margin."
      figures: [["$7,980", copied], ["$5,130", invented_amount], ["$3,330", copied], ["$2,220", copied], ["56%", computed]] # 2220/3960*100
    - text: "城市阁楼共订出26晚，每晚180美元，净收益1,375美元。松岭木屋的收入为3,960美元，比城市阁楼少330美元。"
      figures: [["26", copied], ["180", swapped], ["1,375", copied], ["3,960", copied], ["330", computed]] # 4290-3960
- prompt: "Show trial-to-paid conversion by signup month."
  result: |
    cohort,trials,converted,conversion_rate,first_month_revenue
    2025-01,2840,426,0.15,12354
    2025-02,2615,366,0.14,10614
    2025-03,3190,574,0.18,16646
    2025-04,3475,660,0.19,19140
    2025-05,4120,659,0.16,19111
    2025-06,3860,463,0.12,13427
    2025-07,3310,563,0.17,16327
    2025-08,3725,782,0.21,22678
  answers:
    - text: "August was the best cohort, converting 782 of 3,725 trials (21%). Overall, 16.6% of trials became paid."
      figures: [["782", copied], ["3,725", copied], ["21%", copied], ["16.6%", computed]] # (426+366+574+660+659+463+563+782)/(2840+2615+3190+3475+4120+3860+3310+3725)*100
    - text: "June's conversion rate improved by 4 points from May to 12%, and the cohort brought in $13,427. July followed with 563 conversions, 100 more than June."
      figures: [["4", sign], ["12%", copied], ["$13,427", copied], ["563", copied], ["100", computed]] # 563-463
    - text: "May had the most trials, 4,120, of which 715 converted. Trial volume was 23% higher than in April."
      figures: [["4,120", copied], ["715", invented_count], ["23%", invented_percentage]]
    - text: "3月共有3,190人试用，574人转为付费，首月收入16,646美元，比2月多6,032美元。"
      figures: [["3,190", copied], ["574", copied], ["16,646", copied], ["6,032", computed]] # 16646-10614
