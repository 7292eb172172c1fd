"""The example jobs, on the local model and real servers."""

import subprocess

import pytest

from support.project import ROOT
from support.shop import copy_monthly_report, figures_by_sql

pytestmark = pytest.mark.usefixtures("gguf")


def test_the_monthly_reports_answers_agree_with_sql(project):
    job = copy_monthly_report(project, model={"name": "local", "params": {"temperature": 0}})
    ran = project.finish(project.start(job, "--period", "2026-11", "--json"), 600)
    assert ran.code == 0, ran.err
    expected = figures_by_sql(project.folder / "shop.db", "2026-11", "2026-10")
    assert expected.keys() == ran.cases.keys()
    for case, parts in expected.items():
        answer = ran.cases[case]["answer"]
        assert [part for part in parts if part not in answer] == [], answer
    assert expected["overview"][0] in project.read("out/monthly_report_2026-11.html")


def test_the_repository_digest_reads_a_repository_through_mcp_server_git(project, monkeypatch):
    repository = project.folder / "repo"
    git = ["git", "-C", repository, "-c", "user.name=Sample Author", "-c", "user.email=author@example.com"]
    for name in "GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE":
        monkeypatch.setenv(name, "2026-11-05T10:00:00Z")
    subprocess.run(["git", "init", "-q", "-b", "harbour", repository], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", "Start"], check=True)
    monkeypatch.setenv("REPOSITORY", "repo")
    job = project.write("digest.yaml", (ROOT / "jobs/repository_digest.yaml").read_bytes())
    ran = project.finish(project.start(job, "--json"), 600)
    assert (ran.code, ran.json["status"]) == (0, "ok"), ran.err
    assert "Sample Author" in ran.cases["last_commit"]["answer"]
    assert "harbour" in ran.cases["branch"]["answer"]
