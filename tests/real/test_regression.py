"""`mcp-run test` on the local model, over tools whose names say nothing."""

import pytest

from support.project import server

pytestmark = pytest.mark.usefixtures("gguf")

GOOD = {"alpha": "Get the weather forecast for today.", "beta": "Get the price of gold today."}


def test_a_spoiled_description_is_blamed_and_a_harmless_one_is_not(project):
    def describing(**changes):
        return {"servers": {"t": {"describe": changes}}}

    harmless = {"beta": "Get today's gold price."}
    job = project.job(
        {"prompt": "What is the weather forecast for today?", "expect": {"calls": "alpha"}, "give_up": False},
        model="local",
        concurrency=1,
        limits={"tool_calls": 1},
        system="Answer in at most five words.",
        servers={"t": server(faults={"tools": list(GOOD)}, describe=GOOD)},
        variants={
            "harmless": describing(**harmless),
            "spoiled": describing(**harmless, alpha="Play a song."),
        },
    )
    good, bad = (
        project.finish(
            project.spawn("test", job, "--baseline", "job", "--variant", name, "--repeat", 6, "--json"), 900
        )
        for name in ("harmless", "spoiled")
    )
    assert (good.code, [arm["passes"] for arm in good.json["variants"]]) == (0, [6, 6])
    assert (bad.code, bad.json["regressed"], bad.json["blamed"]) == (1, ["a"], ["alpha"])
