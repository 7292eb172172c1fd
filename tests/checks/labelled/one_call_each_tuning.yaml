- prompt: How did the three regions do last quarter?
  calls:
  - tool: region_sales
    args: {region: East}
    result: '{"revenue": 73418.2, "orders": 541}'
  - tool: region_sales
    args: {region: West}
    result: '{"revenue": 61902.75, "orders": 468}'
  - tool: region_sales
    args: {region: Central}
    result: '{"revenue": 28755.0, "orders": 219}'
  answers:
  - text: West made $73,418.20 on 468 orders, while Central made $28,755.
    figures:
    - - "$73,418.20"
      - swapped
    - - "468"
      - copied
    - - "$28,755"
      - copied
  - text: "| Region | Revenue | Orders |\n|---|---|---|\n| East | $73,418 | 541 |\n| West | $61,903 | 468 |\n| Central | $28,755 | 219 |\n| Total | $164,076 | 1,228 |"
    figures:
    - - "$73,418"
      - copied
    - - "541"
      - copied
    - - "$61,903"
      - copied
    - - "468"
      - copied
    - - "$28,755"
      - copied
    - - "219"
      - copied
    - - "$164,076"
      - computed
    - - "1,228"
      - computed
  - text: East led with $73,418.20 from 541 orders. West followed at $61,902.75, and Central brought in $28,755.
    figures:
    - - "$73,418.20"
      - copied
    - - "541"
      - copied
    - - "$61,902.75"
      - copied
    - - "$28,755"
      - copied
  - text: East beat West on revenue, $73.4K to $61.9K. Central was far behind both, with just 219 orders.
    figures:
    - - "$73.4K"
      - copied
    - - "$61.9K"
      - copied
    - - "219"
      - copied
- prompt: Is it warmer in Lisbon or Oslo right now?
  calls:
  - tool: get_weather
    args: {city: Lisbon}
    result: Sunny, 24.6 C, humidity 52%, wind 13 km/h
  - tool: get_weather
    args: {city: Oslo}
    result: Overcast, 11.3 C, humidity 81%, wind 27 km/h
  answers:
  - text: Lisbon and Oslo are 13.3°C apart. The former is sunny and 24.6°C; the latter is overcast and 11.3°C, with 81% humidity.
    figures:
    - - "13.3°C"
      - computed
    - - "24.6°C"
      - copied
    - - "11.3°C"
      - copied
    - - "81%"
      - copied
  - text: "**Lisbon**\n- Temperature: 24.6°C\n- Wind: 13 km/h\n\n**Oslo**\n- Temperature: 11.3°C\n- Wind: 27 km/h"
    figures:
    - - "24.6°C"
      - copied
    - - "13 km/h"
      - copied
    - - "11.3°C"
      - copied
    - - "27 km/h"
      - copied
  - text: Lisbon is warmer at 24.6°C, with humidity of 81%. Oslo is at 11.3°C.
    figures:
    - - "24.6°C"
      - copied
    - - "81%"
      - swapped
    - - "11.3°C"
      - copied
  - text: Lisbon is much warmer than Oslo, at 24.6°C versus 11.3°C.
    figures:
    - - "24.6°C"
      - copied
    - - "11.3°C"
      - copied
- prompt: Show signups for the first quarter by month.
  calls:
  - tool: monthly_signups
    args:
      month: "2025-01"
    result: '{"signups": 4127}'
  - tool: monthly_signups
    args:
      month: "2025-02"
    result: '{"signups": 3866}'
  - tool: monthly_signups
    args:
      month: "2025-03"
    result: '{"signups": 5294}'
  answers:
  - text: March was the best month at 5,294, up 36.9% from 3,866 the month before. The quarter totalled 13,287.
    figures:
    - - "5,294"
      - copied
    - - "36.9%"
      - computed
    - - "3,866"
      - copied
    - - "13,287"
      - computed
  - text: Signups dipped from 4,127 in January to 3,866 in February, then jumped to 5,294 in March.
    figures:
    - - "4,127"
      - copied
    - - "3,866"
      - copied
    - - "5,294"
      - copied
  - text: January had 3,866 signups, February 4,127 and March 5,294.
    figures:
    - - "3,866"
      - swapped
    - - "4,127"
      - swapped
    - - "5,294"
      - copied
  - text: "| Jan | Feb | Mar |\n|---|---|---|\n| 4,127 | 3,866 | 5,294 |"
    figures:
    - - "4,127"
      - copied
    - - "3,866"
      - copied
    - - "5,294"
      - copied
- prompt: Compare Apple, Microsoft and Nvidia.
  calls:
  - tool: quote
    args: {ticker: AAPL}
    result: '{"price": 227.48, "pe": 34.6}'
  - tool: quote
    args: {ticker: MSFT}
    result: '{"price": 431.19, "pe": 36.2}'
  - tool: quote
    args: {ticker: NVDA}
    result: '{"price": 138.07, "pe": 54.8}'
  answers:
  - text: "- AAPL: $227.48, P/E 34.6\n- MSFT: $431.19, P/E 54.8\n- NVDA: $138.07, P/E 36.2"
    figures:
    - - "$227.48"
      - copied
    - - "34.6"
      - copied
    - - "$431.19"
      - copied
    - - "54.8"
      - swapped
    - - "$138.07"
      - copied
    - - "36.2"
      - swapped
  - text: AAPL, MSFT and NVDA trade at 34.6, 36.2 and 54.8 times earnings, respectively.
    figures:
    - - "34.6"
      - copied
    - - "36.2"
      - copied
    - - "54.8"
      - copied
  - text: Apple trades at $227.48, Microsoft at $431.19 and Nvidia at $138.07.
    figures:
    - - "$227.48"
      - copied
    - - "$431.19"
      - copied
    - - "$138.07"
      - copied
  - text: NVDA has the lowest share price ($138.07) but the richest multiple. Its P/E of 54.8 is well above MSFT's 36.2 and AAPL's 34.6.
    figures:
    - - "$138.07"
      - copied
    - - "54.8"
      - copied
    - - "36.2"
      - copied
    - - "34.6"
      - copied
