"""Advice on tool definitions, and how `tools` shows it."""

import json
import time

import pytest

from mcprun.regress.lint import estimated_tokens, lint
from mcprun.tools.catalog import Tool
from support.project import server


def tool(description, name="t", **schema):
    return Tool("s", name, name, description, {"type": "object", **schema}, True, True)


def rules(*tools):
    return [[advice.rule for advice in found] for found in lint(tools)]


@pytest.mark.parametrize("description", ["", " \n", "..."])
def test_a_description_without_words_is_missing(description):
    assert rules(tool(description), tool(description)) == [["missing"], ["missing"]]


@pytest.mark.parametrize(
    "description",
    [
        "Get product info.",
        "A tool that returns various data.",
        "getSales",
        "TODO",
        "获取商品信息。",
        "用于处理相关数据的工具",
    ],
)
def test_a_description_that_says_next_to_nothing_is_vague(description):
    assert rules(tool(description)) == [["vague"]]


@pytest.mark.parametrize(
    "description",
    ["Open the curtains.", "Switches branches", "打开窗帘。", "查询城市的天气", "Открыть шторы"],
)
def test_a_short_description_may_be_enough(description):
    assert rules(tool(description)) == [[]]


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("Search the orders by customer name.", "Searches for an order by customer name", True),
        ("Search the orders by customer name.", "Search the invoices by customer name.", False),
        ("Open the curtains.", "Close the curtains.", False),
        ("查询指定城市未来三天的天气预报。", "获取指定城市未来三天天气预报", True),
        ("查询指定城市未来三天的天气预报。", "查询指定城市未来三天的空气质量。", False),
    ],
)
def test_descriptions_are_alike_when_only_wording_differs(first, second, alike):
    assert rules(tool(first), tool(second)) == [["duplicate"] * alike] * 2


def test_a_parameter_may_be_described_in_any_of_the_usual_places():
    properties = {
        "own": {"description": "A day."},
        "choice": {"enum": ["on", "off"]},
        "optional": {"anyOf": [{"$ref": "#/$defs/Day"}, {"type": "null"}]},
        "listed": {"items": {"description": "A day."}},
        "in_docstring": {},
        "days": {"title": "Days", "description": " "},
        "looping": {"$ref": "#/$defs/Loop"},
        "broken": {"$ref": "#/nowhere/x", "anyOf": 1},
        "anything": True,
    }
    definitions = {"Day": {"description": "A day."}, "Loop": {"$ref": "#/$defs/Loop"}}
    description = "Count working days.\n\nArgs:\n    in_docstring (str): a day"
    ((advice,),) = lint([tool(description, properties=properties, **{"$defs": definitions})])
    assert advice.message == "undescribed parameters: days, looping, broken, anything"


def test_five_hundred_alike_tools_are_quick_and_their_advice_is_short():
    words = " ".join(f"word{number}" for number in range(100))
    started = time.process_time()
    found = lint([tool(f"{words} {number}", f"t{number}") for number in range(500)])
    assert time.process_time() - started < 3
    assert "like s.t1, s.t2, s.t3 and 496 more" in found[0][0].message


@pytest.mark.parametrize(
    ("name", "description", "properties", "counted"),
    [
        ("open_curtains", "打开窗帘。", {}, 49),
        ("stock", "查詢某檔股票當日的開盤價、收盤價與成交量。", {"code": "股票代碼"}, 93),
        (
            "route",
            "规划两地之间的驾车路线，返回距离、预计耗时和过路费。",
            {"origin": "起点的经纬度", "destination": "终点的经纬度"},
            117,
        ),
    ],
)
def test_the_estimate_is_near_the_local_models_count(name, description, properties, counted):
    fields = {key: {"type": "string", "description": text} for key, text in properties.items()}
    estimate = estimated_tokens(tool(description, name, properties=fields, required=list(fields)))
    assert estimate == pytest.approx(counted, rel=0.15)


def test_the_shops_tools_get_no_advice_and_cost_what_the_local_model_counts(project):
    job = project.job(servers={"shop": {"module": "mcprun_servers.shop", "args": ["--database", "shop.db"]}})
    tools = project.command("tools", job, "--json").json["tools"]
    assert [listed["advice"] for listed in tools] == [[]] * 4
    assert [listed["estimated_tokens"] for listed in tools] == pytest.approx([108, 103, 142, 101], rel=0.05)


def test_tools_advises_across_servers_and_still_exits_0(project):
    same = {"add": "Add two numbers."}
    servers = {
        "a": server(tools=["add", "save"], describe=same | {"save": "Handle data."}),
        "b": server(tools="add", describe=same),
    }
    job = project.job(servers=servers)
    ran = project.command("tools", job)
    assert ran.code == 0
    for said in "advice: vague description", "much like a.add", "much like b.add", "add an estimated":
        assert said in ran.out
    listed = map(json.loads, project.command("tools", job, "--json").out.splitlines())
    assert [[advice["rule"] for advice in t["advice"]] for found in listed for t in found["tools"]] == [
        ["parameters", "duplicate"],
        ["vague", "parameters"],
        ["parameters", "duplicate"],
    ]
