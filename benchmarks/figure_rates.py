"""Measures how often figures are rightly marked, in generated and model-labelled answers.

Run it with `python benchmarks/figure_rates.py`.
"""

import json
import re
from collections import Counter
from pathlib import Path
from random import Random

import yaml

from mcprun.agent.state import CaseState
from mcprun.checks.grounding import SourceIndex
from mcprun.events import Prompt, ToolCall, ToolResult

SIZES = ((5, 1), (20, 1), (200, 1), (2000, 1), (200, 20), (20, 20))  # rows, and the results that they come in
FORMATS = ("json", "csv", "markdown")
INVENTED = ("invented percentage", "invented amount", "invented count")
KINDS = (*INVENTED, "swapped", "sign", "copied", "computed")
LABELLED = Path(__file__).parents[1] / "tests/checks/labelled"
SETS = (
    "held_out_*.yaml",
    "tuning_*.yaml",
    "four_languages.jsonl",
    "one_call_each_held_out.yaml",
    "one_call_each_tuning.yaml",
)
SYLLABLES = [first + second for first in "bdfgklmnprstv" for second in "aeiou"]


def table(random, size):
    names = set()
    while len(names) < size:
        names.add("".join(random.choices(SYLLABLES, k=4)).title())
    return [
        {
            "store": name,
            "revenue": round(random.uniform(5_000, 100_000), 2),
            "cost": round(random.uniform(5_000, 100_000), 2),
            "orders": random.randint(20, 900),
            "growth_pct": random.choice((-1, 1)) * random.randint(10, 300) / 10,
        }
        for name in sorted(names)
    ]


def written(rows, form):
    if form == "json":
        return json.dumps(rows if len(rows) > 1 else rows[0])
    lines = [list(rows[0]), *([str(value) for value in row.values()] for row in rows)]
    if form == "csv":
        return "\n".join(map(",".join, lines))
    return "\n".join(f"| {' | '.join(line)} |" for line in [lines[0], ["---"] * len(rows[0]), *lines[1:]])


def answers(random, rows):
    """Each kind of figure, the figure, and the English and Chinese sentences that hold it at {}."""
    a, b = random.sample(rows, 2)
    name, other, revenue, growth = a["store"], b["store"], a["revenue"], a["growth_pct"]
    moved = [(f"{name} grew {{}}.", f"{name}增长了{{}}。"), (f"{name} was down {{}}.", f"{name}下降{{}}。")]
    made = (f"{name} had revenue of {{}}.", f"{name}的收入为{{}}。")
    took = (f"{name} took {{}} orders.", f"{name}有{{}}笔订单。")
    percent = random.choice((f"{random.randint(2, 30)}%", f"{random.randint(10, 300) / 10}%"))
    unnamed = [("Growth was {}.", "增长率为{}。"), ("The margin was {}.", "利润率为{}。")]
    yield INVENTED[0], percent, random.choice([*moved, *unnamed])
    unnamed = [("Revenue came to {}.", "收入达到{}。"), ("Total profit was {}.", "总利润为{}。")]
    yield INVENTED[1], f"${random.randint(5, 99)}k", random.choice([made, *unnamed])
    unnamed = [("There were {} orders.", "共有{}笔订单。"), ("We have {} employees.", "我们有{}名员工。")]
    yield INVENTED[2], str(random.randint(21, 900)), random.choice([took, *unnamed])
    yield "swapped", f"${random.choice((b['revenue'], a['cost'])):,.2f}", made
    if a["orders"] != b["orders"]:
        yield "swapped", str(b["orders"]), took
    yield "sign", f"{abs(growth)}%", moved[growth > 0]
    yield "copied", f"{abs(growth)}%", moved[growth < 0]
    yield "copied", random.choice((f"${revenue:,.2f}", f"${revenue:,.0f}", f"${revenue / 1000:.1f}k")), made
    yield "copied", str(a["orders"]), took
    yield "copied", f"${revenue:,.2f}", ("That shop made {}.", "该门店的收入为{}。")
    total, gap = sum(row["revenue"] for row in rows), revenue - b["revenue"]
    english = f"{name} made ${revenue:,.2f} and {other} made ${b['revenue']:,.2f}"
    chinese = f"{name}收入${revenue:,.2f}，{other}收入${b['revenue']:,.2f}"
    more = ("higher", "高") if gap > 0 else ("lower", "低")
    computed = [
        (f"${total:,.0f}", ("Total revenue was {}.", "总收入为{}。")),
        (f"${total / len(rows) / 1000:.1f}k", ("Revenue averaged {}.", "平均收入为{}。")),
        (
            str(max(row["orders"] for row in rows)),
            ("The busiest had the most orders, {}.", "订单最多为{}笔。"),
        ),
        (f"{len(rows):,}", ("There are {} stores.", "共有{}家门店。")),
        (f"${revenue + b['revenue']:,.2f}", (english + ", together {}.", chinese + "，合计{}。")),
        (f"${abs(gap):,.0f}", (english + ", a gap of {}.", chinese + "，相差{}。")),
        (
            f"{abs(gap) / b['revenue']:.1%}",
            (f"{english}, so the first is {{}} {more[0]}.", f"{chinese}，前者{more[1]}{{}}。"),
        ),
        (
            f"{revenue / total:.2%}",
            (f"{name} made ${revenue:,.2f}, {{}} of the total.", f"{name}收入${revenue:,.2f}，占{{}}。"),
        ),
    ]
    for figure, sentences in random.sample(computed, 3):
        yield "computed", figure, sentences