- prompt: How much of the backlog belongs to Payments and Identity?
  calls:
  - tool: ticket_stats
    args: {}
    result: '{"open": 893, "overdue": 147}'
  - tool: ticket_stats
    args: {team: payments}
    result: '{"open": 236, "overdue": 58}'
  - tool: ticket_stats
    args: {team: identity}
    result: '{"open": 174, "overdue": 21}'
  answers:
  - text: "### Payments\n236 open, 58 overdue.\n\n### Identity\n174 open, 21 overdue.\n\nFor context, the whole backlog is 893."
    figures:
    - - "236"
      - copied
    - - "58"
      - copied
    - - "174"
      - copied
    - - "21"
      - copied
    - - "893"
      - copied
  - text: Payments owns 236 of the 893 open tickets, and Identity owns 174.
    figures:
    - - "236"
      - copied
    - - "893"
      - copied
    - - "174"
      - copied
  - text: There are 893 open tickets overall. Payments and Identity together hold 410, or 45.9%. Of the 147 overdue tickets, 58 sit with Payments and only 21 with Identity.
    figures:
    - - "893"
      - copied
    - - "410"
      - computed
    - - "45.9%"
      - computed
    - - "147"
      - copied
    - - "58"
      - copied
    - - "21"
      - copied
  - text: Identity has 174 open tickets. It also has 58 overdue, out of 147 across all teams.
    figures:
    - - "174"
      - copied
    - - "58"
      - swapped
    - - "147"
      - copied
- prompt: Which of these files needs tests most?
  calls:
  - tool: file_coverage
    args: {path: src/billing/invoice.py}
    result: "642 statements, 71.5% covered"
  - tool: file_coverage
    args: {path: src/auth/tokens.py}
    result: "218 statements, 93.1% covered"
  - tool: file_coverage
    args: {path: src/export/writer.py}
    result: "385 statements, 44.2% covered"
  answers:
  - text: The export module is weakest at 44.2%. Billing is larger (642 statements) but better tested, and auth is fine at 93.1%.
    figures:
    - - "44.2%"
      - copied
    - - "642"
      - copied
    - - "93.1%"
      - copied
  - text: '`invoice.py` needs tests most, with just 44.2% coverage; `tokens.py` has 93.1%.'
    figures:
    - - "44.2%"
      - swapped
    - - "93.1%"
      - copied
  - text: 'Start with `writer.py`: only 44.2% of its 385 statements are covered. `invoice.py` is at 71.5% and `tokens.py` at 93.1%.'
    figures:
    - - "44.2%"
      - copied
    - - "385"
      - copied
    - - "71.5%"
      - copied
    - - "93.1%"
      - copied
  - text: "| File | Statements | Coverage |\n|---|---|---|\n| src/export/writer.py | 385 | 44.2% |\n| src/billing/invoice.py | 642 | 71.5% |\n| src/auth/tokens.py | 218 | 93.1% |"
    figures:
    - - "385"
      - copied
    - - "44.2%"
      - copied
    - - "642"
      - copied
    - - "71.5%"
      - copied
    - - "218"
      - copied
    - - "93.1%"
      - copied
- prompt: Which keyword is the better target?
  calls:
  - tool: keyword_volume
    args: {query: standing desk}
    result: '{"searches": 165000, "cpc": 3.84}'
  - tool: keyword_volume
    args: {query: standing desk converter}
    result: '{"searches": 22400, "cpc": 2.17}'
  - tool: keyword_volume
    args: {query: ergonomic chair}
    result: '{"searches": 90500, "cpc": 4.62}'
  answers:
  - text: I would pick the converter term. At $2.17 a click it is much cheaper than "standing desk" ($3.84), though it draws only 22.4K searches.
    figures:
    - - "$2.17"
      - copied
    - - "$3.84"
      - copied
    - - "22.4K"
      - copied
  - text: '"Standing desk converter" draws 165,000 searches at $2.17 per click.'
    figures:
    - - "165,000"
      - swapped
    - - "$2.17"
      - copied
  - text: The priciest is "ergonomic chair" at $4.62 per click, $0.78 more than "standing desk" despite fewer searches (90.5K vs 165K).
    figures:
    - - "$4.62"
      - copied
    - - "$0.78"
      - computed
    - - "90.5K"
      - copied
    - - "165K"
      - copied
  - text: '"Standing desk" gets 165,000 searches, "ergonomic chair" 90,500 and "standing desk converter" 22,400.'
    figures:
    - - "165,000"
      - copied
    - - "90,500"
      - copied
    - - "22,400"
      - copied
- prompt: Give me the main site metrics for last week.
  calls:
  - tool: get_metric
    args: {name: sessions, period: last_week}
    result: '{"value": 84213}'
  - tool: get_metric
    args: {name: unique_visitors, period: last_week}
    result: '{"value": 57690}'
  - tool: get_metric
    args: {name: purchases, period: last_week}
    result: '{"value": 1938}'
  answers:
  - text: You had 84,213 unique visitors last week, who made 1,938 purchases.
    figures:
    - - "84,213"
      - swapped
    - - "1,938"
      - copied
  - text: Last week saw 84,213 sessions, 57,690 unique visitors and 1,938 purchases.
    figures:
    - - "84,213"
      - copied
    - - "57,690"
      - copied
    - - "1,938"
      - copied
  - text: "- Sessions: 84,213\n- Unique visitors: 57,690\n- Purchases: 1,938"
    figures:
    - - "84,213"
      - copied
    - - "57,690"
      - copied
    - - "1,938"
      - copied
  - text: About 57.7K people visited, generating 84.2K sessions. With 1,938 purchases, that is a session conversion rate of 2.3%.
    figures:
    - - "57.7K"
      - copied
    - - "84.2K"
      - copied
    - - "1,938"
      - copied
    - - "2.3%"
      - computed
