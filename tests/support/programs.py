"""Installs the external programs of tests/real on first use, in the user's cache folder."""

import re
import shutil
import subprocess
import sys

import platformdirs
import pytest
from filelock import FileLock

FOLDER = platformdirs.user_cache_path("mcp-run-tests")


def from_npm(package):
    """The folder that holds the commands of `name@version`."""
    return (
        _installed(package, "npm", lambda to: [["npm", "install", "--silent", "--prefix", to, package]])
        / "node_modules/.bin"
    )


def from_pypi(*requirements, python=sys.executable, dependencies=()):
    """The folder that holds the commands of an environment with these requirements.

    Any `dependencies` are installed in place of those that the requirements declare.
    """

    def steps(to):
        create, install = [python, "-m", "venv", to], [to / "bin/pip", "install", "--quiet"]
        if dependencies:
            return [create, [*install, *dependencies], [*install, "--no-deps", *requirements]]
        return [create, [*install, *requirements]]

    return _installed(" ".join([*requirements, *dependencies]), python, steps) / "bin"


def from_conda_forge(*packages):
    """The folder that holds the commands of an environment with these packages."""
    return _installed(" ".join(packages), "micromamba", lambda to: [conda_create(to, *packages)]) / "bin"


def conda_create(folder, *arguments):
    """The command that installs packages from conda-forge in this folder."""
    return [
        "micromamba",
        "create",
        "-qy",
        "-p",
        folder,
        "--override-channels",
        "-c",
        "conda-forge",
        *arguments,
    ]


def _installed(name, installer, steps):
    folder = FOLDER / re.sub(r"[^\w.-]+", "-", name).strip("-")
    FOLDER.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (folder / "installed").exists():
            if not shutil.which(installer):
                pytest.fail(f"this test installs {name} with {installer}, which is not on PATH")
            shutil.rmtree(folder, ignore_errors=True)
            for step in steps(folder):
                subprocess.run(step, check=True)
            (folder / "installed").touch()
    return folder
