"""A task's rows beside their answers, as an output and as an export."""

import csv
import io
import json

from support.endpoint import Http

ROWS = {"each": [{"名称": "茶", "status": "new"}, {"名称": "=A1", "extra": 1.5}], "prompt": "{{ row.名称 }}"}


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_a_task_is_written_as_csv_and_jsonl(project, model):
    model.script('{"n": 1}')
    outputs = [{"task": "a", "path": "a.csv"}, {"task": "a", "path": "a.jsonl"}]
    assert project.run(ROWS | {"output": {"type": "object"}}, outputs=outputs).code == 0
    assert project.read("a.csv").startswith("\ufeffcase,名称,row.status,extra,status,answer,output,reason\n")
    first, second = read_csv(project.read("a.csv"))
    assert (first["row.status"], first["status"], first["answer"], second["名称"]) == (
        "new",
        "ok",
        '{"n": 1}',
        "'=A1",
    )
    assert json.loads(project.read("a.jsonl").splitlines()[1]) == {
        "case": "a/2",
        "名称": "=A1",
        "extra": 1.5,
        "status": "ok",
        "answer": '{"n": 1}',
        "output": {"n": 1},
        "reason": None,
    }


def test_a_partial_table_has_the_ok_cases_and_an_export_has_all(project, model):
    model.script(Http(400, "no"), on="=A1")
    model.script('Line one,\n"two"')
    project.run(
        ROWS, outputs=[{"task": "a", "path": "a.csv", "partial": True}, {"task": "a", "path": "all.csv"}]
    )
    assert [row["answer"] for row in read_csv(project.read("a.csv"))] == ['Line one,\n"two"']
    assert not (project.folder / "all.csv").exists()
    assert project.command("export", "-o", "run.xlsx").code == 2
    project.command("export", "-o", "run.csv")
    exported = read_csv(project.read("run.csv"))
    assert [(row["status"], row["input_tokens"]) for row in exported] == [("ok", "100"), ("error", "0")]
    assert read_csv(project.command("export", "--format", "csv").out) == exported
    lines = project.command("export", "--format", "jsonl").out.splitlines()
    assert [json.loads(line)["task"] for line in lines] == ["a", "a"]