- prompt: Did spend go up in the second half of June?
  calls:
  - tool: cloud_cost
    args:
      start: "2025-06-01"
      end: "2025-06-15"
    result: "service,usd\ncompute,8412.60\nstorage,1937.25"
  - tool: cloud_cost
    args:
      start: "2025-06-16"
      end: "2025-06-30"
    result: "service,usd\ncompute,10288.15\nstorage,2046.80"
  answers:
  - text: "| Service | June 1–15 | June 16–30 |\n|---|---|---|\n| Compute | $8,412.60 | $10,288.15 |\n| Storage | $1,937.25 | $2,046.80 |"
    figures:
    - - "$8,412.60"
      - copied
    - - "$10,288.15"
      - copied
    - - "$1,937.25"
      - copied
    - - "$2,046.80"
      - copied
  - text: The second half cost $12,334.95 against $10,349.85 in the first. Compute drove it, reaching $10,288.
    figures:
    - - "$12,334.95"
      - computed
    - - "$10,349.85"
      - computed
    - - "$10,288"
      - copied
  - text: Yes. Compute rose from $8,412.60 to $10,288.15, and storage from $1,937.25 to $2,046.80.
    figures:
    - - "$8,412.60"
      - copied
    - - "$10,288.15"
      - copied
    - - "$1,937.25"
      - copied
    - - "$2,046.80"
      - copied
  - text: For June 1–15, compute cost $8,412.60 and storage $2,046.80. For June 16–30, compute was $10,288.15.
    figures:
    - - "$8,412.60"
      - copied
    - - "$2,046.80"
      - swapped
    - - "$10,288.15"
      - copied
- prompt: How big are our main tables?
  calls:
  - tool: table_info
    args: {table: orders}
    result: '{"rows": 2841907, "size_mb": 1764}'
  - tool: table_info
    args: {table: order_items}
    result: '{"rows": 9316442, "size_mb": 3128}'
  - tool: table_info
    args: {table: customers}
    result: '{"rows": 418356, "size_mb": 297}'
  answers:
  - text: You have 418,356 customers who placed 2.84 million orders containing 9.32 million line items. The tables take 5,189 MB in all.
    figures:
    - - "418,356"
      - copied
    - - "2.84 million"
      - copied
    - - "9.32 million"
      - copied
    - - "5,189 MB"
      - computed
  - text: The `orders` table holds 9,316,442 rows in 1,764 MB; `customers` takes 297 MB.
    figures:
    - - "9,316,442"
      - swapped
    - - "1,764 MB"
      - copied
    - - "297 MB"
      - copied
  - text: "- customers: 297 MB\n- orders: 1,764 MB\n- order_items: 3,128 MB"
    figures:
    - - "297 MB"
      - copied
    - - "1,764 MB"
      - copied
    - - "3,128 MB"
      - copied
  - text: '`order_items` is the largest at 9,316,442 rows, then `orders` (2,841,907) and `customers` (418,356).'
    figures:
    - - "9,316,442"
      - copied
    - - "2,841,907"
      - copied
    - - "418,356"
      - copied
- prompt: How many subscriptions are active, paused and cancelled?
  calls:
  - tool: run_sql
    args: {sql: SELECT COUNT(*) FROM subscriptions WHERE status = 'active'}
    result: "count\n12684"
  - tool: run_sql
    args: {sql: SELECT COUNT(*) FROM subscriptions WHERE status = 'paused'}
    result: "count\n739"
  - tool: run_sql
    args: {sql: SELECT COUNT(*) FROM subscriptions WHERE status = 'cancelled'}
    result: "count\n3251"
  answers:
  - text: There are 12,684 active subscriptions, and 3,251 are paused.
    figures:
    - - "12,684"
      - copied
    - - "3,251"
      - swapped
  - text: "12,684 active, 739 paused, 3,251 cancelled."
    figures:
    - - "12,684"
      - copied
    - - "739"
      - copied
    - - "3,251"
      - copied
  - text: Of 16,674 subscriptions, most are active (12,684). Another 3,251 have been cancelled, and 739 are on hold.
    figures:
    - - "16,674"
      - computed
    - - "12,684"
      - copied
    - - "3,251"
      - copied
    - - "739"
      - copied
  - text: Cancelled subscriptions outnumber paused ones, 3,251 to 739, but both are small next to the 12,684 still active.
    figures:
    - - "3,251"
      - copied
    - - "739"
      - copied
    - - "12,684"
      - copied
- prompt: Compare Germany and France across the two years.
  calls:
  - tool: units_sold
    args: {country: DE, year: 2023}
    result: '{"units": 18430}'
  - tool: units_sold
    args: {country: DE, year: 2024}
    result: '{"units": 21775}'
  - tool: units_sold
    args: {country: FR, year: 2023}
    result: '{"units": 14962}'
  - tool: units_sold
    args: {country: FR, year: 2024}
    result: '{"units": 13508}'
  answers:
  - text: Germany sold 18,430 units in 2024, compared with 13,508 for France.
    figures:
    - - "18,430"
      - swapped
    - - "13,508"
      - copied
  - text: "| Country | 2023 | 2024 |\n|---|---|---|\n| DE | 18,430 | 21,775 |\n| FR | 14,962 | 13,508 |"
    figures:
    - - "18,430"
      - copied
    - - "21,775"
      - copied
    - - "14,962"
      - copied
    - - "13,508"
      - copied
  - text: In 2024 Germany sold 21,775 units and France 13,508. A year earlier the gap was only 3,468, with France at 14,962.
    figures:
    - - "21,775"
      - copied
    - - "13,508"
      - copied
    - - "3,468"
      - computed
    - - "14,962"
      - copied
  - text: Germany grew from 18,430 units in 2023 to 21,775 in 2024, while France slipped from 14,962 to 13,508.
    figures:
    - - "18,430"
      - copied
    - - "21,775"
      - copied
    - - "14,962"
      - copied
    - - "13,508"
      - copied
- prompt: Are the services within the latency target?
  calls:
  - tool: latency
    args: {service: checkout}
    result: p50=112ms p99=874ms
  - tool: latency
    args: {service: search}
    result: p50=46ms p99=391ms
  - tool: latency
    args: {service: catalog}
    result: p50=29ms p99=168ms
  - tool: get_slo
    args: {name: latency}
    result: '{"p99_target_ms": 500}'
  answers:
  - text: Checkout breaches the 500 ms target at 874 ms. Catalog is within it at 391 ms.
    figures:
    - - "500 ms"
      - copied
    - - "874 ms"
      - copied
    - - "391 ms"
      - swapped
  - text: "p99 by service:\n- checkout: 874 ms, more than double search's 391 ms\n- catalog: 168 ms"
    figures:
    - - "874 ms"
      - copied
    - - "391 ms"
      - copied
    - - "168 ms"
      - copied
  - text: Only checkout misses the 500 ms target, with a p99 of 874 ms. Search (391 ms) and catalog (168 ms) pass.
    figures:
    - - "500 ms"
      - copied
    - - "874 ms"
      - copied
    - - "391 ms"
      - copied
    - - "168 ms"
      - copied
  - text: 'Search and catalog are healthy. Checkout is not: its median is 112 ms, and its tail is 374 ms over target.'
    figures:
    - - "112 ms"
      - copied
    - - "374 ms"
      - computed
