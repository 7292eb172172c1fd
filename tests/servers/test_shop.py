import re
import sqlite3
from contextlib import closing

import pytest

from mcprun_servers.shop.sales import Sales
from mcprun_servers.shop.sample import order_lines
from support.endpoint import call, prompt_of, results_in
from support.shop import copy_monthly_report, figures_by_sql


def faithful(request):
    """A model that calls its one tool and repeats the result, or else repeats the prompt."""
    prompt = prompt_of(request)
    if "tools" not in request or results_in(request):
        return "".join(results_in(request)) or prompt
    category = {"category": found[1]} if (found := re.search(r"the (\w+) category", prompt)) else {}
    return call(
        request["tools"][0]["function"]["name"], month=re.search(r"\d{4}-\d\d", prompt)[0], **category
    )


@pytest.mark.usefixtures("forked_python")
def test_the_monthly_report_shows_the_databases_figures(project, model):
    model.script(faithful)
    ran = project.command(copy_monthly_report(project, model=project.model), "--period", "2031-01", "--json")
    assert ran.code == 0
    page = project.read("out/monthly_report_2031-01.html")
    assert "Sales in January 2031" in page and "sample data" in page
    expected = figures_by_sql(project.folder / "shop.db", "2031-01", "2030-12")
    assert expected.keys() == ran.cases.keys()
    for case, parts in expected.items():
        assert [part for part in parts if part not in ran.cases[case]["answer"] or part not in page] == []
    assert project.sql("SELECT protocol FROM servers") == [("2026-07-28",)]


def test_any_month_comes_with_over_100_000_order_lines(tmp_path):
    Sales(tmp_path / "shop.db", 1).cover("1999-02")
    with closing(sqlite3.connect(tmp_path / "shop.db")) as db:
        [(lines, last)] = db.execute("SELECT count(*), max(day) FROM order_lines")
    assert (lines > 100_000, last) == (True, "1999-02-28")
    with pytest.raises(SystemExit, match="another seed"):
        Sales(tmp_path / "shop.db", 2)


def test_the_sales_follow_from_the_seed():
    assert (
        list(order_lines(1, "2026-05")) == list(order_lines(1, "2026-05")) != list(order_lines(2, "2026-05"))
    )
