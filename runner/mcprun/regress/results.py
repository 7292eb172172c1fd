"""What `test`, `tune` and `optimize` have found, as the typed values that the Python API returns."""

from dataclasses import dataclass, fields
from typing import Any, Self

from mcprun.regress.statistics import PassCount

Data = dict[str, Any]  # as it is stored, and as `--json` prints it


def _fields_of(cls: Any, data: Data, **others: Any) -> Data:
    return {field.name: data.get(field.name) for field in fields(cls)} | others


@dataclass(frozen=True, slots=True)
class VariantScore:
    """How one variant did. `tokens`, `tool_calls` and `cost` are a case's mean, where they are known."""

    name: str
    passes: int
    runs: int
    rows: dict[str, PassCount]
    tokens: float | None
    tool_calls: float | None
    cost: float | None

    @classmethod
    def all_in(cls, found: Data) -> dict[str, Self]:
        scores = {}
        for arm in found.get("variants", ()):
            rows = {row: PassCount(*count) for row, count in arm["rows"].items()}
            scores[arm["name"]] = cls(**_fields_of(cls, arm, rows=rows))
        return scores


@dataclass(frozen=True, slots=True)
class BaselineComparison:
    """One variant against the baseline."""

    regressed: bool
    better: bool
    p_value: float
    rows: list[str]  # those that are confirmed to have regressed
    unsure: list[str]
    blamed: list[str]  # the changes at fault
    summary: list[str]

    @classmethod
    def of(cls, data: Data) -> Self:
        ids = {key: [row["id"] for row in data[key]] for key in ("rows", "unsure")}
        blamed = [change["tool"] for change in data["changes"] if change["blamed"]]
        return cls(**_fields_of(cls, data, p_value=data["p"], blamed=blamed, **ids))


@dataclass(frozen=True, slots=True)
class TaskOptimization:
    """What became of one task."""

    change: Data | None  # the keys to set on it, if a change was proved
    findings: list[str]


def fields_of_test(found: Data) -> Data:
    return {
        "variants": VariantScore.all_in(found),
        "comparisons": {one["candidate"]: BaselineComparison.of(one) for one in found.get("comparisons", ())},
        "ranking": found.get("ranking", []),
        "unchanged": found.get("unchanged", False),
    }


def fields_of_tuning(found: Data) -> Data:
    tuned = found.get("tuned", {})
    lists = {key: tuned.get(key, []) for key in ("held_out", "summary")}
    values = {key: tuned.get(key) for key in ("describe", "unconfirmed", "p_value")}
    return {"variants": VariantScore.all_in(found), **lists, **values}


def fields_of_optimization(found: Data) -> Data:
    optimized = found.get("optimized", {})
    tasks = {
        one["id"]: TaskOptimization(one["change"], one["findings"]) for one in optimized.get("tasks", ())
    }
    return {"tasks": tasks, "yaml": optimized.get("yaml"), "written": optimized.get("written")}