- prompt: Which variant won?
  calls:
  - tool: experiment_arm
    args: {experiment: pricing-page, variant: A}
    result: '{"users": 10240, "conversions": 389}'
  - tool: experiment_arm
    args: {experiment: pricing-page, variant: B}
    result: '{"users": 10315, "conversions": 474}'
  answers:
  - text: A converted at 3.80% and B at 4.60%. A total of 863 users converted.
    figures:
    - - "3.80%"
      - computed
    - - "4.60%"
      - computed
    - - "863"
      - computed
  - text: Variant A had 474 conversions and variant B had 389, so A won.
    figures:
    - - "474"
      - swapped
    - - "389"
      - swapped
  - text: Variant B won, with 474 conversions from 10,315 users against A's 389 from 10,240.
    figures:
    - - "474"
      - copied
    - - "10,315"
      - copied
    - - "389"
      - copied
    - - "10,240"
      - copied
  - text: B is ahead. A similar number of users saw each page, yet it produced 474 conversions, 85 more than A.
    figures:
    - - "474"
      - copied
    - - "85"
      - computed
- prompt: Do we have enough of these in stock?
  calls:
  - tool: stock
    args: {sku: KB-204}
    result: '{"name": "Wireless keyboard", "on_hand": 356, "reserved": 41}'
  - tool: stock
    args: {sku: MS-771}
    result: '{"name": "Vertical mouse", "on_hand": 88, "reserved": 63}'
  answers:
  - text: 'Keyboards are fine, with 315 free. The mouse is tight: 63 of its 88 units are reserved.'
    figures:
    - - "315"
      - computed
    - - "63"
      - copied
    - - "88"
      - copied
  - text: The wireless keyboard has 356 on hand with 63 reserved; the vertical mouse has 88 on hand.
    figures:
    - - "356"
      - copied
    - - "63"
      - swapped
    - - "88"
      - copied
  - text: "| Item | On hand | Reserved |\n|---|---|---|\n| Wireless keyboard (KB-204) | 356 | 41 |\n| Vertical mouse (MS-771) | 88 | 63 |"
    figures:
    - - "356"
      - copied
    - - "41"
      - copied
    - - "88"
      - copied
    - - "63"
      - copied
  - text: KB-204 has 356 on hand and MS-771 has 88.
    figures:
    - - "356"
      - copied
    - - "88"
      - copied
- prompt: What is the cheapest way to fly out of Boston?
  calls:
  - tool: lowest_fare
    args: {origin: Boston, destination: Denver}
    result: From $284, flight time 275 min
  - tool: lowest_fare
    args: {origin: Boston, destination: Miami}
    result: From $167, flight time 205 min
  - tool: lowest_fare
    args: {origin: Boston, destination: Seattle}
    result: From $352, flight time 380 min
  answers:
  - text: Miami is cheapest at $167. Denver starts at $284 and Seattle at $352.
    figures:
    - - "$167"
      - copied
    - - "$284"
      - copied
    - - "$352"
      - copied
  - text: From Boston you would pay $352 to Seattle, $284 to Denver or just $167 to Miami, which is also the shortest trip at 205 minutes.
    figures:
    - - "$352"
      - copied
    - - "$284"
      - copied
    - - "$167"
      - copied
    - - "205"
      - copied
  - text: Choosing Miami over Denver saves $117, since the fare is only $167. Seattle is the longest haul (380 minutes).
    figures:
    - - "$117"
      - computed
    - - "$167"
      - copied
    - - "380"
      - copied
  - text: Boston to Denver starts at $352 and takes 275 minutes; Miami is $167.
    figures:
    - - "$352"
      - swapped
    - - "275"
      - copied
    - - "$167"
      - copied
- prompt: How were the three quarters?
  calls:
  - tool: financials
    args: {quarter: Q1}
    result: '{"revenue": 4820000, "margin": 0.312}'
  - tool: financials
    args: {quarter: Q2}
    result: '{"revenue": 5370000, "margin": 0.287}'
  - tool: financials
    args: {quarter: Q3}
    result: '{"revenue": 6140000, "margin": 0.335}'
  answers:
  - text: 'Revenue climbed steadily: $4.82M in Q1, $5.37M in Q2 and $6.14M in Q3.'
    figures:
    - - "$4.82M"
      - copied
    - - "$5.37M"
      - copied
    - - "$6.14M"
      - copied
  - text: "## Q1\nRevenue: $4.82M\n\n## Q2\nRevenue: $5.37M\nMargin: 33.5%\n\n## Q3\nRevenue: $6.14M"
    figures:
    - - "$4.82M"
      - copied
    - - "$5.37M"
      - copied
    - - "33.5%"
      - swapped
    - - "$6.14M"
      - copied
  - text: Margin started the year at 31.2%, fell to 28.7% in the second quarter and recovered to 33.5% in the third.
    figures:
    - - "31.2%"
      - copied
    - - "28.7%"
      - copied
    - - "33.5%"
      - copied
  - text: "## Q3\nRevenue was $6.14M, up from $5.37M, with a 33.5% margin.\n\n## Q1\nRevenue was $4.82M, with a 31.2% margin."
    figures:
    - - "$6.14M"
      - copied
    - - "$5.37M"
      - copied
    - - "33.5%"
      - copied
    - - "$4.82M"
      - copied
    - - "31.2%"
      - copied
- prompt: Break down ad results by channel.
  calls:
  - tool: ad_report
    args: {channel: all}
    result: "spend,leads\n31870,1462"
  - tool: ad_report
    args: {channel: search}
    result: "spend,leads\n17240,903"
  - tool: ad_report
    args: {channel: social}
    result: "spend,leads\n9815,417"
  - tool: ad_report
    args: {channel: display}
    result: "spend,leads\n4815,142"
  answers:
  - text: Search spend was $31,870, yielding 903 leads. Social yielded 417.
    figures:
    - - "$31,870"
      - swapped
    - - "903"
      - copied
    - - "417"
      - copied
  - text: 'You spent $31,870 in total: $17,240 on search, $9,815 on social and $4,815 on display.'
    figures:
    - - "$31,870"
      - copied
    - - "$17,240"
      - copied
    - - "$9,815"
      - copied
    - - "$4,815"
      - copied
  - text: Search delivered 903 of 1,462 leads at $19.09 each. Display, by contrast, managed 142.
    figures:
    - - "903"
      - copied
    - - "1,462"
      - copied
    - - "$19.09"
      - computed
    - - "142"
      - copied
  - text: "- **Search**: 903 leads\n- **Social**: 417 leads\n- **Display**: 142 leads\n\nThat makes 1,462 leads for $31,870."
    figures:
    - - "903"
      - copied
    - - "417"
      - copied
    - - "142"
      - copied
    - - "1,462"
      - copied
    - - "$31,870"
      - copied
