"""Whatever goes wrong and whatever an operator then types, no write is repeated unless a person approves.

The full test, and the check that it notices the loss of each guard:

    SEQUENCES=200 pytest -n 2 tests/real/test_operator.py -k repeats_no_write
    GUARD_SEQUENCES=200 pytest -n 2 -rP --show-capture=log tests/real/test_operator.py -k taken_out
"""

import logging
import os
from functools import partial

import pytest

from support.audit import DuplicateWriteError
from support.guards import GUARDS, take_out
from support.operator_harness import Operator
from support.project import Project

SEQUENCES = int(os.environ.get("SEQUENCES", "10"))
GUARD_SEQUENCES = int(os.environ.get("GUARD_SEQUENCES", "0"))


@pytest.mark.parametrize("seed", range(1, SEQUENCES + 1))
def test_an_operator_repeats_no_write_and_can_finish_the_work(project, seed, request):
    operator = Operator(project, seed)
    operator.play()

    request.node.user_properties += operator.counts.items()  # for --junitxml


@pytest.mark.skipif(not GUARD_SEQUENCES, reason="it takes minutes; set GUARD_SEQUENCES")
@pytest.mark.parametrize("guard", GUARDS)
def test_some_sequence_repeats_a_write_once_a_guard_is_taken_out(guard, model, tmp_path, monkeypatch):
    with pytest.raises(DuplicateWriteError):
        for seed in range(1, GUARD_SEQUENCES + 1):
            project = Project(tmp_path / str(seed) / "project", tmp_path / str(seed) / "home", model)
            project.folder.mkdir(parents=True)
            monkeypatch.chdir(project.folder)
            monkeypatch.setenv("MCP_RUN_HOME", str(project.home))
            Operator(project, seed, partial(take_out, guard)).play()

    logging.getLogger(__name__).warning("without %s, seed %d is the first to repeat a write", guard, seed)
