"""How often figures are rightly marked, in generated tables and in model-labelled answers."""

from functools import cache

import pytest

from figure_rates import INVENTED, SETS, labelled_counts, marked_rates

counts = cache(labelled_counts)


@pytest.mark.parametrize("size", [5, 200])
def test_wrong_figures_are_marked_and_right_ones_are_not_in_generated_tables(size):
    rates = marked_rates(size, tables=1, rounds=15)
    assert min(rates[kind] for kind in INVENTED) >= 0.95
    assert min(rates["swapped"], rates["sign"]) >= 0.9
    assert rates["copied"] <= 0.02
    assert rates["computed"] <= 0.1


@pytest.mark.parametrize("name", SETS)
def test_at_most_a_twentieth_of_each_invented_kind_passes_in_model_labelled_answers(name):
    marked, seen = counts(name)
    assert min(marked[kind] / seen[kind] for kind in seen if kind.startswith("invented")) >= 0.95


@pytest.mark.parametrize("name", ["figures_tuning.yaml", "labelled_answers.jsonl"])
def test_at_most_a_fiftieth_of_copied_figures_is_marked_in_model_labelled_answers(name):
    marked, seen = counts(name)
    assert marked["copied"] <= 0.02 * seen["copied"]


@pytest.mark.parametrize(
    ("name", "right", "misplaced"),
    [("figures_tuning.yaml", 9, 26), ("figures_held_out.yaml", 18, 23), ("labelled_answers.jsonl", 19, 0)],
)
def test_the_other_kinds_score_no_worse_than_the_manual_says(name, right, misplaced):
    marked, _ = counts(name)
    assert marked["copied"] + marked["computed"] <= right
    assert marked["swapped"] + marked["sign"] >= misplaced
