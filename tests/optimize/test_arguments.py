"""Which templates `optimize` finds for a call's arguments, and which constants it does not trust."""

import pytest

from support.endpoint import call

MONTHLY = {"period": "month", "task": {"prompt": "Ticket #{{ row.id }} in {{ period }}."}}
REGIONAL = {"vars": {"region": "North"}, "task": {"prompt": "Ticket #{{ row.id }} in {{ vars.region }}."}}
NAMED = {"task": {"prompt": "Ticket #{{ row.id }} of {{ row.name }}."}}
BRANCHING = REGIONAL | {
    "task": {"prompt": "#{{ row.id }}, {% if vars.region == 'North' %}cold{% else %}warm{% endif %} desk."}
}
SORTED = {
    "task": {"each": [{"id": n, "tier": 1} for n in range(8)], "prompt": "#{{ row.id }} {{ row.tier }}"}
}
ATTACHED = {"task": {"attach": "current.txt"}}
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
        (lambda _: {"sheet": "November"}, MONTHLY, "may follow from the date"),
        (lambda _: {"表": "十一月"}, MONTHLY, "may follow from the date"),
        (lambda n: {"path": f"m11/{n}.csv"}, MONTHLY, "may follow from the date"),
        (lambda _: {"desk": "cold"}, BRANCHING, "may follow from vars.region"),
        (lambda _: {"heated": True}, BRANCHING, "may follow from vars.region"),
        (lambda _: {"page": 1}, SORTED, "may follow from row.tier"),
        (lambda _: {"project": "apollo"}, ATTACHED, "or an attachment"),
        (lambda n: {"ids": [n, *range(1000, 1600)]}, {}, "does not follow"),
        (lambda n: {"id": n, "text": "{# no end"}, {}, "does not follow"),
        (lambda _: {"code": "N-01"}, REGIONAL, "may follow from vars.region"),
        (lambda n: {"q": f'name:"Ann {n * 3}"'}, NAMED, "does not follow"),
    ],
)
def test_a_value_that_may_be_wrong_in_another_run_is_left_to_the_model(agent, arguments, keys, doubt):
    agent.project.write("current.txt", "The current project is apollo.")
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


def test_a_number_of_months_is_not_taken_for_the_month(agent):
    keys = {"period": "month", "task": {"prompt": "Ticket #{{ row.id }}, the 11 months up to {{ period }}."}}
    assert study(agent, lambda _: {"months": 11}, keys)["change"]["call"][0]["args"] == {"months": 11}


def test_an_argument_follows_from_what_the_prompt_takes_from_another_task(agent):
    def told(n, _):
        yield call("get_customer", id=f"c{n * 7}")
        return "Done."

    first = {"id": "工单", "each": "rows.csv", "call": {"tool": "get_ticket", "args": {"id": "{{ row.id }}"}}}
    customer = "{{ tasks.工单.case.data.customer.id }}"
    second = {"id": 2, "needs": "工单", "each": "rows.csv", "prompt": f"#{{{{ row.id }}}} of {customer}"}
    assert agent.study(told, rows=8, tasks=[first, second])["change"]["call"][0]["args"] == {"id": customer}