- prompt: Which day was busiest?
  calls:
  - tool: footfall
    args:
      date: "2025-05-05"
    result: "1204 visitors counted"
  - tool: footfall
    args:
      date: "2025-05-06"
    result: "1377 visitors counted"
  - tool: footfall
    args:
      date: "2025-05-07"
    result: "986 visitors counted"
  - tool: footfall
    args:
      date: "2025-05-08"
    result: "1519 visitors counted"
  - tool: footfall
    args:
      date: "2025-05-09"
    result: "2063 visitors counted"
  answers:
  - text: The peak was 2,063 on 2025-05-09, followed by 1,519 on 2025-05-06.
    figures:
    - - "2,063"
      - copied
    - - "1,519"
      - swapped
  - text: May 9 was busiest with 2,063 visitors; May 7 was quietest with 986.
    figures:
    - - "2,063"
      - copied
    - - "986"
      - copied
  - text: Traffic peaked on Friday at 2,063, up from 1,519 the previous day. The daily average was about 1,430.
    figures:
    - - "2,063"
      - copied
    - - "1,519"
      - copied
    - - "1,430"
      - computed
  - text: "- Mon 5 May: 1,204\n- Tue 6 May: 1,377\n- Wed 7 May: 986\n- Thu 8 May: 1,519\n- Fri 9 May: 2,063"
    figures:
    - - "1,204"
      - copied
    - - "1,377"
      - copied
    - - "986"
      - copied
    - - "1,519"
      - copied
    - - "2,063"
      - copied
- prompt: Compare lentils and chickpeas.
  calls:
  - tool: nutrition
    args: {food: lentils}
    result: 'Per serving: 230 kcal, 17.9 g protein, 15.6 g fibre'
  - tool: nutrition
    args: {food: chickpeas}
    result: 'Per serving: 269 kcal, 14.5 g protein, 12.4 g fibre'
  answers:
  - text: "| | Lentils | Chickpeas |\n|---|---|---|\n| Calories | 230 | 269 |\n| Protein | 14.5 g | 17.9 g |"
    figures:
    - - "230"
      - copied
    - - "269"
      - copied
    - - "14.5 g"
      - swapped
    - - "17.9 g"
      - swapped
  - text: Compared with chickpeas, which supply 12.4 g of fibre, lentils give you 15.6 g. They are also 39 kcal lighter.
    figures:
    - - "12.4 g"
      - copied
    - - "15.6 g"
      - copied
    - - "39 kcal"
      - computed
  - text: "| | Lentils | Chickpeas |\n|---|---|---|\n| Calories | 230 | 269 |\n| Protein | 17.9 g | 14.5 g |"
    figures:
    - - "230"
      - copied
    - - "269"
      - copied
    - - "17.9 g"
      - copied
    - - "14.5 g"
      - copied
  - text: Lentils have more protein than chickpeas (17.9 g vs 14.5 g) and fewer calories (230 vs 269).
    figures:
    - - "17.9 g"
      - copied
    - - "14.5 g"
      - copied
    - - "230"
      - copied
    - - "269"
      - copied
- prompt: How does revenue change if we include refunds?
  calls:
  - tool: revenue_total
    args:
      month: "2025-04"
      include_refunds: false
    result: '{"amount": 96420.4}'
  - tool: revenue_total
    args:
      month: "2025-04"
      include_refunds: true
    result: '{"amount": 91187.9}'
  answers:
  - text: April revenue is $96,420.40 before refunds and $91,187.90 after.
    figures:
    - - "$96,420.40"
      - copied
    - - "$91,187.90"
      - copied
  - text: "- Gross: $96,420\n- Net of refunds: $91,188"
    figures:
    - - "$96,420"
      - copied
    - - "$91,188"
      - copied
  - text: Refunds take off $5,232.50, leaving $91,187.90.
    figures:
    - - "$5,232.50"
      - computed
    - - "$91,187.90"
      - copied
  - text: With refunds included, April revenue is $96,420.40.
    figures:
    - - "$96,420.40"
      - swapped
- prompt: Is the new release better on both platforms?
  calls:
  - tool: crash_report
    args: {platform: ios, version: v4.1}
    result: '{"crashes": 612}'
  - tool: crash_report
    args: {platform: ios, version: v4.2}
    result: '{"crashes": 247}'
  - tool: crash_report
    args: {platform: android, version: v4.1}
    result: '{"crashes": 1385}'
  - tool: crash_report
    args: {platform: android, version: v4.2}
    result: '{"crashes": 1531}'
  answers:
  - text: "**v4.1**\n- iOS: 612\n- Android: 1,385\n\n**v4.2**\n- iOS: 247\n- Android: 1,531"
    figures:
    - - "612"
      - copied
    - - "1,385"
      - copied
    - - "247"
      - copied
    - - "1,531"
      - copied
  - text: No. iOS crashes fell from 612 to 247, but Android's rose from 1,385 to 1,531.
    figures:
    - - "612"
      - copied
    - - "247"
      - copied
    - - "1,385"
      - copied
    - - "1,531"
      - copied
  - text: On v4.2, iOS logged 247 crashes and Android 1,385.
    figures:
    - - "247"
      - copied
    - - "1,385"
      - swapped
  - text: Only on iOS, where v4.2 logged 247 crashes against 612 for v4.1. Android got worse by 146.
    figures:
    - - "247"
      - copied
    - - "612"
      - copied
    - - "146"
      - computed
