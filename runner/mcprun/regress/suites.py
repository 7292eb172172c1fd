"""What `test` is to run: which variants, against which baseline. Wrong options are refused here."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mcprun.errors import JobError, NotFound, SourceLocation, suggestion
from mcprun.job.load import check_var_names, load_job
from mcprun.job.plan import BASE_VARIANT, Job, Overrides
from mcprun.regress.baselines import Baseline, baseline_of, read_baseline, with_writes_from
from mcprun.store.job_history import history_name
from mcprun.store.reader import open_reader
from mcprun.store.records import StoredRun


@dataclass(frozen=True)
class Suite:
    """The loaded variants, baseline and options of one `test`."""

    job: Job
    variants: dict[str, Job]  # the candidates, and the baseline if that is one
    candidates: list[str]
    baseline: str | None  # as the user named it
    stored: Baseline | None
    repeat: int | None = None
    seed: int = 0
    save_to: Path | None = None
    unchanged: bool = False  # all is as in the stored baseline, so no row need run


def load_variants(path: Path, overrides: Overrides, names: list[str]) -> dict[str, Job]:
    jobs = {name: load_job(path, replace(overrides, variant=name)) for name in dict.fromkeys(names)}
    for job in jobs.values():
        for name in sorted(job.scope["vars"].keys() - job.var_names - overrides.vars.keys()):
            problem = f'a variant sets "{name}", which is no variable of the job'
            raise JobError(SourceLocation(path), f"{problem}; {suggestion(name, job.var_names)}")
    return {name: replace(job, outputs=()) for name, job in jobs.items()}


def load_suite(
    path: Path,
    overrides: Overrides,
    home: Path,
    *,
    variants: tuple[str, ...] = (),
    baseline: str | None = None,
    repeat: int | None = None,
    seed: int = 0,
    save_to: Path | None = None,
) -> Suite:
    job = load_job(path, overrides)
    known = (BASE_VARIANT, *job.variants)
    stored = None if baseline is None or baseline in known else _stored_baseline(baseline, job, home)
    chosen = variants or (() if save_to and not baseline else job.variants)
    live = [baseline] if baseline and not stored else []
    candidates = [name for name in dict.fromkeys(chosen) if name not in live] or [BASE_VARIANT]
    if baseline in variants or candidates == live:
        fix = "name a variant, a run or a file"
        raise JobError("--baseline", f'"{baseline}" would be compared with itself; {fix}')
    if save_to and len(candidates) > 1:
        raise JobError("--save-baseline", "it saves one variant's results; choose that with --variant")
    jobs = load_variants(path, overrides, [*live, *candidates])
    check_var_names(overrides.vars, [job, *jobs.values()])
    if save_to and os.path.lexists(save_to):
        if overrides.limit or overrides.tasks:
            problem = f"under --limit or --task, {save_to} would lose rows"
            raise JobError("--save-baseline", f"{problem}; name a new file")
        try:
            read_baseline(save_to)
        except JobError:
            fix = "remove it, or name another file"
            raise JobError("--save-baseline", f"{save_to} is not a baseline; {fix}") from None
    return Suite(job, jobs, candidates, baseline, stored, repeat, seed, save_to)


def _stored_baseline(name: str, job: Job, home: Path) -> Baseline:
    if os.path.lexists(name):
        baseline = read_baseline(Path(name))
        return _with_known_writes(baseline, job, home) if baseline.writes is None else baseline
    history = history_name(home, job.path)
    with open_reader(home) as reader:
        if name == "last":
            for run in reader.runs(1000, history):
                if _can_be_baseline(job, run, reader.findings(run.id)):
                    return baseline_of(reader, run)
            raise JobError("--baseline", "this job has no finished run yet; run it, or use --save-baseline")
        try:
            run = reader.run(name)
        except NotFound:
            fix = suggestion(name, [BASE_VARIANT, *job.variants])
            raise JobError("--baseline", f'"{name}" is no file, run or variant; {fix}') from None
        if run.job != history and run.id != name:
            raise JobError("--baseline", f"run {run.id} is of {run.job}; if that is meant, give its whole id")
        return baseline_of(reader, run)


def _with_known_writes(baseline: Baseline, job: Job, home: Path) -> Baseline:
    """A file in the first format, with its writes if the test that saved it is in this state folder."""
    saved = baseline.as_data()
    with open_reader(home) as reader:
        for run in reader.runs(1000, history_name(home, job.path)):
            kept = reader.findings(run.id).get("kept", {}) if run.kind == "test" else {}
            if [(one["tools"], one["rows"]) for one in kept.values()] == [(saved["tools"], saved["rows"])]:
                return with_writes_from(reader, run, baseline)
    return baseline


def _can_be_baseline(job: Job, run: StoredRun, found: dict[str, Any]) -> bool:
    """Whether `last` may mean this run. A narrowed or suspect one could hide a regression."""
    if run.kind not in ("run", "test") or not run.counts or run.unfinished:
        return False
    if (run.narrowed and not job.narrowed) or (found and BASE_VARIANT not in found["kept"]):
        return False
    if not found.get("baseline"):
        return True
    return run.status == "ok" and not any(one["unsure"] for one in found["comparisons"])
