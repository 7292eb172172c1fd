"""Running a job's cases on other machines, through Temporal. This module imports none of the others.

The process that submits a run keeps its pool, its budget and its database. It hands each case to a worker
in one workflow, whose one activity is the ordinary execution of a case. The two talk through the workflow's
history. A worker sends no write before the submitter has answered that the intent is on its disk, so
whatever happens to a worker or to Temporal, the database alone says what may have been sent.
"""

import re
from importlib.util import find_spec
from typing import TYPE_CHECKING

from mcprun.errors import JobError, how_to_install

if TYPE_CHECKING:
    from mcprun.engine.context import RunContext
    from mcprun.engine.executor import Executor


def parse_address(given: str | None) -> str | None:
    """The address that --temporal names, or "" for `off`. Raises `JobError`."""
    if given is None or given == "off":
        return given and ""
    if not re.fullmatch(r"([\w.-]+|\[[0-9a-fA-F:]+\]):[0-9]{1,5}", given):
        raise JobError("--temporal", "give a host and a port, as in localhost:7233")
    if not find_spec("temporalio"):
        fix = how_to_install("temporal")
        raise JobError("--temporal", f"running on Temporal is not installed; {fix}")
    return given


def temporal_executor(context: "RunContext") -> "Executor":
    parse_address(context.job.frozen.site)
    from mcprun.cluster.executor import TemporalExecutor

    return TemporalExecutor(context)
