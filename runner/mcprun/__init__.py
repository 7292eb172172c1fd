"""Run scripted natural-language tasks against MCP servers, unattended."""

import importlib
from typing import TYPE_CHECKING

from mcprun.errors import Busy, JobError, NotFound, StoreError

__all__ = ["Job", "Run", "approve", "get_run", "list_runs", "load_job", "resume", "run"]
__all__ += ["OptimizeRun", "TestRun", "TuneRun", "optimize", "test", "tune"]
__all__ += ["Busy", "JobError", "NotFound", "StoreError"]

if TYPE_CHECKING:
    from mcprun.api import (
        OptimizeRun,
        Run,
        TestRun,
        TuneRun,
        approve,
        get_run,
        list_runs,
        load_job,
        optimize,
        resume,
        run,
        test,
        tune,
    )
    from mcprun.job.plan import Job
else:

    def __getattr__(name: str) -> object:
        """The API is imported on first use, so that `mcp-run --help` does not pay for it."""
        if name not in __all__:
            raise AttributeError(f"module 'mcprun' has no attribute {name!r}")
        return getattr(importlib.import_module("mcprun.api"), name)
