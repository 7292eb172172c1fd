"""Mistakes in `notify` are found at load, and its addresses become secrets."""

import copy
import subprocess
import sys

import pytest

from mcprun.errors import JobError
from mcprun.job.notices import read_notices
from mcprun.job.variables import Variables
from mcprun.parsing.documents import parse_yaml
from mcprun.secrets import Redactor

HOOK = "json://127.0.0.1/hook"
SECRET = "s3cretvalue0123456789"


@pytest.fixture
def read(tmp_path):
    def read(text):
        document, variables = parse_yaml(text, tmp_path / "job.yaml"), Variables(tmp_path, ())
        before = copy.deepcopy(document.value)
        notices = read_notices(document, variables, tmp_path)
        assert document.value == before
        return notices, Redactor(variables.secrets)

    return read


@pytest.mark.parametrize("dash", ["-", " "], ids=["listed", "alone"])
@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("mesage: Hi", 'did you mean "message"?'),
        ("when: faild", 'did you mean "failed"?'),
        ("when: [ok, error]", '"error" is not a status of a run'),
        ("when: failed or waiting", "write run.status =="),
        ("when: status == 'ok'", 'did you mean "run.status"?'),
        ("when: run.counts.eror > 0", 'did you mean "error"?'),
        ("subject: '{{ run.stats }}'", 'did you mean "status"?'),
        ("message: '{{ row.name }}'", '"row" is undefined'),
        ("message: '{{ period.begin }}'", '"period.begin" is undefined'),
        ("message: '{% if %}'", "bad template"),
        ("message: ${NOT_SET_ANYWHERE}", "NOT_SET_ANYWHERE is not set"),
        ("attach: '{{ tasks.a.answer }}'", "a model cannot choose a path"),
        ("attach: '{{ run.reason }}'", "a model cannot choose a path"),
        ("attach: http://127.0.0.1/a.pdf", "this is not a file"),
        ("cooldown: soon", "not a duration"),
    ],
)
def test_an_error_is_named_with_its_line(read, dash, line, problem):
    with pytest.raises(JobError) as raised:
        read(f"notify:\n{dash} to: {HOOK}\n  {line}\n")
    assert raised.value.where.line == 3
    assert problem in raised.value.problem


@pytest.mark.parametrize(
    ("address", "problem"),
    [
        (f"slak://{SECRET}", "cannot be read as an apprise URL"),
        (f"slack://{SECRET}", "cannot be read as an apprise URL"),
        (f"https://127.0.0.1/{SECRET}", "jsons://HOST/PATH"),
        (SECRET, "cannot be read as an apprise URL"),
        (
            f"mailto://me:{SECRET}@example.com?to=ops",
            "a recipient or an option of this E-Mail address is wrong",
        ),
        (
            f"mailto://me:{SECRET}@example.com?to=ops@example.com&cc=audit",
            "a recipient or an option of this E-Mail address is wrong",
        ),
        ("${NOT_SET_ANYWHERE:-}", "is empty"),
    ],
)
def test_a_wrong_address_is_refused_without_being_quoted(read, capsys, caplog, address, problem):
    with pytest.raises(JobError) as raised:
        read(f"notify:\n- to:\n  - {HOOK}\n  - {address}\n")
    assert raised.value.where.line == 4
    assert problem in raised.value.problem
    assert SECRET not in str(raised.value) + caplog.text + "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("address", "secret"),
    [
        ("mailtos://me:pa%40ss%2Fword@example.com?to=ops@example.com", "pa@ss/word"),
        ("slack://T1/B2/shorttoken1/#operations", "shorttoken1"),
        ("https://hooks.slack.com/services/T1/B2/shorttoken1", "shorttoken1"),
        ("dingtalk://SECsigning@sometoken", "SECsigning"),
        ("feishu://some-token", "some-token"),
        (f"jsons://example.com/operations/{SECRET}", SECRET),
        ("jsons://example.com/operations?+X-Api-Key=header-value", "header-value"),
        ("jsons://example.com/operations?+Authorization=Bearer%20header-value", "header-value"),
    ],
)
def test_an_address_and_its_credentials_are_secrets_and_its_plain_words_are_not(read, address, secret):
    notices, redactor = read(f"notify: {address}\n")
    assert redactor.text(f"{address} {secret}") == "[redacted] [redacted]"
    assert redactor.text(plain := "operations ops@example.com") == plain
    assert secret not in repr(notices)


@pytest.mark.parametrize("name", ["vars.tema", "tasks.b", "tasks.a.anser"])
def test_a_name_that_the_job_lacks_is_found_before_the_run(project, model, name):
    ran = project.run(
        vars={"team": "Ops"}, notify={"to": HOOK, "message": f"{{{{ {name} }}}}", "when": "skipped"}
    )
    assert (ran.code, model.requests) == (2, [])
    assert f'"{name}" is undefined' in ran.err


def test_one_variable_may_hold_several_addresses(read, monkeypatch):
    monkeypatch.setenv("ALERTS", f"mailto://example.com?from=a@example.com&to=b@x.org,c@x.org, {HOOK} {HOOK}")
    (notice,), _ = read("notify: ${ALERTS}\n")
    assert [receiver.service for receiver in notice.receivers] == ["E-Mail", "JSON"]


def test_without_the_extra_one_line_says_what_to_install(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "apprise", None)
    with pytest.raises(JobError, match=r"job.yaml:1: .* pip install .*'apprise(<[0-9.]+,)?>=[0-9.]+'$"):
        read(f"notify: {HOOK}\n")


def test_a_job_without_notices_runs_without_importing_apprise(project):
    program = "import sys, runpy; sys.modules['apprise'] = None; runpy.run_module('mcprun', {}, '__main__')"
    ran = subprocess.run([sys.executable, "-c", program, project.job()], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
