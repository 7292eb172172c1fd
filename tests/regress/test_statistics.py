"""The verdict's arithmetic, and its error rates in a seeded simulation."""

from itertools import product
from math import comb, prod

import pytest

import verdict_simulation
from mcprun.regress import statistics
from mcprun.regress.statistics import PassCount, confidence_interval, p_value, regressed_rows

TRIALS = 1000


def test_the_stratified_test_agrees_with_counting_every_arrangement():
    pairs = [
        (PassCount(3, 4), PassCount(1, 4)),
        (PassCount(5, 6), PassCount(2, 3)),
        (PassCount(1, 1), PassCount(0, 4)),
    ]
    ways = [
        [
            (n, comb(old.runs, n) * comb(new.runs, old.passes + new.passes - n))
            for n in range(old.passes + new.passes + 1)
        ]
        for old, new in pairs
    ]
    counted = [(sum(n for n, _ in one), prod(count for _, count in one)) for one in product(*ways)]
    assert p_value(pairs) == pytest.approx(sum(w for n, w in counted if n >= 9) / sum(w for _, w in counted))


def test_the_normal_curve_takes_over_without_a_jump(monkeypatch):
    pairs = [(PassCount(3, 4), PassCount(1, 4))] * 112 + [(PassCount(1, 4), PassCount(3, 4))] * 88
    approximate = p_value(pairs)
    monkeypatch.setattr(statistics, "LARGE_VARIANCE", 10_000)
    assert approximate == pytest.approx(p_value(pairs), rel=0.01)


def test_rows_that_could_not_have_regressed_do_not_dilute_one_that_did():
    regressed, steady, split = (
        (PassCount(5, 5), PassCount(0, 5)),
        (PassCount(5, 5), PassCount(5, 5)),
        (PassCount(3, 5), PassCount(2, 5)),
    )
    assert regressed_rows({"x": regressed} | {str(n): steady for n in range(49)}, 0.025) == ["x"]
    assert regressed_rows({"x": regressed} | {str(n): split for n in range(49)}, 0.025) == []


def test_the_interval_is_wilsons():
    assert confidence_interval(PassCount(81, 263)) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert confidence_interval(PassCount(0, 20)) == pytest.approx((0, 0.1611), abs=1e-4)


@pytest.mark.parametrize("arms", verdict_simulation.UNCHANGED.values(), ids=verdict_simulation.UNCHANGED)
async def test_unchanged_descriptions_seldom_raise_an_alarm(arms):
    alarms, _, repeats = await verdict_simulation.detection(*arms, TRIALS)
    assert alarms <= 0.05 and repeats <= 5


@pytest.mark.parametrize("arms", verdict_simulation.ONE_ROW.values(), ids=verdict_simulation.ONE_ROW)
async def test_one_row_that_regresses_is_named(arms):
    _, named, repeats = await verdict_simulation.detection(*arms, TRIALS)
    assert named >= 0.9 and repeats <= 5


async def test_a_small_drop_in_every_row_is_caught():
    alarms, _, repeats = await verdict_simulation.detection(
        *next(iter(verdict_simulation.EVERY_ROW.values())), TRIALS
    )
    assert alarms >= 0.9 and repeats <= 5


async def test_blame_names_the_harmful_description_alone():
    assert (await verdict_simulation.attribution(TRIALS))[1] >= 0.95


@pytest.mark.parametrize("repeats", [1, 4])
async def test_one_of_two_equal_variants_is_seldom_called_better(repeats):
    wrong, _, held = await verdict_simulation.ranking(
        verdict_simulation.ALIKE["2 alike at 50%"], 300, repeats
    )
    assert wrong <= 0.05 and held >= 0.92


async def test_a_better_variant_is_called_better():
    _, right, _ = await verdict_simulation.ranking(verdict_simulation.ONE_BETTER["70% and 85%"], 100)
    assert right >= 0.85


@pytest.mark.parametrize("rows", [20, 1000])
def test_a_p_value_is_never_zero(rows):
    assert p_value([(PassCount(4, 4), PassCount(0, 4))] * rows) > 0
