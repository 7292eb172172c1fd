"""Which templates `optimize` finds for a call's arguments, and which constants it does not trust."""

import pytest

from support.endpoint import call

MONTHLY = {"period": "month", "task": {"prompt": "Ticket #{{ row.id }} in {{ period }}."}}
REGIONAL = {"vars": {"region": "North"}, "task": {"prompt": "Ticket #{{ row.id }} in {{ vars.region }}."}}
NAMED = {"task": {"prompt": "Ticket #{{ row.id }} of {{ row.name }}."}}
SQL = {"server": {"read_only": {"execute_sql": "args.sql is select"}}}


def study(agent, arguments, keys, tool="lookup"):
    def plan(n, _):
        yield call(tool, **arguments(n))
        return "Done."

    return agent.study(plan, *(("--period", "2026-11") if "period" in keys else ()), rows=8, **keys)


@pytest.mark.parametrize(
    ("arguments", "keys", "templates"),
    [
        (lambda n: {"n": n, "limit": 10}, {}, {"n": "{{ row.id | to_number }}", "limit": 10}),
        (lambda n: {"path": f"orders/{n}.txt"}, {}, {"path": "orders/{{ row.id }}.txt"}),
        (lambda n: {"by": {"names": [f"ann {n * 3}"]}}, NAMED, {"by": {"names": ["{{ row.name | lower }}"]}}),
        (
            lambda n: {"url": f"http://127.0.0.1/{n}"},
            {},
            {"url": "http://127.0.0.1/{{ row.id | urlencode }}"},
        ),
        (lambda _: {"region": "north"}, REGIONAL, {"region": "{{ vars.region | lower }}"}),
        (
            lambda _: {"a": "2026-10", "b": "2026-11-30T23:59:59Z", "year": 2026, "month": 11},
            MONTHLY,
            {
                "a": "{{ period.previous }}",
                "b": "{{ period.last_day }}T23:59:59Z",
                "year": "{{ period.start.year }}",
                "month": "{{ period.start.month }}",
            },
        ),
    ],
)
def test_arguments_follow_from_the_row_the_period_and_vars(agent, arguments, keys, templates):
    assert study(agent, arguments, keys)["change"]["call"] == [{"tool": "lookup", "args": templates}]


def test_values_in_sql_are_quoted_and_a_tool_that_may_write_stays(agent):
    def query(n):
        return {
            "sql": f"select 1 from t where id = {n} and a = 'Ann {n * 3}' and b like '%Ann {n * 3}%' limit 1"
        }

    change = study(agent, query, NAMED | SQL, "execute_sql")["change"]
    assert change["call"][0]["args"]["sql"] == (
        "select 1 from t where id = {{ row.id | to_number | sql }} and a = {{ row.name | sql }} "
        'and b like {{ ("%" ~ row.name ~ "%") | sql }} limit 1'
    )
    assert "execute_sql" in change["tools"]


@pytest.mark.parametrize(
    ("arguments", "keys", "doubt"),
    [
        (lambda _: {"from": "2026-08-01"}, MONTHLY, "may follow from the date"),
        (lambda _: {"month": 10}, MONTHLY, "may follow from the date"),
        (lambda n: {"path": f"2026/q4/{n}.csv"}, MONTHLY, "may follow from the date"),
        (lambda _: {"code": "N-01"}, REGIONAL, "may follow from vars.region"),
        (lambda n: {"q": f'name:"Ann {n * 3}"'}, NAMED, "does not follow"),
    ],
)
def test_a_value_that_may_be_wrong_in_another_run_is_left_to_the_model(agent, arguments, keys, doubt):
    found = study(agent, arguments, keys)
    assert found["change"] is None
    assert doubt in found["text"]


def test_an_item_that_the_model_picked_from_a_list_is_no_constant(agent):
    def newest(_n, _scripted):
        files = yield call("lookup", give=["draft", "final"])
        yield call("search", query=files[-1])
        return "Done."

    found = agent.study(newest, rows=8)
    assert [step["tool"] for step in found["change"]["call"]] == ["lookup"]
    assert "may have chosen from a result" in found["text"]


def test_a_labelled_line_of_a_text_result_is_followed(agent):
    def noted(n, _):
        yield call("read_note", id=n)
        yield call("get_customer", id=f"c{n * 7}")
        return "Done."

    second = agent.study(noted, rows=8)["change"]["call"][1]
    assert second["args"] == {"id": '{{ calls[0].result.split("Customer: ")[1].splitlines()[0] | trim }}'}
