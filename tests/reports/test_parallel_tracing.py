"""A large report has its figures traced in other processes, and is the same as without them."""

import sys
from contextlib import contextmanager

import pytest

from mcprun.views import parallel_tracing
from mcprun.views.provenance import FigureTracer
from support.endpoint import call, prompt_of
from support.project import wait_until

ANSWERS = ["Tea sold 35,127.", "Tea sold 7,741.", "茶卖了 8,888。", "No figure.", "In all 42,868."] * 9


@pytest.fixture
def alone(project, model, monkeypatch):
    """The report as one process writes it. From then on, the run counts as large."""
    monkeypatch.setattr("mcprun.views.case_cards._MAX_OVERSIZED", 0)
    table = "shop,sold\nTea,35127\nMilk,7741"
    model.script(call("echo", value=table), lambda request: ANSWERS[int(prompt_of(request))])
    project.run({"each": list(range(len(ANSWERS))), "prompt": "{{ row }}"})
    report = project.command("export").out
    assert report.count("<mark>8,888") == report.count("for Milk, not Tea") == 9
    monkeypatch.setattr(parallel_tracing, "CASES_A_PROCESS", 1)
    monkeypatch.setattr(parallel_tracing, "_cores", lambda: 3)
    return report


def test_other_processes_give_the_same_marks(project, alone, monkeypatch):
    @contextmanager
    def all_traced(*arguments):
        with parallel_tracing.traced_in_parallel(*arguments) as traced:
            wait_until(lambda: len(traced) == len(ANSWERS))
            yield traced

    monkeypatch.chdir(project.write("pickle.py", "raise SystemExit('a module of the user')").parent)
    monkeypatch.setattr("mcprun.views.report.traced_in_parallel", all_traced)
    monkeypatch.delattr(FigureTracer, "without_links")
    assert project.command("export").out == alone


@pytest.mark.parametrize("program", [None, "exit 1", "printf 'a banner'", "exec sleep 600"])
def test_a_process_that_is_missing_fails_or_hangs_changes_nothing(project, alone, monkeypatch, program):
    if program:
        project.write("python", f"#!/bin/sh\n{program}\n").chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(project.folder / "python"))
    assert project.command("export").out == alone
