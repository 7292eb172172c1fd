"""`.env` and files of servers, as shells and editors leave them."""

import json

import pytest

from mcprun.errors import JobError
from mcprun.job.load import load_job


def value(project, content):
    project.write(".env", content)
    return load_job(project.job(vars={"v": "${PLACE:-unset}"})).scope["vars"]["v"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("PLACE=上海\r\n".encode("utf-16"), "上海"),
        ("PLACE=pa$$w0rd$Xy$(", "pa$$w0rd$Xy$("),
        ("PLACE='${HOST} $HOME'", "${HOST} $HOME"),
        ("PLACE=a #or ${B}", "a"),
        ('PLACE="one\\ntwo #3"', "one\ntwo #3"),
        (r"PLACE=C:\new\table", r"C:\new\table"),
        (r'PLACE="C:\\new\\table"', r"C:\new\table"),
        (r'PLACE="C:\Users\Li"', r"C:\Users\Li"),
        ("OTHERS=${HOST}/x\nPLACE=${HOST}\nPLACE=last", "last"),
    ],
)
def test_a_value_arrives_as_it_was_meant(project, content, expected):
    assert value(project, content) == expected


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("PLACE=https://${HOST}/mcp", "single quotes"),
        ('PLACE="$HOST/mcp"', "single quotes"),
        ("PLACE=$(cat key.txt)", "single quotes"),
        (r'PLACE="C:\Users\tom"', "remove the quotes"),
        (r"PLACE='\\nas\share'", "remove the quotes"),
        ("PLACE=Hall #12", "put it in quotes"),
        ("PLACE=“上海”", "curly quotes"),
        ('$env:PLACE="x"', "NAME=value"),
    ],
)
def test_a_value_with_two_readings_is_refused(project, line, fix):
    with pytest.raises(JobError, match=rf"\.env:3: .*{fix}"):
        value(project, f"HOST=h\n\n{line}\n")


def test_the_environment_overrides_an_ambiguous_value(project, monkeypatch):
    monkeypatch.setenv("PLACE", "here")
    assert value(project, "PLACE=${HOST}") == "here"


def test_a_line_that_powershell_appended_is_refused(project):
    with pytest.raises(JobError, match=r"\.env:2: this is UTF-16, at least in part"):
        value(project, b"A=1\n" + "PLACE=x\r\n".encode("utf-16-le"))


def test_a_dead_link_is_not_taken_for_no_file_but_a_folder_is(project):
    (project.folder / ".env").mkdir()
    load_job(project.job())
    (project.folder / ".env").rmdir()
    (project.folder / ".env").symlink_to("gone")
    with pytest.raises(JobError, match=r"\.env: cannot read this file"):
        load_job(project.job())


def test_a_file_of_servers_may_be_utf16(project):
    project.write("s.json", json.dumps({"mcpServers": {"s": {"command": "x"}}}).encode("utf-16"))
    assert list(load_job(project.job(servers="s.json")).servers) == ["s"]
