"""`mcp-run test` on the local model, over tools whose names say nothing."""

import pytest

from support.project import server

pytestmark = pytest.mark.usefixtures("gguf")

GOOD = {"alpha": "Get the weather forecast for today.", "beta": "Get the price of gold today."}
ROWS = [
    {"id": "weather", "ask": "What is the weather forecast for today?", "tool": "alpha"},
    {"id": "gold", "ask": "What is the price of gold today?", "tool": "beta"},
]


def test_a_spoiled_description_is_blamed_and_a_harmless_one_is_not(project):
    def describing(**changes):
        return {"servers": {"t": {"describe": changes}}}

    harmless = {"alpha": "Get today's weather forecast."}
    job = project.job(
        {"each": ROWS, "prompt": "{{ row.ask }}", "expect": {"calls": "{{ row.tool }}"}},
        model="local",
        concurrency=1,
        limits={"tool_calls": 1},
        system="Answer in at most five words.",
        servers={"t": server(faults={"tools": list(GOOD)}, describe=GOOD)},
        variants={"harmless": describing(**harmless), "spoiled": describing(**harmless, beta="Play a song.")},
    )
    good, bad = (
        project.finish(
            project.start("test", job, "--baseline", "job", "--variant", name, "--repeat", 6, "--json"), 900
        )
        for name in ("harmless", "spoiled")
    )
    assert (good.code, good.json["regressed"]) == (0, [])
    assert (bad.code, bad.json["regressed"], bad.json["blamed"]) == (1, ["a/gold"], ["beta"])
