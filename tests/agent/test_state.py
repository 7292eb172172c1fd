from mcprun.agent.state import CaseState
from mcprun.store.reader import open_reader
from support.endpoint import Http, call
from support.project import server


def test_the_stored_events_fold_to_the_stored_summary(project, model):
    model.script(Http(500), [call("nothing"), call("echo"), call("save")], "", "The end.")
    ran = project.run(
        {"allow_tool_errors": True, "expect": {"contains": "end"}}, servers={"t": server(writes="allow")}
    )
    with open_reader(project.home) as reader:
        state = CaseState.of(reader.events(ran.json["run"], "a"))
    assert (state.ended.status, state.answer, state.tool_calls, state.model_calls) == ("ok", "The end.", 3, 3)
    assert [ran.case[name] for name in ("status", "answer", "tool_calls", "model_calls")] == [
        "ok",
        "The end.",
        3,
        3,
    ]
    assert ran.json["usage"] == {"input_tokens": 300, "cached_tokens": 120, "output_tokens": 21, "cost": None}
