"""Measures how often `tune` claims a gain, rightly and wrongly, on simulated rows: `make simulate`."""

import asyncio
from random import Random

from mcprun.regress.search import (
    HELD_OUT_REPEATS,
    MAX_P_VALUE,
    TRAINING_REPEATS,
    Candidate,
    HeldOutVerdict,
    Search,
    split,
)
from mcprun.regress.statistics import PassCount, p_value, paired

TOOLS = ["a", "b", "c", "d"]
CANDIDATES = 8


class Trial:
    """One search. A scenario gives a row's probability of passing, from the changes and two random numbers.

    `luck` is drawn anew for each row under each set of changes, and `difficulty` once for each row.
    """

    def __init__(self, scenario, rows, random):
        self.scenario, self.random = scenario, random
        self.tools = {f"ask/{number}": TOOLS[number % len(TOOLS)] for number in range(rows)}
        self.difficulty = {row: random.random() for row in self.tools}
        self.luck = {}

    async def sample(self, changes, rows, repeats=TRAINING_REPEATS):
        counts = {}
        for row in sorted(rows):
            luck = self.luck.setdefault((row, *sorted(changes.items())), self.random.random())
            probability = self.scenario(changes, self.tools[row], self.difficulty[row], luck)
            counts[row] = PassCount(sum(self.random.random() < probability for _ in range(repeats)), repeats)
        return counts

    async def claims(self):
        """Whether `tune` claims a gain, and whether a test that took each repeat as evidence would."""
        training, held_out = split(self.tools, self.random.randrange(2**32))
        search = Search(self.sample, await self.sample({}, training))
        for number in range(CANDIDATES):
            await search.consider(Candidate({TOOLS[number % len(TOOLS)]: number}))
        if merged := search.merged():
            await search.consider(merged)
        if not search.kept:
            return False, False
        before, after = [
            await self.sample(changes, held_out, HELD_OUT_REPEATS) for changes in ({}, search.kept)
        ]
        return HeldOutVerdict.of(before, after).better, p_value(paired(after, before).values()) <= MAX_P_VALUE


NO_GAIN = {
    "no effect, each run passes at 50%": lambda changes, tool, difficulty, luck: 0.5,
    "no effect, rows of every difficulty": lambda changes, tool, difficulty, luck: difficulty,
    "deterministic, a change redraws which 60% pass": lambda changes, tool, difficulty, luck: luck < 0.6,
    "a change redraws each row's rate": lambda changes, tool, difficulty, luck: luck,
    "most rows from 80% to 100%, a fifth to 0%": (
        lambda changes, tool, difficulty, luck: luck < 0.8 if changes else 0.8
    ),
}
GAIN = {
    "deterministic, from 55% to 90%": (
        lambda changes, tool, difficulty, luck: difficulty < (0.9 if tool in changes else 0.55)
    ),
    "each run from 55% to 90%": lambda changes, tool, difficulty, luck: 0.9 if tool in changes else 0.55,
    "each run from 70% to 80%": lambda changes, tool, difficulty, luck: 0.8 if tool in changes else 0.7,
}


async def claim_rates(scenario, rows, trials):
    random = Random(1)
    claims = [await Trial(scenario, rows, random).claims() for _ in range(trials)]
    return [sum(column) / trials for column in zip(*claims, strict=True)]


async def main(trials=1000):
    for name, scenario in (NO_GAIN | GAIN).items():
        rates = {rows: await claim_rates(scenario, rows, trials) for rows in (20, 48, 100)}
        figures = "  ".join(f"{rows} rows {ours:6.1%}" for rows, (ours, _) in rates.items())
        print(f"tune: {name:48} better: {figures}  by repeats, 48 rows {rates[48][1]:6.1%}")


if __name__ == "__main__":
    asyncio.run(main())
