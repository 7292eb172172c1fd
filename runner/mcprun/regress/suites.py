"""What `test` is to run: which variants, against which baseline. Every mistake is found here."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from mcprun.batch.equipment import check_prices
from mcprun.job.errors import JobError, Place, suggestion
from mcprun.job.load import load_job, refuse_unknown_vars
from mcprun.job.plan import Job
from mcprun.job.source import Overrides
from mcprun.job.variants import ITSELF
from mcprun.regress.baselines import Baseline, baseline_of, read_baseline
from mcprun.store.reader import NotFound, open_reader


@dataclass(frozen=True)
class Suite:
    job: Job
    variants: dict[str, Job]  # the candidates, and the baseline if that is one
    candidates: list[str]
    baseline: str | None = None  # as the user named it
    stored: Baseline | None = None
    repeat: int | None = None
    seed: int = 0
    save_to: Path | None = None


def load_variants(path: Path, overrides: Overrides, names: list[str]) -> dict[str, Job]:
    jobs = {name: load_job(path, replace(overrides, variant=name)) for name in dict.fromkeys(names)}
    for job in jobs.values():
        check_prices(job)
        for name in sorted(job.scope["vars"].keys() - job.var_names - overrides.vars.keys()):
            fix = suggestion(name, job.var_names)
            raise JobError(Place(path), f'a variant sets "{name}", which is no variable of the job; {fix}')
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
    known = (ITSELF, *job.variants)
    stored = None if baseline is None or baseline in known else _stored(baseline, job, home)
    chosen = variants or (() if save_to and not baseline else job.variants)
    live = [baseline] if baseline and not stored else []
    candidates = [name for name in dict.fromkeys(chosen) if name not in live] or [ITSELF]
    if baseline in variants or candidates == live:
        raise JobError(
            "--baseline", f'"{baseline}" would be compared with itself; name a variant, a run or a file'
        )
    if save_to and len(candidates) > 1:
        raise JobError("--save-baseline", "it saves one variant's results; choose that with --variant")
    jobs = load_variants(path, overrides, [*live, *candidates])
    refuse_unknown_vars(overrides.vars, [job, *jobs.values()])
    if save_to and os.path.lexists(save_to):
        if overrides.limit or overrides.tasks:
            raise JobError(
                "--save-baseline", f"under --limit or --task, {save_to} would lose rows; name a new file"
            )
        try:
            read_baseline(save_to)
        except JobError:
            raise JobError(
                "--save-baseline", f"{save_to} is not a baseline; remove it, or name another file"
            ) from None
    return Suite(job, jobs, candidates, baseline, stored, repeat, seed, save_to)


def _stored(name: str, job: Job, home: Path) -> Baseline:
    if os.path.lexists(name):
        return read_baseline(Path(name))
    with open_reader(home) as reader:
        if name == "last":
            # Not a test that found a fall or could not tell: to run that again would turn it green.
            for run in reader.runs(1000, job.frozen.job):
                found = reader.findings(run.id)
                sound = not found.get("baseline") or (
                    run.status == "ok" and not any(one["unsure"] for one in found["comparisons"])
                )
                if run.kind in ("run", "test") and run.counts and not run.unfinished and sound:
                    return baseline_of(reader, run)
            raise JobError("--baseline", "this job has no finished run yet; run it, or use --save-baseline")
        try:
            return baseline_of(reader, reader.run(name))
        except NotFound:
            fix = suggestion(name, [ITSELF, *job.variants])
            raise JobError("--baseline", f'"{name}" is no file, run or variant; {fix}') from None
