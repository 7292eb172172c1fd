"""The built package, in an environment of its own and away from the repository."""

import os
import shlex
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from mcprun.cli.authoring import EXAMPLES
from support.command_result import CommandResult
from support.project import ROOT

PRIVATE = [".env", "jobs/.env", "jobs/.env.local", "jobs/out/report.html", "jobs/sample/out/a", "runner/.env"]


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """A wheel built from the sdist, in a folder that has been worked in and has lost its .gitignore."""
    source = tmp_path_factory.mktemp("build") / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "dist", "__pycache__"))
    for name in PRIVATE:
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text("private")
    subprocess.run([sys.executable, "-m", "build", source], check=True)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "-o", source / "dist/direct", source], check=True
    )
    return source / "dist"


@pytest.fixture
def mcp_run(dist, project, tmp_path, monkeypatch):
    """Runs the command of a new environment that has the wheel and no extra."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("PIP_CONSTRAINT", str(ROOT / "constraints.txt"))
    for name in [name for name in os.environ if name.endswith("_API_KEY")]:
        monkeypatch.delenv(name)
    env = tmp_path / "an env"
    subprocess.run([sys.executable, "-m", "venv", env], check=True)
    subprocess.run([env / "bin/python", "-m", "pip", "install", "-q", *dist.glob("*.whl")], check=True)

    def command(*args):
        done = subprocess.run([env / "bin/mcp-run", *args], capture_output=True, text=True, timeout=600)
        return CommandResult(done.returncode, done.stdout, done.stderr)

    return command


def test_a_build_holds_the_examples_and_nothing_private(dist):
    (sdist,), (wheel,), (direct,) = (dist.glob(name) for name in ("*.tar.gz", "*.whl", "direct/*.whl"))
    with tarfile.open(sdist) as tar, zipfile.ZipFile(wheel) as one, zipfile.ZipFile(direct) as other:
        names = [*tar.getnames(), *one.namelist()]
        assert one.namelist() == other.namelist()
    assert [name for name in names if "/.env" in name or "/out/" in name] == []
    for name, files in EXAMPLES.items():
        assert {f"mcprun/example_jobs/{file}" for file in (f"{name}.yaml", *files)} <= set(names)


@pytest.mark.usefixtures("gguf")
def test_a_bare_install_names_each_missing_extra_and_runs_once_it_has_the_local_one(project, mcp_run):
    project.write("page.html.j2", "<p>")
    project.write("rows.xlsx", "")
    needs = {
        "openpyxl": [project.job({"each": "rows.xlsx"}, file="xlsx.yaml")],
        "weasyprint": [project.job(outputs=[{"template": "page.html.j2", "path": "a.pdf"}], file="pdf.yaml")],
        "apprise": [project.job(notify=[{"to": f"json://{project.endpoint.url[7:]}"}], file="notify.yaml")],
        "temporalio": [project.job(file="plain.yaml"), "--temporal", project.endpoint.url.split("/")[2]],
    }
    for package, args in needs.items():
        ran = mcp_run(*args)
        (line,) = ran.err.splitlines()
        assert (ran.code, ran.out) == (2, "")
        assert "is not installed; run: " in line and shlex.split(line.partition("run: ")[2])[-1].startswith(
            package
        )
    assert mcp_run("plain.yaml").code == 0

    assert mcp_run("init").code == mcp_run("init", "--example", "monthly_report").code == 0
    ran = mcp_run("job.yaml", "--json")
    (line,) = ran.case["reason"].splitlines()
    assert ran.code == 1 and "the local model is not installed; run: " in line
    subprocess.run(line.partition("run: ")[2], shell=True, check=True)

    for job in "job.yaml", "monthly_report.yaml":
        ran = mcp_run(job, "--period", "2026-11", "--json")
        assert ran.code == 0, ran.err
    assert "<svg" in project.read("out/monthly_report_2026-11.html")