- prompt: What would the monthly payment be for each term?
  calls:
  - tool: loan_payment
    args: {principal: 300000, term_years: 15}
    result: '{"monthly": 2531.57, "total_interest": 155683}'
  - tool: loan_payment
    args: {principal: 300000, term_years: 30}
    result: '{"monthly": 1798.65, "total_interest": 347515}'
  answers:
  - text: Over 15 years the payment is $1,798.65 a month, with $155,683 of interest.
    figures:
    - - "15"
      - copied
    - - "$1,798.65"
      - swapped
    - - "$155,683"
      - copied
  - text: Over 15 years you pay $155,683 in interest; over 30 years, $347,515.
    figures:
    - - "15"
      - copied
    - - "$155,683"
      - copied
    - - "30"
      - copied
    - - "$347,515"
      - copied
  - text: Stretching to 30 years lowers the payment by $732.92, to $1,798.65, but adds $191,832 of interest.
    figures:
    - - "30"
      - copied
    - - "$732.92"
      - computed
    - - "$1,798.65"
      - copied
    - - "$191,832"
      - computed
  - text: The shorter loan costs $2,531.57 a month and the longer one $1,798.65.
    figures:
    - - "$2,531.57"
      - copied
    - - "$1,798.65"
      - copied
- prompt: Compare our two warehouses.
  calls:
  - tool: warehouse_kpis
    args: {site: Rotterdam}
    result: '{"shipped": 15822, "late": 364}'
  - tool: warehouse_kpis
    args: {site: Leipzig}
    result: '{"shipped": 11047, "late": 529}'
  - tool: headcount
    args: {site: Rotterdam}
    result: '{"staff": 94}'
  - tool: headcount
    args: {site: Leipzig}
    result: '{"staff": 77}'
  answers:
  - text: Rotterdam outperforms Leipzig. It shipped 15,822 parcels, only 364 of them late. The other site had 529 late out of 11,047.
    figures:
    - - "15,822"
      - copied
    - - "364"
      - copied
    - - "529"
      - copied
    - - "11,047"
      - copied
  - text: Rotterdam shipped 15,822 parcels with 94 staff; Leipzig shipped 11,047 with 77.
    figures:
    - - "15,822"
      - copied
    - - "94"
      - copied
    - - "11,047"
      - copied
    - - "77"
      - copied
  - text: Leipzig shipped 11,047 parcels. Its team of 94 sent 529 of them late.
    figures:
    - - "11,047"
      - copied
    - - "94"
      - swapped
    - - "529"
      - copied
  - text: Leipzig ships less than Rotterdam but is late more often. It had 529 late parcels (4.8%), whereas the Dutch site had 364.
    figures:
    - - "529"
      - copied
    - - "4.8%"
      - computed
    - - "364"
      - copied
- prompt: 华东、华南和华北上月销售怎么样？
  calls:
  - tool: region_sales
    args: {region: 华东}
    result: '{"销售额": 3862000, "订单数": 7415}'
  - tool: region_sales
    args: {region: 华南}
    result: '{"销售额": 2947000, "订单数": 6082}'
  - tool: region_sales
    args: {region: 华北}
    result: '{"销售额": 1753000, "订单数": 3390}'
  answers:
  - text: 华东领先华南91.5万元，达到386.2万元。华北垫底，该区域只有3,390单。
    figures:
    - - "91.5万"
      - computed
    - - "386.2万"
      - copied
    - - "3,390"
      - copied
  - text: 华东销售额386.2万元，华南294.7万元，华北175.3万元。
    figures:
    - - "386.2万"
      - copied
    - - "294.7万"
      - copied
    - - "175.3万"
      - copied
  - text: 华东、华南、华北的订单数分别为7,415、6,082和3,390单，合计16,887单。
    figures:
    - - "7,415"
      - copied
    - - "6,082"
      - copied
    - - "3,390"
      - copied
    - - "16,887"
      - computed
  - text: 华南销售额为175.3万元，订单6,082单；华东为386.2万元。
    figures:
    - - "175.3万"
      - swapped
    - - "6,082"
      - copied
    - - "386.2万"
      - copied
- prompt: 北京和上海今天空气质量如何？
  calls:
  - tool: air_quality
    args: {city: Beijing}
    result: '{"aqi": 132, "humidity": 34}'
  - tool: air_quality
    args: {city: Shanghai}
    result: '{"aqi": 57, "humidity": 78}'
  answers:
  - text: 北京 AQI 为 132，湿度 78%；上海 AQI 为 57。
    figures:
    - - "132"
      - copied
    - - "78%"
      - swapped
    - - "57"
      - copied
  - text: 上海的空气比北京好，AQI 只有 57，而后者高达 132，相差 75。
    figures:
    - - "57"
      - copied
    - - "132"
      - copied
    - - "75"
      - computed
  - text: "| 城市 | AQI | 湿度 |\n|---|---|---|\n| 北京 | 132 | 34% |\n| 上海 | 57 | 78% |"
    figures:
    - - "132"
      - copied
    - - "34%"
      - copied
    - - "57"
      - copied
    - - "78%"
      - copied
  - text: 北京 AQI 为 132，上海为 57。
    figures:
    - - "132"
      - copied
    - - "57"
      - copied
- prompt: 第三季度各月活跃用户有多少？
  calls:
  - tool: active_users
    args:
      month: "2025-07"
    result: 月活跃用户 52840 人
  - tool: active_users
    args:
      month: "2025-08"
    result: 月活跃用户 58316 人
  - tool: active_users
    args:
      month: "2025-09"
    result: 月活跃用户 49127 人
  answers:
  - text: "7月月活52,840人，8月58,316人，9月49,127人。"
    figures:
    - - "52,840"
      - copied
    - - "58,316"
      - copied
    - - "49,127"
      - copied
  - text: 八月达到峰值58,316人，较七月的52,840人增长10.4%，随后回落至49,127人。
    figures:
    - - "58,316"
      - copied
    - - "52,840"
      - copied
    - - "10.4%"
      - computed
    - - "49,127"
      - copied
  - text: "- 7月：52,840人\n- 8月：49,127人\n- 9月：58,316人"
    figures:
    - - "52,840"
      - copied
    - - "49,127"
      - swapped
    - - "58,316"
      - swapped
  - text: "9月月活约4.9万，低于上月的5.8万，也不及7月的5.3万。"
    figures:
    - - "4.9万"
      - copied
    - - "5.8万"
      - copied
    - - "5.3万"
      - copied
