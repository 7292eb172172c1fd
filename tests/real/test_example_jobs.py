"""The example jobs, on the local model and real servers."""

import subprocess

import pypdfium2
import pytest

from support.examples import copy_example, home_devices, run_unattended
from support.project import ROOT
from support.shop import copy_monthly_report, copy_report, figures_by_sql, quarter_by_sql

pytestmark = pytest.mark.usefixtures("gguf")


def test_the_monthly_reports_answers_agree_with_sql(project):
    job = copy_monthly_report(project, model={"name": "local", "params": {"temperature": 0}})
    ran = project.finish(project.spawn(job, "--period", "2026-11", "--json"), 600)
    assert ran.code == 0, ran.err
    expected = figures_by_sql(project.folder / "shop.db", "2026-11", "2026-10")
    assert expected.keys() == ran.cases.keys()
    for case, parts in expected.items():
        answer = ran.cases[case]["answer"]
        assert [part for part in parts if part not in answer] == [], answer
    assert expected["overview"][0] in project.read("out/monthly_report_2026-11.html")


def test_the_quarterly_reports_pdf_agrees_with_sql(project):
    job = copy_report(project, "quarterly", model={"name": "local", "params": {"temperature": 0}})
    ran = run_unattended(project, job, "--period", "2026-Q1")
    assert ran.code == 0, ran.err
    pages = pypdfium2.PdfDocument(project.folder / "out/quarterly_report_2026-Q1.pdf")
    first, second = (" ".join(page.get_textpage().get_text_range().split()) for page in pages)
    before, months = ["2025-10", "2025-11", "2025-12"], ["2026-01", "2026-02", "2026-03"]
    trend, categories = quarter_by_sql(project.folder / "shop.db", months, before)
    assert [part for part in [*trend, "2026年第一季度销售报告", "1 / 2"] if part not in first] == [], first
    assert [part for part in [*categories, "电子产品", "2 / 2"] if part not in second] == [], second
    assert trend[0].removeprefix("$") in ran.cases["summary"]["answer"]


def test_the_repository_digest_reads_a_repository_through_mcp_server_git(project, monkeypatch):
    repository = project.folder / "repo"
    git = ["git", "-C", repository, "-c", "user.name=Sample Author", "-c", "user.email=author@example.com"]
    for name in "GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE":
        monkeypatch.setenv(name, "2026-11-05T10:00:00Z")
    subprocess.run(["git", "init", "-q", "-b", "harbour", repository], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", "Start"], check=True)
    monkeypatch.setenv("REPOSITORY", "repo")
    job = project.write("digest.yaml", (ROOT / "jobs/repository_digest.yaml").read_bytes())
    ran = project.finish(project.spawn(job, "--json"), 600)
    assert (ran.code, ran.json["status"]) == (0, "ok"), ran.err
    assert "Sample Author" in ran.cases["last_commit"]["answer"]
    assert "harbour" in ran.cases["branch"]["answer"]


def test_the_smart_home_is_cooled_to_24_degrees_and_its_curtains_are_opened(project):
    ran = run_unattended(project, copy_example(project, "smart_home.yaml"))
    assert (ran.code, ran.statuses) == (0, {"morning": "ok", "confirm": "ok"}), ran.err
    assert home_devices(project) == {"air_conditioner_degrees": 24, "curtains": "open", "lights": "off"}


def test_the_chinese_brief_agrees_with_sql(project):
    job = copy_example(project, "sales_zh.yaml")
    shop = "module: mcprun_servers.shop"
    project.write(job.name, project.read(job.name).replace(shop, f"{shop}, args: [--database, shop.db]"))
    ran = run_unattended(project, job, "--period", "2026-11")
    assert ran.code == 0, ran.err
    expected = figures_by_sql(project.folder / "shop.db", "2026-11", "2026-10")
    brief = project.read("out/销售简报_2026-11.md")
    revenue, _, orders = expected["overview"]
    assert revenue in brief and orders in brief
    categories = {"电子产品": "electronics", "厨房用品": "kitchen", "户外用品": "outdoor", "玩具": "toys"}
    for name, category in categories.items():
        revenue, _ = expected[f"category/{category}"]
        assert revenue in ran.cases[f"品类/{name}"]["answer"]
        assert f"| {name} | ${revenue} |\n" in brief
