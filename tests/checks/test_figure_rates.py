"""How often figures are rightly marked, in generated tables and in model-labelled answers."""

import pytest

from figure_rates import INVENTED, SETS, labelled_counts, marked_rates


def assert_good(rates):
    assert min(rates[kind] for kind in INVENTED) >= 0.95
    assert min(rates["swapped"], rates["sign"]) >= 0.9
    assert rates["copied"] <= 0.02
    assert rates["computed"] <= 0.1


@pytest.mark.parametrize("size", [5, 200])
def test_wrong_figures_are_marked_and_right_ones_are_not_in_generated_tables(size):
    assert_good(marked_rates(size, tables=1, rounds=15))


@pytest.mark.parametrize("size", [20, 200])
def test_the_rates_hold_for_a_table_that_comes_in_20_results(size):
    assert_good(marked_rates(size, tables=3, rounds=15, pages=20))


@pytest.mark.parametrize("name", SETS[:2])
def test_wrong_figures_are_marked_and_right_ones_are_not_in_model_labelled_answers(name):
    marked, seen = labelled_counts(name)
    assert_good({kind: marked[kind] / seen[kind] for kind in seen})


def test_answers_in_other_languages_score_no_worse_than_the_manual_says():
    marked, seen = labelled_counts(SETS[2])
    assert (marked["invented"], seen["invented"]) == (38, 38)
    assert marked["copied"] <= 1
    assert marked["computed"] <= 8


def test_answers_from_one_call_for_each_subject_score_no_worse_than_the_manual_says():
    marked, _ = labelled_counts(SETS[3])
    assert marked["swapped"] >= 20
    assert marked["copied"] <= 1
    assert marked["computed"] <= 5
