"""`mcp-run schedule`, and a job in the environment that cron gives."""

import os
import re
import subprocess
import sys

import pytest

from mcprun.cron.crontab import quoted
from support.endpoint import Http, call
from support.project import COMMAND, SERVER, server

AWKWARD = '月报 100% it\'s "$HOME" #1 \\\\%'
THEIRS = (
    b"MAILTO=\n  # caf\xe9, in Latin-1\r\n\n0 0 * * *   backup  #nightly\n@midnight\tdate +\\%F\n"
    b'GREETING = "hi there"\n5-55/10 * * * sun mcp-run due /elsewhere\n'
)


def through_cron(command):
    """What Debian's cron hands to the shell."""
    return re.sub(r"\\([\\%])|(\\.)|%.*", lambda found: found[1] or found[2] or "", command)


def as_cron_would(command, cwd):
    script = f"exec <&-; {through_cron(command)}"
    env = {"PATH": "/usr/bin:/bin", "HOME": str(cwd)}
    return subprocess.run(["/bin/sh", "-c", script], cwd=cwd, env=env, capture_output=True, text=True)


@pytest.fixture
def launcher(crontab):
    """A server whose command is found only on the login PATH, and whose script has a relative path."""
    program = crontab.with_name("launch")
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    program.chmod(0o755)
    return lambda folder: {
        "t": {"command": "launch", "args": [os.path.relpath(SERVER, folder), '{"name": "t"}']}
    }


@pytest.mark.parametrize("word", [AWKWARD, "%", "a\\", "\\%", "'\\'", "~", ""])
def test_a_word_survives_every_kind_of_cron(word):
    for command in through_cron(f"echo_ {quoted(word)}"), f"echo_ {quoted(word)}":
        script = f'echo_() {{ printf "%s|" "$@"; }}; {command}'
        assert subprocess.check_output(["/bin/sh", "-c", script], text=True) == f"{word}|"


def test_it_prints_its_line_and_the_next_ticks_and_changes_nothing(project, crontab, at):
    job = project.job(schedule="30 2 * * *", timezone="America/New_York")
    ran = at("2026-03-07T00:00", "schedule", "job.yaml")
    line, ticks = ran.out.splitlines()
    assert line.startswith(f"* * * * * PATH={crontab.parent}:")
    assert f" MCP_RUN_HOME={project.home} " in line
    assert line.endswith(f" due --quiet {job} # mcp-run")
    assert ticks == "# job.yaml runs next at 2026-03-07 02:30 EST, 2026-03-08 03:00 EDT, 2026-03-09 02:30 EDT"
    assert "✓ server t" in ran.err
    assert (ran.code, crontab.exists(), project.home.exists()) == (0, False, False)


def test_the_installed_line_runs_the_job_in_crons_environment(
    project, model, crontab, launcher, at, tmp_path
):
    folder = project.folder / AWKWARD
    schedule = {"cron": "@yearly", "catch_up": "last"}
    project.job(file=f"{AWKWARD}/job.yaml", schedule=schedule, servers=launcher(folder))
    assert at("2020-06-01T00:00", "schedule", AWKWARD, "--install").code == 0
    model.script(call("echo"), "done", on="Go.")
    (tmp_path / "click.py").write_text("raise SystemExit('the home folder is on sys.path')")
    ran = as_cron_would(crontab.read_text().removeprefix("* * * * * "), tmp_path)
    assert (ran.returncode, ran.stdout) == (0, "")
    assert project.sql("SELECT job FROM runs WHERE status = 'ok'") == [(str(folder / "job.yaml"),)]
    assert "echo" in (folder / "ledger.jsonl").read_text()


