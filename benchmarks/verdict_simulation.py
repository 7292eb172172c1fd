"""Measures how often the verdict, blame and ranking of `test` are right, by simulation: `make simulate`."""

import asyncio
from collections import Counter
from random import Random

from mcprun.regress.blame import blame
from mcprun.regress.ranking import differences
from mcprun.regress.statistics import PassCount, paired
from mcprun.regress.testing import SAVED_REPEATS
from mcprun.regress.verdict import SCREENING_REPEATS, RegressionVerdict

ROWS = [f"ask/{number}" for number in range(50)]
TOOLS = ["a", "b", "c", "d", "e"]


class Simulator:
    """Draws seeded results for cases. An arm maps each row to its probability of passing."""

    def __init__(self, seed):
        self.random, self.cases = Random(seed), 0

    async def sample(self, arms, rows, repeats):
        self.cases += len(arms) * len(rows) * repeats
        draw = self.random.random
        return [
            {row: PassCount(sum(draw() < arm[row] for _ in range(repeats)), repeats) for row in rows}
            for arm in arms
        ]

    async def verdict(self, before, after, stored=False):
        (old,) = await self.sample([before], ROWS, SAVED_REPEATS if stored else SCREENING_REPEATS)
        (new,) = await self.sample([after], ROWS, SCREENING_REPEATS)
        verdict = RegressionVerdict(paired(old, new))
        await verdict.confirm(self.sample, before, after, stored=stored)
        return verdict


def arm(rate, **own):
    return dict.fromkeys(ROWS, rate) | {ROWS[int(name[1:])]: probability for name, probability in own.items()}


async def detection(before, after, trials, stored=False):
    """Returns the rates of alarms and of naming the first row, and the mean repeats of a row in an arm."""
    simulator, counts = Simulator(1), Counter()
    for _ in range(trials):
        # The order of the rows breaks ties among suspects, and must not favour the one that regressed.
        simulator.random.shuffle(order := ROWS.copy())
        shuffled = [dict(zip(order, rates.values(), strict=True)) for rates in (before, after)]
        verdict = await simulator.verdict(*shuffled, stored)
        counts.update(alarms=verdict.regressed, named=order[0] in verdict.rows)
    return counts["alarms"] / trials, counts["named"] / trials, simulator.cases / trials / len(ROWS) / 2


async def attribution(trials):
    """Returns how often a regression is confirmed, and how often it is then blamed on the right tool.

    Of five changes, "c" takes five rows from 90% to 30%.
    """
    simulator, counts = Simulator(2), Counter()
    before, after = arm(0.9), arm(0.9, r3=0.3, r11=0.3, r20=0.3, r34=0.3, r47=0.3)
    for _ in range(trials):
        verdict = await simulator.verdict(before, after)
        if verdict.regressed:
            found = await blame(
                verdict, TOOLS, simulator.sample, lambda reverted: before if "c" in reverted else after
            )
            counts.update(confirmed=1, right=found.tools == ["c"])
    return counts["confirmed"] / trials, counts["right"] / counts["confirmed"]


async def ranking(arms, trials, repeats=SCREENING_REPEATS):
    """Returns how often an arm is wrongly called better, how often the last is rightly called better than
    the first, and how often an interval holds the true difference.
    """
    simulator, counts = Simulator(3), Counter()
    rates = {str(number): sum(one.values()) / len(one) for number, one in enumerate(arms)}
    for _ in range(trials):
        found = differences(
            dict(zip(rates, await simulator.sample(arms, list(arms[0]), repeats), strict=True))
        )
        gains = {one: rates[one.variant] - rates[one.other] for one in found}
        claims = {(one.variant, one.other): gain > 1e-9 for one, gain in gains.items() if one.better}
        counts.update(wrong=not all(claims.values()), right=claims.get((str(len(arms) - 1), "0"), False))
        counts.update(held=sum(one.interval[0] <= gain <= one.interval[1] for one, gain in gains.items()))
        counts.update(intervals=len(found))
    return counts["wrong"] / trials, counts["right"] / trials, counts["held"] / counts["intervals"]


UNCHANGED = {f"unchanged at {rate:.0%}": (arm(rate), arm(rate)) for rate in (0.5, 0.85, 0.95)}
ONE_ROW = {
    f"one row from 95% to 10%, the rest at {rate:.0%}": (arm(rate, r0=0.95), arm(rate, r0=0.1))
    for rate in (0.5, 0.85, 0.95)
}
EVERY_ROW = {"every row from 85% to 70%": (arm(0.85), arm(0.7))}

ALIKE = {
    "2 alike at 50%": [arm(0.5)] * 2,
    "2 alike at 85%": [arm(0.85)] * 2,
    "2 alike at 50%, on 5 rows": [dict.fromkeys(ROWS[:5], 0.5)] * 2,
    "5 alike at 70%": [arm(0.7)] * 5,
    "2 alike, each good at other rows": [
        dict(zip(ROWS, [first, second] * 25, strict=True)) for first, second in ((0.9, 0.5), (0.5, 0.9))
    ],
}
ONE_BETTER = {
    "70% and 85%": [arm(0.7), arm(0.85)],
    "70%, 70%, 70% and 85%": [*[arm(0.7)] * 3, arm(0.85)],
    "72% and 100%, on 8 rows": [dict.fromkeys(ROWS[:8], rate) for rate in (0.72, 1.0)],
}


async def main(trials=2000):
    for name, arms in (UNCHANGED | ONE_ROW | EVERY_ROW).items():
        alarms, named, repeats = await detection(*arms, trials)
        from_file, *_ = await detection(*arms, trials, stored=True)
        figures = f"alarm {alarms:6.1%}  named {named:6.1%}  repeats {repeats:.2f}"
        print(f"{name:45} {figures}  alarm against a saved baseline {from_file:6.1%}")
    print("blame: confirmed in {:.1%}, and of those right in {:.1%}".format(*await attribution(trials)))
    for name, arms in (ALIKE | ONE_BETTER).items():
        figures = "wrongly better {:6.1%}  rightly better {:6.1%}  interval holds {:6.1%}"
        print(f"{name:45} {figures.format(*await ranking(arms, trials))}")


if __name__ == "__main__":
    asyncio.run(main())
