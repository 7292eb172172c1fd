"""The manual's examples work, and its tables name what the code has."""

import re
import runpy
from dataclasses import fields
from typing import get_args

import pytest
import yaml

from mcprun.events import Event
from mcprun.job.load import load_job
from support.endpoint import call
from support.project import ROOT

PAGES = {path.stem: path.read_text("utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}
TABLES = runpy.run_path(ROOT / "docs/tables.py")


def blocks(language, *pages):
    return [block for page in pages for block in re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)]


# An example that begins with a CI system's file name is no job. tests/real checks those.
# The tutorial and the recipes are run whole, by tests of their own.
REFERENCE = [text for name, text in PAGES.items() if name not in ("tutorial", "recipes")]
JOBS = [block for block in blocks("yaml", *REFERENCE) if not block.startswith("# .git")]


@pytest.mark.parametrize("example", sorted(JOBS), ids=lambda text: text[:30])
def test_each_yaml_example_loads(project, monkeypatch, example):
    monkeypatch.setattr("mcprun_reports.documents.pdf.load_printer", lambda: None)  # `make test` has none
    presets = [f"{provider.upper()}_API_KEY" for provider in re.findall(r"(\w+):\S", example)]
    variables = {*re.findall(r"\$\{(\w+)\}", example), *presets, "DASHSCOPE_API_KEY", "AZURE_OPENAI_API_KEY"}
    project.write(".env", "".join(f"{name}=x\n" for name in variables))
    for file in re.findall(r"[\w./-]+\.(?:j2|py|js|txt|md|png)\b", example):
        if not file.startswith(("/", "..")):
            project.write(file, "")
    for folder in re.findall(r"sandbox: (\S+)", example):
        (project.folder / folder).mkdir()
    rest = {"model": "local", "period": "month", "tasks": [{"id": "a", "prompt": "Go."}]}
    missing = {key: value for key, value in rest.items() if key not in yaml.safe_load(example)}
    assert list(
        load_job(project.write("job.yaml", example + (yaml.safe_dump(missing) if missing else ""))).cases
    )


@pytest.mark.parametrize("page", TABLES["PAGES"], ids=lambda page: page.name)
def test_the_reference_tables_are_fresh(page):
    text = page.read_text("utf-8")
    assert TABLES["refreshed"](text) == text, "run: make docs"


def test_every_table_is_on_a_page():
    assert {*re.findall(r"<!-- from the code: (\w+) -->", "".join(PAGES.values()))} == {*TABLES["TABLES"]}


@pytest.mark.parametrize("page", [ROOT / "README.md", *TABLES["PAGES"]], ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in TABLES["PAGES"] if f"(docs/{page.name})" not in PAGES["README"]] == []


def test_the_documented_queries_run(project, model):
    _, *queries = blocks("sql", PAGES["database"])
    model.script(call("fail"), "Sorry.")
    project.run()
    assert [len(project.sql(query)) for query in queries] == [1, 1, 1]


def test_every_event_is_documented_with_its_fields():
    for event in get_args(Event):
        *names, kind = fields(event)
        assert (
            f"| `{kind.default}` | {', '.join(f'`{field.name}`' for field in names)} |" in PAGES["database"]
        )


def test_the_python_example_of_a_regression_test_passes(project):
    project.write("suite.yaml", project.job().read_text())
    assert project.command("test", "suite.yaml", "--save-baseline", "baseline.json", "--repeat", 1).code == 0
    names = {}
    exec("import asyncio, mcprun\n" + blocks("python", PAGES["python"])[1], names)
    names["test_no_description_has_regressed"]()


def test_the_python_example_runs(project, capsys):
    project.job()
    example, _ = blocks("python", PAGES["python"])
    exec(example, {})
    assert capsys.readouterr().out.endswith("a ok done\n")
