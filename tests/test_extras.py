"""The command that a message gives for a missing extra."""

import shlex
import sys
import tomllib

import pytest

from mcprun.errors import how_to_install
from support.project import ROOT

EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]


@pytest.fixture
def installed_by(tmp_path, monkeypatch):
    def install(installer):
        record = tmp_path / "mcp_run_jobs-1.dist-info"
        record.mkdir()
        lines = ["Name: mcp-run-jobs", "Requires-Dist: a", 'Requires-Dist: b>=2; extra == "pdf"']
        (record / "METADATA").write_text("\n".join(lines))
        (record / "INSTALLER").write_text(f"{installer}\n")
        monkeypatch.syspath_prepend(tmp_path)

    return install


@pytest.mark.parametrize("extra", ["local", "notify", "pdf", "temporal", "xlsx"])
def test_it_installs_the_extras_own_packages_for_the_python_that_is_running(extra):
    command = shlex.split(how_to_install(extra).removeprefix("run: "))
    installer, packages = command[: -len(EXTRAS[extra])], command[-len(EXTRAS[extra]) :]
    assert sys.executable in installer and "install" in installer

    def parts(requirement):  # a build sorts the bounds
        return sorted(requirement.replace("<", ",<").replace(">", ",>").replace(",,", ",").split(","))

    assert sorted(map(parts, packages)) == sorted(map(parts, EXTRAS[extra]))


@pytest.mark.parametrize(
    ("installer", "platform", "python", "command"),
    [
        ("pip", "linux", "/my env/python", "'/my env/python' -m pip install 'b>=2'"),
        ("uv", "darwin", "/env/python", "uv pip install --python /env/python 'b>=2'"),
        ("pip", "win32", r"C:\env\python.exe", r'C:\env\python.exe -m pip install "b>=2"'),
    ],
)
def test_it_suits_the_installer_and_the_shell(installed_by, installer, platform, python, command):
    installed_by(installer)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "executable", python)
        patch.setattr(sys, "platform", platform)
        assert how_to_install("pdf") == f"run: {command}"