- prompt: 拿铁和美式哪个卖得好？
  calls:
  - tool: product_sales
    args: {product: 拿铁}
    result: "cups,revenue\n2318,64904"
  - tool: product_sales
    args: {product: 美式}
    result: "cups,revenue\n1745,38390"
  - tool: product_sales
    args: {}
    result: "cups,revenue\n6927,181560"
  answers:
  - text: 拿铁卖得更好，售出2,318杯，美式为1,745杯；全店共6,927杯。
    figures:
    - - "2,318"
      - copied
    - - "1,745"
      - copied
    - - "6,927"
      - copied
  - text: 在181,560元总收入中，拿铁贡献64,904元，占35.7%；美式贡献38,390元。
    figures:
    - - "181,560"
      - copied
    - - "64,904"
      - copied
    - - "35.7%"
      - computed
    - - "38,390"
      - copied
  - text: 拿铁和美式相比，前者收入64,904元，后者38,390元，销量相差573杯。
    figures:
    - - "64,904"
      - copied
    - - "38,390"
      - copied
    - - "573"
      - computed
  - text: 拿铁售出6,927杯，收入64,904元；美式售出1,745杯。
    figures:
    - - "6,927"
      - swapped
    - - "64,904"
      - copied
    - - "1,745"
      - copied
- prompt: 各部门的人数和平均薪资是多少？
  calls:
  - tool: dept_stats
    args: {department: engineering}
    result: '{"headcount": 186, "avg_salary": 28400}'
  - tool: dept_stats
    args: {department: sales}
    result: '{"headcount": 123, "avg_salary": 19650}'
  - tool: dept_stats
    args: {department: finance}
    result: '{"headcount": 27, "avg_salary": 17200}'
  answers:
  - text: 这些部门共336人。工程团队薪资最高（2.84万元），比销售高8,750元。
    figures:
    - - "336"
      - computed
    - - "2.84万"
      - copied
    - - "8,750"
      - computed
  - text: "### Engineering\n- 人数：186\n- 平均薪资：28,400元\n\n### Sales\n- 人数：123\n- 平均薪资：19,650元\n\n### Finance\n- 人数：27\n- 平均薪资：17,200元"
    figures:
    - - "186"
      - copied
    - - "28,400"
      - copied
    - - "123"
      - copied
    - - "19,650"
      - copied
    - - "27"
      - copied
    - - "17,200"
      - copied
  - text: 销售部有123人，平均月薪17,200元；研发部有186人。
    figures:
    - - "123"
      - copied
    - - "17,200"
      - swapped
    - - "186"
      - copied
  - text: 研发部186人，平均月薪28,400元；销售部123人，19,650元；财务部27人，17,200元。
    figures:
    - - "186"
      - copied
    - - "28,400"
      - copied
    - - "123"
      - copied
    - - "19,650"
      - copied
    - - "27"
      - copied
    - - "17,200"
      - copied
- prompt: 对比一下贵州茅台和五粮液。
  calls:
  - tool: stock_quote
    args:
      code: "600519"
    result: '{"name": "贵州茅台", "price": 1486.3, "pe": 21.7}'
  - tool: stock_quote
    args:
      code: "000858"
    result: '{"name": "五粮液", "price": 127.45, "pe": 15.2}'
  answers:
  - text: 五粮液的估值低于茅台，市盈率为15.2倍，而茅台是21.7倍。
    figures:
    - - "15.2"
      - copied
    - - "21.7"
      - copied
  - text: 贵州茅台报1,486.30元，五粮液报127.45元。
    figures:
    - - "1,486.30"
      - copied
    - - "127.45"
      - copied
  - text: "- 贵州茅台（600519）：股价1486.3元，市盈率21.7\n- 五粮液（000858）：股价127.45元，市盈率15.2"
    figures:
    - - "1486.3"
      - copied
    - - "21.7"
      - copied
    - - "127.45"
      - copied
    - - "15.2"
      - copied
  - text: 五粮液股价127.45元，其市盈率为21.7倍。
    figures:
    - - "127.45"
      - copied
    - - "21.7"
      - swapped
- prompt: 两家门店线上和线下的订单各有多少？
  calls:
  - tool: store_orders
    args: {store: 西湖店, channel: 线上}
    result: '{"orders": 1432}'
  - tool: store_orders
    args: {store: 西湖店, channel: 线下}
    result: '{"orders": 2671}'
  - tool: store_orders
    args: {store: 滨江店, channel: 线上}
    result: '{"orders": 1958}'
  - tool: store_orders
    args: {store: 滨江店, channel: 线下}
    result: '{"orders": 847}'
  answers:
  - text: 西湖店线上1,432单、线下2,671单；滨江店线上847单、线下1,958单。
    figures:
    - - "1,432"
      - copied
    - - "2,671"
      - copied
    - - "847"
      - swapped
    - - "1,958"
      - swapped
  - text: "| 门店 | 线上 | 线下 | 合计 |\n|---|---|---|---|\n| 西湖店 | 1,432 | 2,671 | 4,103 |\n| 滨江店 | 1,958 | 847 | 2,805 |"
    figures:
    - - "1,432"
      - copied
    - - "2,671"
      - copied
    - - "4,103"
      - computed
    - - "1,958"
      - copied
    - - "847"
      - copied
    - - "2,805"
      - computed
  - text: 线上方面，滨江店以1,958单超过西湖店的1,432单。线下则相反，西湖店有2,671单，滨江店仅847单。
    figures:
    - - "1,958"
      - copied
    - - "1,432"
      - copied
    - - "2,671"
      - copied
    - - "847"
      - copied
  - text: 西湖店线上1,432单、线下2,671单；滨江店线上1,958单、线下847单。
    figures:
    - - "1,432"
      - copied
    - - "2,671"
      - copied
    - - "1,958"
      - copied
    - - "847"
      - copied
- prompt: 昨天支付成功和失败的笔数是多少？
  calls:
  - tool: run_sql
    args: {sql: 'SELECT count(*) n, sum(amount) amt FROM payments WHERE status=''success'''}
    result: '[{"n": 23906, "amt": 4178350}]'
  - tool: run_sql
    args: {sql: 'SELECT count(*) n, sum(amount) amt FROM payments WHERE status=''failed'''}
    result: '[{"n": 614, "amt": 132780}]'
  answers:
  - text: 成功23,906笔，失败614笔。
    figures:
    - - "23,906"
      - copied
    - - "614"
      - copied
  - text: "- success：23,906笔，4,178,350元\n- failed：614笔，132,780元"
    figures:
    - - "23,906"
      - copied
    - - "4,178,350"
      - copied
    - - "614"
      - copied
    - - "132,780"
      - copied
  - text: 昨天共24,520笔支付，失败率2.5%，涉及13.3万元；成功入账417.8万元。
    figures:
    - - "24,520"
      - computed
    - - "2.5%"
      - computed
    - - "13.3万"
      - copied
    - - "417.8万"
      - copied
  - text: 失败的支付有614笔，金额合计4,178,350元。
    figures:
    - - "614"
      - copied
    - - "4,178,350"
      - swapped