def marked_rates(size, tables, rounds, pages=1):
    """The share of each kind of figure that is marked, over this many tables in each format."""
    random, marked, seen = Random(size), Counter(), Counter()
    for form in FORMATS * tables:
        rows = table(random, size)
        texts = (written(rows[n * size // pages : (n + 1) * size // pages], form) for n in range(pages))
        results = (ToolResult(ToolCall(str(n), "sales"), "ok", one) for n, one in enumerate(texts))
        sources = SourceIndex(CaseState(events=[Prompt("How are the stores doing?"), *results]))
        for kind, figure, sentences in (one for _ in range(rounds) for one in answers(random, rows)):
            for sentence in sentences:
                traced = sources.trace(sentence.format(figure))
                (found,) = (one for one in traced if one.start == sentence.index("{}"))
                seen[kind] += 1
                marked[kind] += found.source is None
    return {kind: marked[kind] / seen[kind] for kind in KINDS}


def examples(name):
    for path in sorted(LABELLED.glob(name)):
        text = path.read_text("utf-8")
        yield from (
            yaml.load(text, yaml.CSafeLoader)
            if path.suffix == ".yaml"
            else map(json.loads, text.splitlines())
        )


def labelled_answers(name):
    """Each answer of a set, with the sources of its case and its labelled figures."""
    for example in examples(name):
        texts = example.get("results") or [example.get("result", "")]
        calls = example.get("calls") or [{"tool": "tool", "args": None, "result": one} for one in texts]
        results = (
            ToolResult(ToolCall(str(n), one["tool"], args=one["args"]), "ok", one["result"])
            for n, one in enumerate(calls)
        )
        sources = SourceIndex(CaseState(events=[Prompt(example["prompt"]), *results]))
        for answer in example.get("answers") or [{"text": example["answer"], "figures": example["figures"]}]:
            yield sources, answer["text"], answer["figures"]


def labelled_figures(name):
    """Each labelled figure of a set: its kind, its answer, and the figures that were traced in its place."""
    for sources, answer, figures in labelled_answers(name):
        traced, end = sources.trace(answer), 0
        for written, label in figures:
            start, end = re.compile(rf"(?<!\d){re.escape(written)}(?!\d)").search(answer, end).span()
            kind = "copied" if label == "sourced" else label.replace("_", " ")
            yield kind, answer, [one for one in traced if one.start < end and start < one.end]


def labelled_counts(name):
    """How many figures of each kind are marked in a set, and how many there are."""
    marked, seen = Counter(), Counter()
    for kind, _, traced in labelled_figures(name):
        seen[kind] += 1
        marked[kind] += any(one.source is None for one in traced)
    return marked, seen


if __name__ == "__main__":
    print(f"| rows | {' | '.join(KINDS)} |\n|{' --- |' * (len(KINDS) + 1)}")
    for size, pages in SIZES:
        rates = marked_rates(size, *((10, 10) if size < 200 else (1, 100)), pages)
        rows = f"{size:,} in {pages} results" if pages > 1 else f"{size:,}"
        print(f"| {rows} | {' | '.join(f'{rate:.1%}' for rate in rates.values())} |", flush=True)
    for name in SETS:
        marked, seen = labelled_counts(name)
        print(f"{name}: {', '.join(f'{kind} {marked[kind]} of {seen[kind]}' for kind in sorted(seen))}")
