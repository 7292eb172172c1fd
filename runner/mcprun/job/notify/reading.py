"""A job's `notify`, checked and compiled. It is read on its own, so that a broken job can still say so."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from mcprun.job import periods
from mcprun.job.errors import JobError, Place, suggestion
from mcprun.job.notify.plan import Attachments, Notice
from mcprun.job.notify.receivers import read_receivers
from mcprun.job.spec.fields import Section, Several
from mcprun.job.spec.notify import NoticeSpec
from mcprun.job.spec.validation import validate
from mcprun.job.templating.templates import Condition, Template
from mcprun.job.variables import Variables
from mcprun.job.yamlfile import Document
from mcprun.secrets import Redactor

STATUSES = ("ok", "failed", "waiting", "interrupted", "skipped")
CASE_STATUSES = ("ok", "skipped", "failed", "capped", "error", "waiting", "pending")
ABOUT_THE_RUN = (
    *("id", "job", "name", "period", "status", "reason", "started_at", "ended_at"),
    *("report", "outputs", "counts", "problems", "summary"),
)
_KNOWN: dict[tuple[str, ...], Collection[str]] = {
    (): ("run", "tasks", "vars", "period", "now"),
    ("run",): ABOUT_THE_RUN,
    ("run", "counts"): CASE_STATUSES,
    ("period",): periods.ATTRIBUTES,
}
_WORDS = ("report", "outputs")


class _Notify(Section):
    notify: Several[NoticeSpec]


def read_notices(document: Document, variables: Variables, folder: Path) -> tuple[Notice, ...]:
    if not isinstance(document.value, dict) or "notify" not in document.value:
        return ()
    written = document.value["notify"]

    def place(*address: str | int) -> Place:
        # A notice that stands alone has no number in the file.
        return document.place(*(address if isinstance(written, list) else address[:1] + address[2:]))

    for notice in written if isinstance(written, list) else [written]:
        if isinstance(notice, dict):  # an address that lacks its "to:" would be quoted as an unknown key
            variables.secrets.update(key for key in notice if "://" in key)
    try:
        filled, _ = variables.resolve(written, document.place, ("notify",))
        specs = validate(_Notify, {"notify": filled}, place).notify
        return tuple(
            _notice(number, spec, partial(place, "notify", number), variables, folder, document)
            for number, spec in enumerate(specs)
        )
    except JobError as error:
        raise JobError(error.where, Redactor(variables.secrets).text(error.problem)) from None


def sound_notices(document: Document, variables: Variables, folder: Path) -> tuple[Notice, ...]:
    """Those that have no mistake, so that one which has does not silence the rest."""
    with suppress(JobError):
        return read_notices(document, variables, folder)
    written, sound = document.value["notify"], list[Notice]()
    for one in written if isinstance(written, list) else ():
        with suppress(JobError):
            sound += read_notices(
                Document(document.value | {"notify": [one]}, document.places), variables, folder
            )
    return tuple(sound)


def _notice(
    number: int,
    spec: NoticeSpec,
    place: Callable[..., Place],
    variables: Variables,
    folder: Path,
    document: Document,
) -> Notice:
    receivers = [
        receiver
        for n, written in enumerate(spec.to)
        for receiver in read_receivers(written, place("to", n), variables.secrets)
    ]
    notice = Notice(
        receivers=tuple({receiver.url: receiver for receiver in receivers}.values()),
        when=_when(spec.when, place("when")),
        subject=Template(spec.subject, place("subject")) if spec.subject else None,
        message=Template(spec.message, place("message")) if spec.message else None,
        attach=None if spec.attach is None else _attachments(spec.attach, place, folder, document),
        cooldown=spec.cooldown,
        wording=Redactor(variables.secrets).text(repr((number, spec.when, spec.subject, spec.message))),
    )
    for template in notice.templates():
        _check_names(template)
    return notice


def _when(written: list[str] | None, place: Place) -> frozenset[str] | Condition:
    if written is None:
        return frozenset(STATUSES) - {"ok"}
    if len(written) == 1 and not re.fullmatch(r"[\w-]*", written[0]):
        return Condition(written[0], place)
    words = ("always", *STATUSES)
    for word in written:
        if word not in words:
            raise JobError(place, f'"{word}" is not a status of a run; {suggestion(word, words)}')
    return frozenset(STATUSES if "always" in written else written)


def _attachments(names: list[str], place: Callable[..., Place], folder: Path, job: Document) -> Attachments:
    paths = [Template(name, place("attach", n)) for n, name in enumerate(names) if name not in _WORDS]
    for n, name in enumerate(names):
        if not name.strip() or re.match(r"\w\w+://", name):
            raise JobError(place("attach", n), 'this is not a file; write "report", "outputs" or a path')
    for path in paths:
        about_the_run = {name[1:2] for name in path.mentions if name[0] == "run"}
        if path.uses("tasks") or about_the_run - {("id",)}:
            raise JobError(path.place, 'a model cannot choose a path; build it from "vars" or "period"')
    return Attachments("report" in names, "outputs" in names, tuple(paths), folder, tuple(_output_paths(job)))


def _output_paths(job: Document) -> Iterator[Template]:
    """A mistake among the outputs is left for the job's loader to find."""
    outputs = job.value.get("outputs")
    for number, output in enumerate(outputs if isinstance(outputs, list) else []):
        if isinstance(output, dict) and isinstance(output.get("path"), str):
            with suppress(JobError):
                yield Template(output["path"], job.place("outputs", number, "path"))


def _check_names(template: Template) -> None:
    """Which tasks and variables there are is for the job's loader to check."""
    for name, place in template.requires.items():
        for depth, part in enumerate(name):
            known = _KNOWN.get(name[:depth])
            if known is not None and part not in known:
                wrong = ".".join(name[: depth + 1])
                if not depth and part in STATUSES:
                    raise JobError(place, f'"{wrong}" is undefined; write run.status == "{part}"')
                if not depth and part in ABOUT_THE_RUN:
                    raise JobError(place, f'"{wrong}" is undefined; did you mean "run.{part}"?')
                raise JobError(place, f'"{wrong}" is undefined; {suggestion(part, known)}')