def test_other_lines_stay_byte_for_byte_and_each_path_has_one_line(project, crontab, monkeypatch, unchecked):
    crontab.write_bytes(THEIRS)
    for name in "a.yaml", "b.yaml":
        project.job(file=name, schedule="@daily", servers={})
    assert project.command("schedule", "a.yaml", "b.yaml", "--install").code == 0
    first, second = crontab.read_bytes().removeprefix(THEIRS).splitlines(keepends=True)

    monkeypatch.setenv("TZ", "Asia/Shanghai")
    assert project.command("schedule", project.folder / "a.yaml", "--install").code == 0
    renewed = crontab.read_bytes().removeprefix(THEIRS).removesuffix(second)
    assert renewed != first == renewed.replace(b" TZ=Asia/Shanghai", b"")

    (project.folder / "a.yaml").unlink()
    assert "Removed the line" in project.command("schedule", "a.yaml", "--remove").err
    assert crontab.read_bytes() == THEIRS + second
    assert "has no line" in project.command("schedule", "a.yaml", "b.yaml", "--remove").err
    assert crontab.read_bytes() == THEIRS


def test_the_jobs_of_a_folder_that_cron_will_not_run_are_named(project, unchecked):
    project.job(schedule="@daily")
    project.job(file="by_hand.yaml")
    project.write("rows.yaml", "- a\n")
    ran = project.command("schedule", ".")
    assert (ran.code, "by_hand.yaml has no schedule" in ran.err, "rows" in ran.err) == (0, True, False)


def test_ticks_count_from_the_install_and_not_between_a_removal_and_the_next(project, at, unchecked):
    project.job(schedule={"cron": "0 6 * * *", "catch_up": "all"}, timezone="UTC", period="day", servers={})
    at("2026-05-01T12:00", "schedule", ".", "--install")
    at("2026-05-02T12:00", "schedule", ".", "--install")
    assert "still covers job.yaml" in at("2026-05-02T12:01", "schedule", "job.yaml", "--remove").err
    at("2026-05-02T12:02")
    at("2026-05-02T13:00", "schedule", ".", "--remove")
    at("2026-05-09T12:00")
    assert project.sql("SELECT period FROM runs") == [("2026-05-01",)]


@pytest.mark.parametrize(
    ("dotenv", "table", "words"),
    [
        ("", "", "would not be set; put it in .env"),
        ("WHICH=small-one\n", "", "from .env, which differs"),
        ("WHICH=large-one\n", "WHICH = 'small-one'\n", "is set to another value"),
    ],
)
def test_a_variable_that_would_differ_under_cron_is_refused(
    project, model, crontab, monkeypatch, dotenv, table, words
):
    monkeypatch.setenv("WHICH", "large-one")
    project.write(".env", dotenv)
    crontab.write_text(table)
    project.job(schedule="@daily", model=project.model | {"name": "${WHICH:-m}"})
    ran = project.command("schedule", "job.yaml", "--install")
    assert (ran.code, ran.out, crontab.read_text(), model.requests) == (2, "", table, [])
    assert "under cron, WHICH " in ran.err
    assert words in ran.err
    assert "-one" not in ran.err


def test_a_providers_key_must_be_in_dotenv_and_no_secret_goes_into_the_crontab(
    project, model, crontab, monkeypatch
):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-made-up-key")
    monkeypatch.setenv("HTTPS_PROXY", "http://me:made-up-password@127.0.0.1:9")
    monkeypatch.setenv("MCP_RUN_CACHE", "cache")
    project.job(schedule="@daily", model=project.model | {"name": "deepseek:m"})
    refused = project.command("schedule", "job.yaml", "--install")
    assert (refused.code, "DEEPSEEK_API_KEY would not be set" in refused.err) == (2, True)

    project.write(".env", "DEEPSEEK_API_KEY=sk-made-up-key\n")
    ran = project.command("schedule", "job.yaml", "--install")
    assert (ran.code, "HTTPS_PROXY holds a secret" in ran.err) == (0, True)
    assert model.headers[-1]["Authorization"] == "Bearer sk-made-up-key"
    assert f"MCP_RUN_CACHE={project.folder}/cache " in crontab.read_text()
    assert "made-up" not in crontab.read_text() + ran.out + ran.err + refused.err


