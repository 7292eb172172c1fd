"""Baselines: earlier results and tool definitions, from a file in the user's repository or a stored run."""

import json
import re
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from mcprun.agent.state import CaseState
from mcprun.errors import JobError, SourceLocation
from mcprun.job.plan import BASE_VARIANT
from mcprun.parsing.files import read_utf8
from mcprun.regress.experiment import ToolOrder
from mcprun.regress.samples import Samples
from mcprun.regress.statistics import PassCount, PassCounts
from mcprun.store.reader import Reader
from mcprun.store.records import StoredRun
from mcprun.views.tool_diff import ToolDefinition, ToolDefinitions, stored_definitions

_ROW = re.compile(r"(\d{1,6})/(\d{1,6}) ([0-9a-f]{8})")


def _row(text: str) -> str:
    if not (found := _ROW.fullmatch(text)) or int(found[1]) > int(found[2]):
        raise ValueError("it is not passes/runs and a hash")
    return text


class Baseline(BaseModel):
    """One variant's results and tool definitions, in the form of a baseline file.

    It has no time and no run's id, so that saving it again changes only what has changed.
    """

    format: Literal[1]
    model: str
    seed: int | None
    repeats: int = Field(ge=1, le=1000)
    tools: list[ToolDefinition]
    rows: dict[str, Annotated[str, AfterValidator(_row)]]  # "passes/runs digest"

    @classmethod
    def of(cls, model: str, order: ToolOrder, definitions: ToolDefinitions, samples: Samples) -> Self:
        tools = [definitions[label] for label in sorted(definitions)]
        rows = {row: f"{count} {samples.digests[row]}" for row, count in samples.counts.items()}
        return cls(format=1, model=model, seed=order.seed, repeats=order.cycle or 1, tools=tools, rows=rows)

    @cached_property
    def definitions(self) -> ToolDefinitions:
        return {tool.label: tool for tool in self.tools}

    @cached_property
    def counts(self) -> PassCounts:
        return {row: PassCount(*map(int, text.split()[0].split("/"))) for row, text in self.rows.items()}

    def digest(self, row: str) -> str:
        """The hash of a row's data. A row whose data has changed counts as another row."""
        return self.rows[row].split()[1]

    def as_data(self) -> dict[str, Any]:
        return self.model_dump() | {"rows": dict(sorted(self.rows.items()))}


def read_baseline(path: Path) -> Baseline:
    fix = "restore it, or save it again with --save-baseline"
    try:
        return Baseline.model_validate(json.loads(read_utf8(path, SourceLocation(path))))
    except json.JSONDecodeError as error:
        raise JobError(SourceLocation(path, error.lineno), f"this is not JSON ({error.msg}); {fix}") from None
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the file"
        problem = f"this is not a baseline ({where}: {first['msg']})"
        raise JobError(SourceLocation(path), f"{problem}; {fix}") from None
    except RecursionError:
        raise JobError(SourceLocation(path), f"this is not a baseline; {fix}") from None


def baseline_of(reader: Reader, run: StoredRun) -> Baseline:
    if run.kind == "run":
        return _of_cases(reader, run)
    kept = reader.findings(run.id).get("kept", {})
    if len(kept) != 1 and BASE_VARIANT not in kept:
        raise JobError("--baseline", f"run {run.id} has no one result; give a test of one variant, or a run")
    return Baseline.model_validate(kept.get(BASE_VARIANT) or next(iter(kept.values())))


def _of_cases(reader: Reader, run: StoredRun) -> Baseline:
    samples, listings, model = Samples(), set(), ""
    for case in reader.cases(run.id):
        state = CaseState.of(reader.events(run.id, case.id))
        finished = state.ended and not state.ended.outage and case.status not in ("pending", "waiting")
        if state.started and finished:
            samples.count(case.id, case)
            listings.add(state.started.tools)
            model = model or state.started.model
    if not samples.counts:
        raise JobError("--baseline", f"no case of run {run.id} has a result; give another run")
    return Baseline.of(model, ToolOrder(None, 1), stored_definitions(reader, listings), samples)
