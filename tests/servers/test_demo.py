import pytest

from mcprun_servers.demo import add, web_search


@pytest.mark.parametrize(("numbers", "total"), [([0.1, 0.2], "0.3"), ([60.0, 40.0], "100"), ([], "0")])
def test_a_sum_is_written_as_a_person_would_write_it(numbers, total):
    assert add(numbers) == total


def test_a_search_puts_the_best_page_first_and_says_that_it_is_sample_data():
    assert web_search("What is the price of the rain jacket?").startswith("[sample data] Rain Jacket: ")


def test_a_search_that_matches_nothing_finds_nothing():
    assert web_search("the weather") == "Nothing was found."