def test_a_job_that_works_only_in_the_terminal_is_not_installed(project, crontab, launcher, monkeypatch):
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}tools")
    (project.folder / "tools").mkdir()
    crontab.with_name("launch").rename(project.folder / "tools/launch")
    project.job(schedule="@daily", servers=launcher(project.folder))
    assert project.command("check", "job.yaml").code == 0
    ran = project.command("schedule", "job.yaml", "--install")
    assert (ran.code, ran.out, crontab.exists()) == (1, "", False)
    assert 'the command "launch" is not on PATH' in ran.err


def test_a_model_that_fails_its_check_is_not_installed(project, model, crontab):
    model.script(Http(404, {"error": {"message": "no such model"}}))
    ran = project.command("schedule", project.job(schedule="@daily"), "--install")
    assert (ran.code, "no such model" in ran.err, crontab.exists()) == (1, True, False)


@pytest.mark.parametrize(
    ("file", "keys", "path", "words"),
    [
        ("a\nb/job.yaml", {"schedule": "@daily"}, "a\nb", "cannot hold the control character"),
        (f"{'长' * 80}/" * 4 + "j.yaml", {"schedule": "@daily"}, f"{'长' * 80}/" * 4, "cron allows 998"),
        ("job.yaml", {}, "job.yaml", "this job has no schedule"),
        ("job.yaml", {}, ".", "no job in this folder has a schedule"),
        ("job.yaml", {}, "gone.yaml", "cannot read this file"),
    ],
    ids=["newline", "long", "file", "folder", "missing"],
)
def test_what_cannot_be_scheduled_is_refused(project, crontab, file, keys, path, words):
    project.job(file=file, **keys)
    ran = project.command("schedule", path, "--install")
    assert (ran.code, words in ran.err, crontab.exists()) == (2, True, False)


def test_a_crontab_that_cannot_be_read_is_not_taken_for_an_empty_one(project, crontab):
    crontab.with_suffix(".broken").write_text("You are not allowed to use this program")
    ran = project.command("schedule", project.job(schedule="@daily"), "--install")
    assert (ran.code, ran.err) == (2, "cannot read your crontab: You are not allowed to use this program\n")


def test_without_cron_the_line_is_still_printed_and_cannot_be_installed(project, monkeypatch, unchecked):
    monkeypatch.setenv("PATH", str(project.folder))
    job = project.job(schedule="@daily", servers={})
    assert project.command("schedule", job).out.startswith("* * * * * ")
    ran = project.command("schedule", job, "--install")
    assert (ran.code, "install cron" in ran.err) == (2, True)


def plain_line(project):
    return f"MCP_RUN_HOME={project.home} {COMMAND} --quiet {project.folder}/job.yaml"


def test_a_plain_line_is_silent_on_success_and_finds_files_beside_the_job(project, model, tmp_path):
    project.write("server.py", f"import runpy; runpy.run_path({SERVER!r})")
    project.write("rows.csv", "name\ntoys\n")
    project.write(".env", "WORD=Count\n")
    project.job(
        {"each": "rows.csv", "prompt": "{{ vars.word }} {{ row.name }}"},
        vars={"word": "${WORD}"},
        servers={"t": {"script": "server.py", "args": ['{"name": "t"}']}},
        outputs=[{"task": "a", "path": "out.csv"}],
    )
    model.script(call("echo"), "done")
    ran = as_cron_would(plain_line(project), tmp_path)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "", "")
    assert (model.prompts[0], project.called) == ("Count toys", ["echo"])
    assert "done" in project.read("out.csv")


def test_a_plain_line_names_a_missing_launcher_and_the_path(project, model, launcher, tmp_path):
    project.job(servers=launcher(project.folder))
    ran = as_cron_would(plain_line(project), tmp_path)
    assert (ran.returncode, model.requests) == (1, [])
    assert 'the command "launch" is not on PATH (/usr/bin:/bin)' in ran.stderr


def test_a_plain_line_never_prompts(project, model, tmp_path):
    project.job(servers={"t": server(writes="ask")})
    model.script(call("save"), "done")
    ran = as_cron_would(plain_line(project), tmp_path)
    assert (ran.returncode, project.called) == (3, [])
    assert "waiting" in ran.stderr
