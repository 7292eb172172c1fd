import pytest

from support.endpoint import DRIP, Http

JUDGED = {"expect": {"judge": "It is polite to {{ vars.who }}."}}


@pytest.mark.parametrize(
    ("verdict", "status", "reason"),
    [
        ('{"reason": "It says please.", "meets_rubric": true}', "ok", None),
        (
            '{"reason": "It is curt.", "meets_rubric": false}',
            "failed",
            "judge: It is polite to us. (It is curt.)",
        ),
        ('{"meets_rubric": "true"}', "error", "the judge gave no verdict"),
        (Http(400, "no"), "error", "HTTP 400"),
        (DRIP, "capped", "the judge gave no verdict: the time limit"),
    ],
)
def test_only_a_clear_yes_from_the_judge_passes(project, model, verdict, status, reason):
    model.script(verdict, on="Rubric")
    case = project.run(JUDGED, vars={"who": "us"}, limits={"time": "2s"}).case
    assert (case["status"], case["answer"]) == (status, "done")
    assert case["reason"] is None if reason is None else reason in case["reason"]


def test_the_judge_sees_the_answer_and_no_tools_and_its_tokens_count(project, model):
    model.script('{"reason": "Fine.", "meets_rubric": true}', on="Rubric")
    ran = project.run(JUDGED, vars={"who": "us"})
    assert '"answer": "done"' in model.prompts[1] and "tools" not in model.requests[1]
    assert (ran.case["model_calls"], ran.json["usage"]["input_tokens"]) == (1, 200)
    assert "Judge" in ran.report
    assert project.run(JUDGED, vars={"who": "us"}, limits={"tokens": 50}).case["status"] == "capped"


def test_a_judge_without_a_verdict_hides_no_other_failure(project):
    reason = project.run({"expect": {"contains": "zebra", "judge": "It is polite."}}).case["reason"]
    assert "zebra" in reason and "no verdict" in reason
