"""Measures how often the verdict and the blame of `test` are right, on simulated rows: `make simulate`."""

import asyncio
from collections import Counter
from random import Random

from mcprun.regress.blame import blame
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


UNCHANGED = {f"unchanged at {rate:.0%}": (arm(rate), arm(rate)) for rate in (0.5, 0.85, 0.95)}
ONE_ROW = {
    f"one row from 95% to 10%, the rest at {rate:.0%}": (arm(rate, r0=0.95), arm(rate, r0=0.1))
    for rate in (0.5, 0.85, 0.95)
}
EVERY_ROW = {"every row from 85% to 70%": (arm(0.85), arm(0.7))}


async def main(trials=2000):
    for name, arms in (UNCHANGED | ONE_ROW | EVERY_ROW).items():
        alarms, named, repeats = await detection(*arms, trials)
        from_file, *_ = await detection(*arms, trials, stored=True)
        figures = f"alarm {alarms:6.1%}  named {named:6.1%}  repeats {repeats:.2f}"
        print(f"{name:45} {figures}  alarm against a saved baseline {from_file:6.1%}")
    print("blame: confirmed in {:.1%}, and of those right in {:.1%}".format(*await attribution(trials)))


if __name__ == "__main__":
    asyncio.run(main())
