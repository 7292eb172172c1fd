"""Reading a job's `notify` and `ping`. They are read on their own, so that a broken job can still tell."""

import logging
import re
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mcprun.errors import JobError, Locator, SourceLocation, how_to_install, suggestion
from mcprun.job import periods
from mcprun.job.plan import Notice, NoticeAttachments, Receiver
from mcprun.job.spec.fields import OneOrMany, Section, validate
from mcprun.job.spec.job import NoticeSpec
from mcprun.job.variables import Variables
from mcprun.network import is_url
from mcprun.parsing.documents import Document
from mcprun.secrets import Redactor
from mcprun.templating.markdown import MarkdownSandbox
from mcprun.templating.template import Condition, Template

RUN_STATUSES = ("ok", "failed", "waiting", "interrupted", "skipped")
CASE_STATUSES = ("ok", "skipped", "declined", "failed", "capped", "error", "waiting", "pending")
RUN_ATTRIBUTES = (
    *("id", "job", "name", "period", "status", "reason", "started_at", "ended_at"),
    *("report", "outputs", "counts", "problems", "summary", "waiting", "approval_link"),
)
_KNOWN: dict[tuple[str, ...], Collection[str]] = {
    (): ("run", "tasks", "vars", "period", "now"),
    ("run",): RUN_ATTRIBUTES,
    ("run", "counts"): CASE_STATUSES,
    ("period",): periods.ATTRIBUTES,
}
_KEYWORDS = ("report", "outputs")  # in `attach`
AppriseProblem = str | OSError

_BETWEEN_URLS = re.compile(r"[\s,]+(?=[A-Za-z]\w*://)")
_TOKEN_IN_PATH = re.compile(r"(?<=[^/]/)[\w%=.~-]{16,}(?=[/?]|$)")
_FORMS = (
    "write it like mailtos://USER:PASSWORD@HOST?to=ADDRESS, slack://A/B/C, dingtalk://TOKEN, feishu://TOKEN"
    " or, for a webhook, jsons://HOST/PATH, and percent-encode any / ? # @ or % in a password"
)
_PROBLEMS: ContextVar[list[AppriseProblem] | None] = ContextVar("problems", default=None)


class _Notify(Section):
    notify: OneOrMany[NoticeSpec]


def read_notices(document: Document, variables: Variables, folder: Path) -> tuple[Notice, ...]:
    if not isinstance(document.value, dict) or "notify" not in document.value:
        return ()
    written = document.value["notify"]

    def place(*address: str | int) -> SourceLocation:
        # A notice that stands alone has no number in the file.
        return document.place(*(address if isinstance(written, list) else address[:1] + address[2:]))

    def read(number: int, spec: NoticeSpec) -> Notice:
        at = partial(place, "notify", number)
        receivers = {
            receiver.url: receiver
            for n, urls in enumerate(spec.to)
            for receiver in read_receivers(urls, at("to", n), variables.secrets)
        }
        if spec.html is not None and not any(receiver.is_mail for receiver in receivers.values()):
            raise JobError(at("html"), '"html" is the body of a mail; add a mail address, or use "attach"')
        notice = Notice(
            receivers=tuple(receivers.values()),
            when=_when(spec.when, at("when")),
            subject=Template(spec.subject, at("subject")) if spec.subject else None,
            message=Template(spec.message, at("message"), MarkdownSandbox()) if spec.message else None,
            attach=None if spec.attach is None else _attachments(spec.attach, at, folder, document),
            html=None if spec.html is None else _page(spec.html, at("html"), folder, document),
            cooldown=spec.cooldown,
            identity=Redactor(variables.secrets).text(repr((number, spec.when, spec.subject, spec.message))),
        )
        for template in notice.templates():
            _check_names(template)
        return notice

    for notice in written if isinstance(written, list) else [written]:
        if isinstance(notice, dict):  # an address that lacks its "to:" would be quoted as an unknown key
            variables.secrets.update(key for key in notice if "://" in key)
    try:
        filled, _ = variables.resolve(written, document.place, ("notify",))
        specs = validate(_Notify, {"notify": filled}, place).notify
        return tuple(read(number, spec) for number, spec in enumerate(specs))
    except JobError as error:
        raise JobError(error.where, Redactor(variables.secrets).text(error.problem)) from None


def read_valid_notices(document: Document, variables: Variables, folder: Path) -> tuple[Notice, ...]:
    """The notices that are valid, so that a broken one does not silence the rest."""
    with suppress(JobError):
        return read_notices(document, variables, folder)
    written, valid = document.value["notify"], list[Notice]()
    for one in written if isinstance(written, list) else ():
        alone = Document(document.value | {"notify": [one]}, document.places)
        with suppress(JobError):
            valid += read_notices(alone, variables, folder)
    return tuple(valid)


def read_ping(document: Document, variables: Variables, *, lenient: bool = False) -> str | None:
    """The URL to ping, which is added to the secrets. With `lenient`, a wrong one counts as none."""
    written = document.value.get("ping") if isinstance(document.value, dict) else None
    if written is None:
        return None
    with suppress(*([JobError] if lenient else [])):
        url = str(variables.resolve(written, document.place, ("ping",))[0]).strip()
        if not url:
            return None
        if not is_url(url):
            problem = '"ping" is one http or https URL, such as https://hc-ping.com/UUID'
            raise JobError(document.place("ping"), problem)
        variables.secrets.add(url)
        variables.finder.collect_url(url, is_server=True)
        return url
    return None


def _when(written: list[str] | None, place: SourceLocation) -> frozenset[str] | Condition:
    if written is None:
        return frozenset(RUN_STATUSES) - {"ok"}
    if len(written) == 1 and not re.fullmatch(r"[\w-]*", written[0]):
        return Condition(written[0], place)
    choices = ("always", *RUN_STATUSES)
    for status in written:
        if status not in choices:
            raise JobError(place, f'"{status}" is not a status of a run; {suggestion(status, choices)}')
    return frozenset(RUN_STATUSES if "always" in written else written)


