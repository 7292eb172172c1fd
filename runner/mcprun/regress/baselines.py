"""Baselines: earlier results and tool definitions, from a file in the user's repository or a stored run."""

import json
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from mcprun.agent.state import CaseState
from mcprun.errors import JobError, SourceLocation
from mcprun.job.plan import BASE_VARIANT
from mcprun.job.settings import JobSettings
from mcprun.parsing.files import read_utf8
from mcprun.regress.experiment import ToolOrder
from mcprun.regress.fakes import when_a_write
from mcprun.regress.samples import Samples
from mcprun.regress.statistics import PassCount, PassCounts
from mcprun.store.reader import Reader
from mcprun.store.records import StoredRun
from mcprun.tools.catalog import matches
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

    format: Literal[1, 2]  # the first has nothing after `rows`
    model: str
    seed: int | None
    repeats: int = Field(ge=1, le=1000)
    tools: list[ToolDefinition]
    rows: dict[str, Annotated[str, AfterValidator(_row)]]  # "passes/runs digest"
    writes: dict[str, str] | None = None  # a tool's label → when a call of it is a write
    instructions: dict[str, str] = {}  # by server
    system: dict[str, str] = {}  # by task
    models: list[str] = []  # each with its `params`
    inputs: dict[str, str] = {}  # the hashes that --if-changed compares

    @classmethod
    def of(
        cls, model: str, order: ToolOrder, definitions: ToolDefinitions, samples: Samples, **setup: Any
    ) -> Self:
        tools = [definitions[label] for label in sorted(definitions)]
        rows = {row: f"{count} {samples.digests[row]}" for row, count in samples.counts.items()}
        return cls(
            format=2, model=model, seed=order.seed, repeats=order.cycle or 1, tools=tools, rows=rows, **setup
        )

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
    baseline = Baseline.model_validate(kept.get(BASE_VARIANT) or next(iter(kept.values())))
    return with_writes_from(reader, run, baseline) if baseline.writes is None else baseline


def with_writes_from(reader: Reader, run: StoredRun, baseline: Baseline) -> Baseline:
    """Complete a baseline in the first format, from the lists of tools that its test has stored."""
    listings = (setup.tools for setup in reader.setups(run.id).values())
    return baseline.model_copy(update={"writes": _stored_writes(reader, listings, None)})


def _stored_writes(reader: Reader, listings: Iterable[str], settings: JobSettings | None) -> dict[str, str]:
    writes = {}
    for tool in (tool for listing in listings for tool in json.loads(reader.text(listing))):
        if tool["server"] and not tool["read_only"]:
            rules = settings.read_conditions(tool["server"]) if settings else {}
            conditions = (rule for glob, rule in rules.items() if matches([glob], tool["tool"]))
            writes[f"{tool['server']}.{tool['tool']}"] = when_a_write(conditions)
    return writes


def _stored_system(reader: Reader, run: StoredRun, settings: JobSettings) -> dict[str, dict[str, str]]:
    """A run stores its system prompts and its servers' instructions as one text, which this splits."""
    system, instructions = {}, {}
    for task, setup in reader.setups(run.id).items():
        own, whole = settings.system(task), reader.text(setup.system)
        if own is not None and whole.startswith(own):
            system[task] = own
            servers = {tool.server for tool in stored_definitions(reader, [setup.tools]).values()}
            if len(servers) == 1:
                instructions[servers.pop()] = whole.removeprefix(own).removeprefix("\n\n" if own else "")
    return {"system": system, "instructions": instructions}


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
    frozen = reader.frozen_job(run.id)
    settings = JobSettings(frozen.spec) if frozen else None
    setup = _stored_system(reader, run, settings) if settings else {}
    definitions, writes = stored_definitions(reader, listings), _stored_writes(reader, listings, settings)
    return Baseline.of(model, ToolOrder(None, 1), definitions, samples, writes=writes, **setup)
