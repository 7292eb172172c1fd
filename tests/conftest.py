import gc
import itertools
import os
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from mcprun.store import database
from support.endpoint import Endpoint
from support.fork_server import open_fork_server
from support.notification_servers import open_mailbox
from support.project import Project

SHARED_MEMORY = "/dev/shm"
_folder_numbers = itertools.count()


def pytest_addoption(parser):
    parser.addoption(
        "--in-memory",
        action="store_true",
        help=f"keep temporary files in {SHARED_MEMORY} if possible",
    )


def pytest_configure(config):
    if config.getoption("--in-memory") and _can_hold_tests(SHARED_MEMORY):
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", SHARED_MEMORY)


def _can_hold_tests(folder):
    """In a container, shared memory is often small, and no program can be run from it."""
    return (
        sys.platform == "linux"
        and os.access(folder, os.W_OK)
        and not os.statvfs(folder).f_flag & os.ST_NOEXEC
        and shutil.disk_usage(folder).free > 1 << 30
    )


def pytest_collection():
    gc.disable()  # imports make many objects and few cycles
    sys.dont_write_bytecode = False  # or each worker rewrites every assertion, in every run


def pytest_collection_finish():
    """Spare the collector the objects of the imports, as the command does."""
    sys.dont_write_bytecode = bool(sys.flags.dont_write_bytecode)
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()


@pytest.fixture
def tmp_path(tmp_path):
    """A path that no earlier test had. pytest uses a name again once it has removed the folder."""
    folder = tmp_path / str(next(_folder_numbers))
    folder.mkdir()
    return folder


@pytest.fixture(scope="session", autouse=True)
def migrate_once(tmp_path_factory):
    """Makes each new database a copy of one that the migrations have built.

    An older database, and any that a command in its own process creates, still goes through them.
    """
    migrated = database.prepare_database(tmp_path_factory.mktemp("migrated"))
    migrate = database._migrate

    def copy_or_migrate(path):
        if path.stat().st_size:
            migrate(path)
        else:  # SQLite makes the copy, so that a run that starts at the same moment cannot read half of it
            with closing(sqlite3.connect(migrated)) as source, closing(sqlite3.connect(path)) as copy:
                source.backup(copy)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "_migrate", copy_or_migrate)
        yield


@pytest.fixture(scope="session")
def fork_server():
    with open_fork_server() as launcher:
        yield launcher


@pytest.fixture
def forked_python(fork_server, monkeypatch):
    """Spares the imports of each Python that the test starts. Not for a test of how a process starts."""
    monkeypatch.setattr(sys, "executable", fork_server)


@pytest.fixture
def model():
    with Endpoint().serving() as endpoint:
        yield endpoint


@pytest.fixture
def project(tmp_path, model, monkeypatch):
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("MCP_RUN_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("MCP_RUN_MODEL", "local")  # whatever the developer's .env says
    project = Project(folder, tmp_path / "home", model)
    yield project
    for process in project.processes:
        process.kill()
        process.communicate()


@pytest.fixture
def mailbox():
    with open_mailbox() as mailbox:
        yield mailbox