def _attachments(names: list[str], place: Locator, folder: Path, job: Document) -> NoticeAttachments:
    fix = 'write "report", "outputs" or a path'
    paths = [_path(name, place("attach", n), fix) for n, name in enumerate(names) if name not in _KEYWORDS]
    outputs = tuple(_output_paths(job))
    return NoticeAttachments("report" in names, "outputs" in names, tuple(paths), folder, outputs)


def _page(written: str, place: SourceLocation, folder: Path, job: Document) -> NoticeAttachments:
    if written in _KEYWORDS or written.lstrip().startswith("<"):
        raise JobError(place, '"html" is the path of a page, such as one of the job\'s outputs')
    path = _path(written, place, "write the path of a page")
    return NoticeAttachments(False, False, (path,), folder, tuple(_output_paths(job)))


def _path(written: str, place: SourceLocation, fix: str) -> Template:
    if not written.strip() or re.match(r"\w\w+://", written):
        raise JobError(place, f"this is not a file; {fix}")
    path = Template(written, place)
    if path.uses("tasks") or {name[1:2] for name in path.mentions if name[0] == "run"} - {("id",)}:
        raise JobError(place, 'a model cannot choose a path; build it from "vars" or "period"')
    return path


def _output_paths(job: Document) -> Iterator[Template]:
    """The paths of the job's outputs. An error among them is left for the job's loader to find."""
    outputs = job.value.get("outputs")
    for number, output in enumerate(outputs if isinstance(outputs, list) else []):
        if isinstance(output, dict) and isinstance(output.get("path"), str):
            with suppress(JobError):
                yield Template(output["path"], job.place("outputs", number, "path"))


def _check_names(template: Template) -> None:
    """Refuse a name that no notice has. Tasks and variables are for the job's loader to check."""
    for name, place in template.requires.items():
        for depth, part in enumerate(name):
            known = _KNOWN.get(name[:depth])
            if known is not None and part not in known:
                wrong = ".".join(name[: depth + 1])
                if not depth and part in RUN_STATUSES:
                    raise JobError(place, f'"{wrong}" is undefined; write run.status == "{part}"')
                if not depth and part in RUN_ATTRIBUTES:
                    raise JobError(place, f'"{wrong}" is undefined; did you mean "run.{part}"?')
                raise JobError(place, f'"{wrong}" is undefined; {suggestion(part, known)}')


def read_receivers(written: str, place: SourceLocation, secrets: set[str]) -> Iterator[Receiver]:
    """The receivers in one `to`. Adds each address, and the credentials within it, to `secrets`."""
    for url in _BETWEEN_URLS.split(written.strip()):
        secrets.add(url)
        try:
            with capture_problems() as problems:
                service = open_service(url)
        except ImportError:
            raise JobError(place, f"sending notices is not installed; {how_to_install('notify')}") from None
        # Apprise's own messages are left out, since they quote the address.
        if service is None:
            what = "cannot be read as an apprise URL" if url else "is empty"
            raise JobError(place, f"this address {what}; {_FORMS}")
        # Apprise drops a wrong Cc or option and goes on. Only its log tells of that, among harmless warnings.
        if any("invalid" in str(problem).lower() for problem in problems):
            raise JobError(place, f"a recipient or an option of this {service.service_name} address is wrong")
        secrets.update(_credentials(url, service))
        yield Receiver(url, place, str(service.service_name), service.url(privacy=True))


def open_service(url: str) -> Any:
    """Apprise's plugin for a URL, or None. With no paths, it loads no user's plugin and keeps no files."""
    import apprise

    asset = apprise.AppriseAsset(
        app_id="mcp-run",
        app_desc="mcp-run",
        # Either of these would move the sending to a pool of threads that the process waits for as it exits.
        async_mode=False,
        service_timeout=0,
        http_redirects=False,  # a redirected POST becomes a GET, whose 200 would pass for a delivery
    )
    return apprise.Apprise.instantiate(url, asset=asset)


def _credentials(url: str, service: Any) -> Iterator[str]:
    for name, part in (*service.template_tokens.items(), *service.template_args.items()):
        value = getattr(service, part.get("map_to", name), None) if part.get("private") else None
        yield from (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str))
    for token in _TOKEN_IN_PATH.findall(url.partition("?")[0]):  # all that guards many a webhook
        yield from (token, unquote(token))


@contextmanager
def capture_problems() -> Iterator[list[AppriseProblem]]:
    """What apprise finds wrong in this thread. Its log quotes addresses, so no handler gets to see it."""
    log, problems = logging.getLogger("apprise"), list[AppriseProblem]()
    log.addFilter(_capture)
    log.setLevel(logging.DEBUG)  # the only level at which it mentions a mail server's refusal
    for name in "urllib3.connectionpool", "urllib3.connection":
        logging.getLogger(name).addFilter(_is_not_captured)
    token = _PROBLEMS.set(problems)
    try:
        yield problems
    finally:
        _PROBLEMS.reset(token)


def _is_not_captured(record: logging.LogRecord) -> bool:
    return _PROBLEMS.get() is None


def _capture(record: logging.LogRecord) -> bool:
    if (problems := _PROBLEMS.get()) is None:  # a program that uses both mcp-run and apprise
        return record.levelno >= logging.getLogger().level
    # Apprise logs while it handles an error, and seldom says which.
    error = sys.exception()
    if isinstance(error, OSError):
        problems.append(error)
    elif record.levelno >= logging.WARNING:
        problems.append(record.getMessage())
    return False