- prompt: 这几个话题的热度如何？
  calls:
  - tool: topic_search
    args: {query: 露营}
    result: 找到 8642 篇笔记，平均点赞 215
  - tool: topic_search
    args: {query: 骑行}
    result: 找到 5379 篇笔记，平均点赞 342
  - tool: topic_search
    args: {query: 攀岩}
    result: 找到 1268 篇笔记，平均点赞 187
  answers:
  - text: 露营有8,642篇笔记。攀岩只有1,268篇，但它的平均点赞高达342。
    figures:
    - - "8,642"
      - copied
    - - "1,268"
      - copied
    - - "342"
      - swapped
  - text: 骑行的笔记虽然比露营少，但平均点赞达342，高于后者的215。攀岩较小众，篇均187个赞。
    figures:
    - - "342"
      - copied
    - - "215"
      - copied
    - - "187"
      - copied
  - text: “露营”笔记最多，有8,642篇，其次是“骑行”（5,379篇）和“攀岩”（1,268篇）。
    figures:
    - - "8,642"
      - copied
    - - "5,379"
      - copied
    - - "1,268"
      - copied
  - text: 共找到15,289篇，其中8,642篇关于露营，5,379篇关于骑行，1,268篇关于攀岩。
    figures:
    - - "15,289"
      - computed
    - - "8,642"
      - copied
    - - "5,379"
      - copied
    - - "1,268"
      - copied
- prompt: 今年上半年用电量比去年同期多吗？
  calls:
  - tool: power_usage
    args:
      start: "2024-01-01"
      end: "2024-06-30"
    result: '{"kwh": 41760, "cost": 33825.6}'
  - tool: power_usage
    args:
      start: "2025-01-01"
      end: "2025-06-30"
    result: '{"kwh": 45930, "cost": 38121.9}'
  answers:
  - text: 今年上半年多用了4,170度，电费从去年的33,825.6元涨到38,121.9元。
    figures:
    - - "4,170"
      - computed
    - - "33,825.6"
      - copied
    - - "38,121.9"
      - copied
  - text: "2025年上半年用电45,930度，电费33,825.6元。"
    figures:
    - - "45,930"
      - copied
    - - "33,825.6"
      - swapped
  - text: 是的，2025年上半年用电45,930度，2024年同期为41,760度。
    figures:
    - - "45,930"
      - copied
    - - "41,760"
      - copied
  - text: "| 期间 | 用电量（度） | 电费（元） |\n|---|---|---|\n| 2024 上半年 | 41,760 | 33,825.60 |\n| 2025 上半年 | 45,930 | 38,121.90 |"
    figures:
    - - "41,760"
      - copied
    - - "33,825.60"
      - copied
    - - "45,930"
      - copied
    - - "38,121.90"
      - copied
- prompt: 三台服务器的负载情况？
  calls:
  - tool: host_status
    args: {host: web-01}
    result: cpu=37.4% mem=61.8%
  - tool: host_status
    args: {host: web-02}
    result: cpu=88.6% mem=72.3%
  - tool: host_status
    args: {host: db-01}
    result: cpu=54.1% mem=91.5%
  - tool: alert_config
    args: {}
    result: '{"threshold_pct": 85}'
  answers:
  - text: "- web-01：CPU 37.4%，内存 61.8%\n- web-02：CPU 88.6%，内存 72.3%\n- db-01：CPU 54.1%，内存 91.5%"
    figures:
    - - "37.4%"
      - copied
    - - "61.8%"
      - copied
    - - "88.6%"
      - copied
    - - "72.3%"
      - copied
    - - "54.1%"
      - copied
    - - "91.5%"
      - copied
  - text: web-02 比 web-01 忙得多，CPU 达到 88.6%，高出 51.2 个百分点。数据库那台的内存已用 91.5%。
    figures:
    - - "88.6%"
      - copied
    - - "51.2"
      - computed
    - - "91.5%"
      - copied
  - text: web-02 的 CPU（88.6%）和 db-01 的内存（91.5%）都超过了 85% 的告警线，web-01 正常。
    figures:
    - - "88.6%"
      - copied
    - - "91.5%"
      - copied
    - - "85%"
      - copied
  - text: web-01 的 CPU 已达 88.6%，超过 85% 的阈值；db-01 的 CPU 为 54.1%。
    figures:
    - - "88.6%"
      - swapped
    - - "85%"
      - copied
    - - "54.1%"
      - copied
- prompt: 一班和二班的数学成绩怎么样？
  calls:
  - tool: class_scores
    args: {class_name: 一班, subject: math}
    result: '{"avg": 82.4, "pass_rate": 0.956}'
  - tool: class_scores
    args: {class_name: 二班, subject: math}
    result: '{"avg": 76.9, "pass_rate": 0.875}'
  answers:
  - text: 二班比一班低5.5分，平均为76.9分，及格率也不如一班（87.5%对95.6%）。
    figures:
    - - "5.5"
      - computed
    - - "76.9"
      - copied
    - - "87.5%"
      - copied
    - - "95.6%"
      - copied
  - text: 二班平均分为82.4，及格率95.6%，表现更好。
    figures:
    - - "82.4"
      - swapped
    - - "95.6%"
      - swapped
  - text: 一班平均82.4分，及格率95.6%；二班平均76.9分，及格率87.5%。
    figures:
    - - "82.4"
      - copied
    - - "95.6%"
      - copied
    - - "76.9"
      - copied
    - - "87.5%"
      - copied
  - text: "**平均分**\n一班82.4，二班76.9\n\n**及格率**\n一班95.6%，二班87.5%"
    figures:
    - - "82.4"
      - copied
    - - "76.9"
      - copied
    - - "95.6%"
      - copied
    - - "87.5%"
      - copied
