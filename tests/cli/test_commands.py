import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

import mcprun
from support.endpoint import Http, call
from support.project import server


def test_a_run_prints_results_to_stdout_and_progress_to_stderr(project):
    ran = project.command("run", project.job(name="Digest", servers={}))
    assert ran.out.startswith("ok a\n    done\n\nDigest: ok (1 ok in ")
    assert f"Report: {project.home}/reports/" in ran.out
    assert "[1/1] ok a (" in ran.err


def test_quiet_is_silent_on_success_and_not_on_failure(project, model):
    ran = project.command(project.job(), "--quiet")
    assert (ran.code, ran.out, ran.err) == (0, "", "")
    model.script(Http(400, "no good"))
    ran = project.command("--quiet", "job.yaml")
    assert (ran.code, ran.out) == (1, "")
    assert "error a: the model answered HTTP 400: no good" in ran.err and "Report: " in ran.err


def test_verbose_logs_connections_replies_and_calls(project, model):
    model.script(call("add", a=1, b=2), "done")
    log = project.run(None, "--verbose").err
    assert 'server "t" is up' in log and "a: Model" in log and 't.add {"a": 1, "b": 2}' in log


def test_several_jobs_are_separate_runs_with_one_exit_code(project, model):
    model.script(call("save"), on="write")
    model.script(Http(400), on="break")
    jobs = [project.job({"prompt": prompt}, file=f"{prompt}.yaml") for prompt in ("read", "write", "break")]
    ran = project.command(*jobs[:2], "read.yaml", "--json")
    assert (ran.code, [json.loads(line)["status"] for line in ran.out.splitlines()]) == (3, ["ok", "waiting"])
    assert project.command(*jobs).code == 1


def test_history_is_read_back_by_id_prefix_or_last(project, model):
    assert (project.command("runs").code, project.command("show").code) == (0, 2)
    first = project.run(name="First")
    model.script(call("fail"), "Sorry.")
    second = project.run(name="Second", file="other.yaml")
    listing = project.command("runs").out.splitlines()
    assert [line.split()[0] for line in listing] == [second.json["run"], first.json["run"]]
    assert "1 failed" in listing[0]
    assert project.command("runs", "job.yaml", "--json").json["run"] == first.json["run"]
    assert project.command("show", first.json["run"][:6], "--json").out == first.out
    trace = project.command("show", "last", "a")
    assert trace.code == 0 and "Result: error" in trace.out
    assert project.command("show", "last", "a", "--json").case["events"][-1]["status"] == "failed"
    assert project.command("show", "last", "b").code == project.command("show", "zz").code == 2


def test_export_writes_the_same_report_again(project):
    ran = project.run(None, "--report", "reports/mine.html")
    assert ran.json["report"] == str(project.folder / "reports/mine.html")
    project.command("export", "last", "--format", "html", "-o", "again.html")
    assert project.read("again.html") == project.command("export").out == ran.report


def test_a_report_that_cannot_be_written_fails_the_run_and_loses_nothing(project):
    ran = project.run(None, "--report", "job.yaml/report.html")
    assert (ran.code, ran.json["report"], ran.case["answer"]) == (1, None, "done")


def test_outside_text_cannot_steer_the_terminal(project, model):
    model.script(call("echo", value="\x1b]0;x\x07"), answer := "a\x1b[2J\rb\x9b\u202e")
    assert project.run({"each": [{"id": "\x1b[1m"}]}, name="\x1b[0m").case["answer"] == answer
    for args in ["show"], ["show", "last", "a/\x1b[1m"], ["runs"], ["show", "--json"]:
        text = project.command(*args).out
        assert "\\u001b" in text and not set(text) & set("\x1b\x07\r\x9b\u202e")


@pytest.mark.parametrize("code_page", ["cp1252", "gbk"])
def test_chinese_survives_a_locale_that_is_not_utf8(project, model, code_page):
    model.script(call("env", name="WORD"), call("echo", value="你好 ✓"), "再见 ✓")
    project.write("数据.csv", "词\n你好 ✓\n")
    task = {"each": "数据.csv", "prompt": "{{ row.词 }} {{ vars.名 }}"}
    job = project.job(task, file="月报.yaml", servers={"t": server(env={"WORD": "词"})})
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": code_page}
    ran = project.finish(project.spawn(job, "--var", "名=值", env=os.environ | locale))
    assert (ran.code, model.prompts[0]) == (0, "你好 ✓ 值")
    assert "再见 ✓" in ran.out and "月报" in ran.err
    assert project.sql("SELECT result FROM tool_results") == [("词",), ("你好 ✓",)]
    report = Path(project.sql("SELECT report FROM runs")[0][0]).read_text("utf-8")
    assert "月报.yaml" in report and "你好 ✓" in report


def test_closed_pipes_do_not_end_a_run(project):
    unread, pipe = os.pipe()
    os.close(unread)
    assert project.finish(project.spawn(project.job(), stdout=pipe, stderr=pipe)).code == 0
    os.close(pipe)
    assert project.sql("SELECT status FROM runs") == [("ok",)]


def test_a_terminal_gets_a_live_display(project):
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    runner = project.spawn(project.job({"each": [1, 2]}, name="[bold]Digest"), stderr=theirs, env=env)
    screen = b""
    while b"2 ok" not in screen:
        screen += os.read(ours, 4096)
    assert project.finish(runner).code == 0
    os.close(ours)
    os.close(theirs)
    assert b"[bold]Digest" in screen and b"[1/2]" not in screen


def test_help_imports_nothing_heavy():
    code = "import sys, mcprun.cli; print({'mcp', 'openai', 'pydantic', 'jinja2', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("command", ["runs", "export", "approve", "show last"])
def test_reading_stored_runs_imports_neither_the_mcp_sdk_nor_an_http_client(project, command):
    project.run()
    ran = project.finish(project.spawn(*command.split(), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}))
    imported = {line.rpartition("|")[2].strip() for line in ran.err.splitlines()}
    assert ran.code == 0 and {"sqlite3", "mcp", "aiohttp"} & imported == {"sqlite3"}


def test_a_note_that_nobody_saw_is_in_the_report_and_the_json(project):
    ran = project.run({"expect": {"never": "delte"}}, "--quiet")
    assert ran.err == "" and any('"delte" matches no tool' in note for note in ran.json["notes"])
    assert "delte&#34; matches no tool" in ran.report


def test_a_report_replaces_none_of_the_jobs_own_files(project):
    project.write(".env", "A=1\n")
    assert project.run(None, "--report", ".env").code == 2 and project.read(".env") == "A=1\n"


async def test_a_programs_report_does_not_replace_the_job_file(project):
    project.job()
    with pytest.raises(mcprun.JobError, match="would overwrite"):
        await mcprun.run(mcprun.load_job("job.yaml"), report="job.yaml")


def test_tools_takes_a_server_called_tasks_a_linked_job_and_variables(project):
    project.write("mcp.json", json.dumps({"mcpServers": {"tasks": server()}}, indent=1))
    project.write("real/servers.json", json.dumps({"t": server()}))
    project.job(file="real/job.yaml", servers="servers.json", system="You serve {{ vars.shop }}.")
    (project.folder / "link.yaml").symlink_to("real/job.yaml")
    for target in ["mcp.json"], ["link.yaml", "--var", "shop=x"]:
        assert "echo(" in project.command("tools", *target).out
