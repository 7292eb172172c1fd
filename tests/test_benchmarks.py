"""The comparison behind the README's headline runs, and gives no time for work that was not done."""

import subprocess
import sys

from support.project import ROOT


def compare(program):
    script = ROOT / "benchmarks/comparison/compare.py"
    command = [sys.executable, script, "--cases", "3", "--rounds", "1", program]
    return subprocess.run(command, capture_output=True, text=True)


def test_mcp_run_gets_every_answer_right_and_is_timed():
    result = compare("mcp-run")
    assert result.returncode == 0, result.stderr
    program, seconds, *_ = result.stdout.splitlines()[-1].split()
    assert program == "mcp-run"
    assert float(seconds) > 0


def test_a_program_that_answers_nothing_gets_no_time(tmp_path):
    program = tmp_path / "does-nothing"
    program.write_text("#!/bin/sh\n")
    program.chmod(0o755)
    result = compare(program)
    assert result.returncode == 1
    assert "got 0 of 3 right" in result.stderr
    assert "seconds" not in result.stdout
