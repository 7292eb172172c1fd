"""The manual's recipes for CI: the workflow is valid, and its script gives the right verdict and summary."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from support.programs import from_conda_forge
from support.project import COMMAND, ROOT
from support.tool_choice import choose_by_description, tool_choice_job

GITHUB, GITLAB = re.findall(r"```yaml\n(# \.git.*?)```", (ROOT / "docs/ci.md").read_text("utf-8"), re.DOTALL)


def test_the_workflow_passes_actionlint(project):
    programs = from_conda_forge("actionlint=1.7.12", "shellcheck")
    command = [
        programs / "actionlint",
        "-shellcheck",
        programs / "shellcheck",
        project.write("tools.yml", GITHUB),
    ]
    linted = subprocess.run(command, capture_output=True, text=True)
    assert (linted.returncode, linted.stdout) == (0, "")


@pytest.mark.parametrize(
    ("describe", "key", "code", "summary"),
    [
        ({}, "", 0, "Nothing that the baseline depends on has changed"),
        ({"add": "Does things."}, "", 2, "there is no key"),
        ({"add": "Does things."}, "sk-8f3a9c2b7d1e4f60", 1, "+Does things."),
    ],
    ids=["an unchanged fork", "a changed fork", "a regression"],
)
def test_each_recipe_gives_the_verdict(project, model, monkeypatch, describe, key, code, summary):
    model.script(choose_by_description)
    project.model |= {"name": "openai:m", "api": "chat"}
    monkeypatch.setenv("OPENAI_API_KEY", "sk-8f3a9c2b7d1e4f60")
    assert project.command("test", tool_choice_job(project), "--save-baseline", "baseline.json").code == 0
    tool_choice_job(project, describe=describe)
    (step,) = (one for one in yaml.safe_load(GITHUB)["jobs"]["test"]["steps"] if one.get("name") == "Test")
    _, *lines = yaml.safe_load(GITLAB)["tools"]["script"]
    for home, script in ("github", step["run"]), ("gitlab", "\n".join(lines)):
        env = {
            "PATH": f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}",
            "MCP_RUN_HOME": str(project.home / home),
            "OPENAI_API_KEY": key,
            "GITHUB_STEP_SUMMARY": "summary.md",
        }
        ran = subprocess.run(["bash", "-ec", script], env=os.environ | env, capture_output=True, text=True)
        assert ran.returncode == code, ran.stderr
    assert summary in project.read("summary.md")
    assert ("<failure" in project.read("junit.xml")) == (code == 1)
