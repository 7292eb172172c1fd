"""Results and descriptions from an earlier day: a file in the user's repository, or a stored run."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from mcprun.agent.state import CaseState
from mcprun.errors import JobError, SourceLocation
from mcprun.job.plan import BASE_VARIANT
from mcprun.parsing.files import read_utf8
from mcprun.regress.experiment import ToolOrder
from mcprun.regress.samples import row_digest
from mcprun.regress.statistics import PassCount, PassCounts
from mcprun.store.reader import Reader
from mcprun.store.records import StoredRun
from mcprun.views.tool_diff import ToolDefinition, ToolDefinitions, stored_definitions

_ROW = re.compile(r"(\d{1,6})/(\d{1,6}) ([0-9a-f]{8})")


def _row(text: str) -> str:
    if not (found := _ROW.fullmatch(text)) or int(found[1]) > int(found[2]):
        raise ValueError("it is not passes/runs and a hash")
    return text


class _File(BaseModel):
    format: Literal[1]
    model: str
    seed: int | None
    repeats: int = Field(ge=1, le=1000)
    tools: list[ToolDefinition]
    rows: dict[str, Annotated[str, AfterValidator(_row)]]


@dataclass(frozen=True)
class Baseline:
    model: str
    orders: ToolOrder
    wordings: ToolDefinitions
    tallies: PassCounts
    digests: dict[str, str]  # a row whose data has changed is another row

    def as_data(self) -> dict[str, Any]:
        """It has no time and no run's id, so that saving it again changes only what has changed."""
        tools = [asdict(self.wordings[label]) for label in sorted(self.wordings)]
        rows = {row: f"{tally} {self.digests[row]}" for row, tally in sorted(self.tallies.items())}
        orders = {"seed": self.orders.seed, "repeats": self.orders.cycle}
        return {"format": 1, "model": self.model, **orders, "tools": tools, "rows": rows}

    @classmethod
    def of_data(cls, data: object) -> Self:
        file = _File.model_validate(data)
        rows = {row: re.split("[/ ]", text) for row, text in file.rows.items()}
        tallies = {row: PassCount(int(passes), int(runs)) for row, (passes, runs, _) in rows.items()}
        digests = {row: parts[2] for row, parts in rows.items()}
        return cls(
            file.model,
            ToolOrder(file.seed, file.repeats),
            {words.label: words for words in file.tools},
            tallies,
            digests,
        )


def read_baseline(path: Path) -> Baseline:
    fix = "restore it, or make it anew with --save-baseline"
    try:
        return Baseline.of_data(json.loads(read_utf8(path, SourceLocation(path))))
    except json.JSONDecodeError as error:
        raise JobError(SourceLocation(path, error.lineno), f"this is not JSON ({error.msg}); {fix}") from None
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the file"
        raise JobError(
            SourceLocation(path), f"this is not a baseline ({where}: {first['msg']}); {fix}"
        ) from None
    except RecursionError:
        raise JobError(SourceLocation(path), f"this is not a baseline; {fix}") from None


def baseline_of(reader: Reader, run: StoredRun) -> Baseline:
    if run.kind == "run":
        return _of_cases(reader, run)
    kept = reader.findings(run.id).get("kept", {})
    if len(kept) != 1 and BASE_VARIANT not in kept:
        raise JobError("--baseline", f"run {run.id} has no one result; give a test of one variant, or a run")
    return Baseline.of_data(kept.get(BASE_VARIANT) or next(iter(kept.values())))


def _of_cases(reader: Reader, run: StoredRun) -> Baseline:
    tallies, digests, listings, model = {}, {}, set(), ""
    for case in reader.cases(run.id):
        state = CaseState.of(reader.events(run.id, case.id))
        if (
            state.started
            and state.ended
            and not state.ended.outage
            and case.status not in ("pending", "waiting")
        ):
            tallies[case.id], digests[case.id] = PassCount(case.status == "ok", 1), row_digest(case.row)
            listings.add(state.started.tools)
            model = model or state.started.model
    if not tallies:
        raise JobError("--baseline", f"no case of run {run.id} has a result; give another run")
    return Baseline(model, ToolOrder(None, 1), stored_definitions(reader, listings), tallies, digests)
