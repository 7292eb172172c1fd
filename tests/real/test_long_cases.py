"""The local model, within its 8,192 tokens, answers from the first of 60 files of 20 KB."""

from support.long_case import write_files


def test_the_local_model_finds_a_fact_in_a_result_that_has_become_a_stub(project, gguf):
    reads = [{"tool": "raw", "args": args} for args in write_files(project)]
    # After a short last result, every file becomes a stub, and the model has the fewest tokens to process.
    last = {"tool": "echo", "args": {"value": "These are the minutes of the club. " * 7}}
    task = {
        "call": [*reads, last],
        "tools": [],
        "allow_truncated": True,  # it need not open the other files
        "prompt": 'What is the mascot? Search for "mascot" with read_result.',
        "expect": {"contains": "walrus", "max_calls": 61},
    }
    ran = project.run(task, model="local", limits={"tool_calls": 61})
    assert ran.case["status"] == "ok", ran.case
    assert project.events("stubbed")[0]["shown"][project.events("returned")[0]["call"]["id"]] == 0
    assert "exceeds the available context size" in project.events("stubbed")[0]["reason"]
    assert max(reply["usage"]["input_tokens"] for reply in project.events("replied")) < 8192
