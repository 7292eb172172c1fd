"""A file that would block, or fill the memory, is refused at once."""

import os

import pytest

from mcprun.errors import NotScheduledError
from mcprun.job.schedule import read_schedule

JOB = {"job.yaml": {}, ".env": {}, "s.json": {"servers": "s.json"}}


def job_that_reads(project, name):
    project.job(None if name in JOB else {"each": name, "prompt": "{{ row.a }}"}, **JOB.get(name, {}))
    return project.folder / name


def refusal(project):
    ran = project.command("job.yaml")
    assert ran.code == 2
    return ran.err


@pytest.mark.parametrize(
    ("name", "megabytes"),
    [
        ("job.yaml", 20),
        (".env", 1),
        ("s.json", 20),
        ("r.csv", 500),
        ("r.xlsx", 500),
        ("r.json", 100),
        ("r.yaml", 20),
    ],
)
def test_a_huge_file_is_refused_unread(project, name, megabytes):
    with job_that_reads(project, name).open("ab") as file:
        file.truncate(megabytes * 10**6 + 1)
    assert f"{name}: this file is over {megabytes} MB" in refusal(project)


@pytest.mark.parametrize("name", [*JOB, "r.csv", "r.xlsx"])
def test_a_pipe_is_refused_unopened(project, name):
    path = job_that_reads(project, name)
    path.unlink(missing_ok=True)
    os.mkfifo(path)
    assert f"{name}: it is a pipe or a device" in refusal(project)


def test_a_device_is_refused(project):
    job_that_reads(project, "r.csv").symlink_to(os.devnull)
    assert "it is a pipe or a device" in refusal(project)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.csv", lambda: "a\n" * 5_000_001, "r.csv: this file has over 5,000,000 lines"),
        ("r.csv", lambda: "a\n" + "," * 10_000_001, "r.csv:2: this line is over 10,000,000 characters"),
        ("r.json", lambda: '["' + "x" * 10_000_000 + '"]', "r.json: row 1 is over 10,000,000 characters"),
        ("r.jsonl", lambda: "[" * 600 + "]" * 600, "r.jsonl:1: row 1 goes past 50 levels"),
        ("r.yaml", lambda: f"- &a {'x' * 100_000}\n" + "- *a\n" * 200, "r.yaml:201: the file goes past"),
        (
            "r.yaml",
            lambda: f"- &a {{? {'x' * 100_000} : 1}}\n" + "- *a\n" * 200,
            "r.yaml:200: the file goes past",
        ),
        (
            "r.yaml",
            lambda: "- &a0 x\n" + "".join(f"- &a{n + 1} [*a{n}]\n" for n in range(900)),
            "r.yaml:51: the file goes past 50 levels",
        ),
    ],
    ids=["lines", "a line", "a row", "nesting", "aliased text", "aliased keys", "aliased nesting"],
)
def test_rows_past_a_limit_are_refused(project, name, content, message):
    project.write(name, content())
    project.job({"each": {"file": name, "encoding": "utf-8"}, "prompt": "{{ row.a }}"})
    assert message in refusal(project)


@pytest.mark.parametrize("path", ["loop", "x" * 300], ids=["a loop of links", "too long"])
def test_a_path_that_cannot_exist_is_no_crash(project, path):
    (project.folder / "loop").symlink_to("loop")
    for keys in (
        {"servers": {"s": {"command": "x", "cwd": path}}},
        {"model": f"local:{path}"},
        {"task": {"each": path}},
        {"outputs": [{"task": "a", "path": path}]},
    ):
        project.job(**keys)
        assert refusal(project).startswith("job.yaml:")


def test_looking_for_a_schedule_does_not_wait_on_a_pipe(project):
    os.mkfifo(project.folder / "job.yaml")
    with pytest.raises(NotScheduledError):
        read_schedule(project.folder / "job.yaml")
