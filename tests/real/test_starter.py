"""What `init` writes passes `check` and runs, on the local model."""

import pytest

from support import sdk_server


@pytest.mark.usefixtures("gguf")
@pytest.mark.parametrize("target", [[], [sdk_server.__file__]], ids=["shop", "script"])
def test_the_starter_job_runs(project, target):
    project.command("init", *target, "--model", "local")
    assert project.command("check", "job.yaml").code == 0
    period = [] if target else ["--period", "2026-11"]
    ran = project.command("job.yaml", *period)
    assert ran.code == 0, ran.out
