"""`init --example`."""

import re

import pytest

from mcprun.cli.authoring import EXAMPLES
from mcprun.job.load import load_job
from support.project import ROOT


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_copy_has_the_files_that_its_job_reads_or_is_seeded_with_and_no_others(project, monkeypatch, name):
    monkeypatch.setattr("mcprun_reports.documents.pdf.load_printer", lambda: None)
    monkeypatch.setattr("mcprun_reports.documents.pdf.check_page", lambda *_: None)
    monkeypatch.setenv("DATABASE_URI", "postgresql:///sample")
    ran = project.command("init", "--example", name)
    assert ran.code == 0 and f" {name}.yaml" in ran.out.partition("\n")[2]
    job, copied = load_job(project.folder / f"{name}.yaml"), files_in(project.folder)
    assert list(job.cases)
    seeds = re.findall(r"psql .* -f (\S+)", ran.out)
    assert {project.folder / file for file in copied.keys() - seeds} == {
        path for path in job.inputs if path.is_relative_to(project.folder) and path.exists()
    }
    assert copied == {file: (ROOT / "jobs" / file).read_bytes() for file in copied}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_copy_takes_another_place_name_and_model(project, name):
    ran = project.command("init", "--example", name, "-o", "my jobs/a.yaml", "--model", "ollama:small")
    assert " 'my jobs/a.yaml'" in ran.out
    assert files_in(project.folder / "my jobs").keys() == {"a.yaml", *EXAMPLES[name]}
    assert "\nmodel: ollama:small\n" in project.read("my jobs/a.yaml")


@pytest.mark.parametrize("mine", ["monthly_report.yaml", "categories.csv", "monthly_report.html.j2"])
def test_nothing_is_written_if_any_of_the_files_exists(project, mine):
    project.write(mine, "mine")
    ran = project.command("init", "--example", "monthly_report")
    assert (ran.code, files_in(project.folder)) == (2, {mine: b"mine"})
    assert ran.err == f"{mine} exists already; name a file in another folder with --output\n"


def test_a_wrong_name_a_target_or_a_file_in_the_way_is_refused(project):
    wrong = project.command("init", "--example", "monthly")
    assert wrong.code == 2 and "monthly_report" in wrong.err
    assert project.command("init", "server.py", "--example", "smart_home").code == 2
    project.write("taken", "")
    blocked = project.command("init", "--example", "smart_home", "-o", "taken/a.yaml")
    assert blocked.code == 2 and blocked.err.startswith("cannot write taken: ")
    assert files_in(project.folder) == {}
