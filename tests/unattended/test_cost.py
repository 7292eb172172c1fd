"""`cost`, and the totals in the report and the index."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from mcprun.store.database import MIGRATIONS
from support.endpoint import Http

# The scripted endpoint counts 100 tokens in, 40 of them cached, and 7 out.
PRICE = {"input": 1000, "output": 0}  # so that a reply costs $0.10
ROWS = {"each": [{"n": 1}, {"n": 2}], "prompt": "Look at {{ row.n }}."}


@pytest.fixture
def priced(project):
    return project.model | {"name": "priced", "price": PRICE}


def cost(project, *args):
    return project.command("cost", "--json", *args).json


def by_model(project, *args):
    return {row["model"]: row["cost"] for row in cost(project, *args)["spending"]}


def text_of(page):
    return " ".join(re.sub(r"<[^>]+>", " ", page).split())


def index(project):
    return text_of((project.home / "reports/index.html").read_text("utf-8"))


def test_spending_is_given_by_month_job_and_model(project, priced):
    project.run(ROWS, model=priced, servers={})
    project.run(model=priced, servers={}, file="other.yaml")
    found = cost(project)
    assert (found["cost"], found["tokens"], found["unpriced"]) == (0.3, 321, [])
    (row,) = cost(project, project.folder / "other.yaml")["spending"]
    assert (row["month"], row["model"], row["cost"]) == (
        f"{datetime.now().astimezone():%Y-%m}",
        "priced",
        0.1,
    )
    assert cost(project, "--month", "2001-01")["spending"] == []
    assert re.search(r"^Total +\$0.3000 +321$", project.command("cost").out, re.MULTILINE)
    assert f"Cost in {row['month']}: $0.3000 ." in index(project)


def test_a_total_that_lacks_a_price_says_so_wherever_it_is_shown(project, priced):
    tasks = [{"id": "a", "prompt": "Go.", "model": priced}, {"id": "b", "prompt": "Go."}]
    result = project.run(tasks=tasks, servers={})
    for shown in (
        text_of(result.report),
        index(project),
        project.command("cost").out,
        project.command("show").out,
    ):
        assert "at least $0.1000" in shown
        assert "no price is known for m" in shown
        assert not re.search(r"(Cost|Total|for):? +\$", shown)
    found = cost(project)
    assert (found["cost"], found["known_cost"], found["unpriced"]) == (None, 0.1, ["m"])


def test_the_report_and_the_index_give_one_cost_and_the_report_the_cache_hit_rate(project):
    model = project.model | {
        "price": {"input": 1.5, "output": 0}
    }  # the total falls half way between two digits
    task = {"each": [{"n": n} for n in range(7)], "prompt": "Look at {{ row.n }}."}
    report = text_of(project.run(task, model=model, servers={}).report)
    amount = re.search(r"Cost (\$[\d.]+)", report)[1]
    assert set(re.findall(r"\$[\d.]+", f"{report} {index(project)}")) - {"$0.000150"} == {amount}
    assert "Cache hit rate 40%" in report
    assert f"for {amount}, 40% of input cached" in project.command("show").out


def test_a_fallback_and_a_judge_are_counted_under_the_model_that_replied(project, model, priced):
    def reply(request):
        if request["model"] == "m":
            return Http(400, {"error": {"message": "no"}})
        return json.dumps({"reason": "it is", "meets_rubric": True})

    model.script(reply)
    project.run({"expect": {"judge": "It is JSON."}}, model=project.model | {"fallback": priced}, servers={})
    assert by_model(project) == {"priced": 0.2}


def test_adopted_cases_count_once_and_tests_and_pruned_runs_count_too(project, priced):
    project.run(ROWS, model=priced, servers={})
    project.run(ROWS, "--reuse", "last", model=priced, servers={})
    assert by_model(project) == {"priced": 0.2}
    job = project.job({"expect": {"contains": "done"}}, model=priced, servers={})
    project.command("test", job, "--repeat", "3")
    assert by_model(project) == {"priced": 0.5}
    assert "Erased 3" in project.command("prune", "--keep", "0", "--force").out
    assert by_model(project, job) == {"priced": 0.5}


def test_what_an_earlier_version_spent_is_counted(project, priced):
    project.run(model=priced, servers={})
    project.run(servers={})
    (script,) = (one for one in MIGRATIONS if one.name.endswith("_costs.sql"))
    with closing(sqlite3.connect(project.home / "runs.db")) as db:
        db.execute("INSERT INTO spending VALUES ('pruned', '2001-01', 'old.yaml', 5, 2.0, 1)")
        db.executescript(f"DROP TABLE costs; {script.read_text('utf-8')}")
    assert by_model(project) == {None: 2.0, "m": None, "priced": 0.1}


@pytest.mark.parametrize(
    ("args", "problem"),
    [(["--month", "2027-13"], "write it like 2027-01"), (["missing.yaml"], "there is no job missing.yaml")],
)
def test_a_wrong_month_or_job_is_refused_rather_than_shown_as_free(project, args, problem):
    result = project.command("cost", *args)
    assert result.code == 2
    assert problem in result.err
