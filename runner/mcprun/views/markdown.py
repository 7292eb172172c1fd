"""A run as a short Markdown summary, for a pull request or a chat."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from mcprun.parsing.patterns import CONTROL_CHARACTERS
from mcprun.store.reader import Reader
from mcprun.store.records import StoredRun
from mcprun.views import findings, summary
from mcprun.views.costs import Total
from mcprun.wording import plural
from mcprun_reports.documents.inert import literal

MAX_BYTES = 30_000  # a comment on GitHub takes 65,536 characters
MAX_ROWS = 15
MAX_TEXT = 300  # characters in a cell; a sentence may have twice as many
MAX_BLOCK = 2_000

# Mentions, references to issues, bare links and emoji are found after the escapes are undone, so only a
# character within them keeps them text.
_ACTIVE = re.compile(r"@(?=\S)|[#!](?=\d)|(?<=\w):(?=//)|(?<=www)\.|:(?=[\w+-]+:)", re.IGNORECASE)
_ZERO_WIDTH_SPACE = "\u200b"


def markdown_summary(reader: Reader, run: StoredRun) -> Iterator[str]:
    """Whole blocks, the most important first, for as long as there is room."""
    room = MAX_BYTES
    for block in filter(None, _blocks(reader, run)):
        if (room := room - len(block.encode()) - 2) < 0:
            yield "The rest is left out.\n\n"
            break
        yield f"{block}\n\n"
    yield f"`mcp-run export {run.id} -o report.html` writes the whole report.\n"


def _blocks(reader: Reader, run: StoredRun) -> Iterator[str]:
    found, spent = reader.findings(run.id), Total.of(reader.costs(run.id))
    command = "" if run.kind == "run" else f" ({run.kind})"
    yield f"### {_text(' '.join(filter(None, (run.name, run.period))))}{command}: {run.status}"
    yield _sentence(run.reason or "")
    if "optimized" in found:
        yield from _optimized(reader, run, found)
    elif found:
        yield from _tested(reader, run, found)
    else:
        yield from _cases(reader, run)
    cases = plural(sum(run.counts.values()), "case") if found else summary.format_counts(run.counts)
    facts = (cases, f"{spent.tokens:,} tokens", spent.amount if spent.dollars else "", summary.duration(run))
    yield f"Run `{run.id}`: {', '.join(filter(None, facts))}."


def _cases(reader: Reader, run: StoredRun) -> Iterator[str]:
    """The cases that need attention, or else the answers."""
    if total := sum(run.counts.get(status, 0) for status in summary.NEEDS_ATTENTION):
        cases = (case for case in reader.cases(run.id) if case.status in summary.NEEDS_ATTENTION)
        yield _table(
            ("Case", "Status", "Reason"), ((one.id, one.status, one.reason or "") for one in cases), total
        )
    else:
        answers = ((case.id, case.answer or "") for case in reader.cases(run.id, status="ok"))
        yield _table(("Case", "Answer"), answers, run.counts.get("ok", 0))
    yield "\n".join(f"- {title}: `{command}`" for title, command in summary.next_steps(run))


def _tested(reader: Reader, run: StoredRun, found: findings.Findings) -> Iterator[str]:
    yield from map(_sentence, findings.headline(found))
    if rates := findings.rates(found):
        yield _table(rates[0], rates[1:], len(rates) - 1)
    for comparison in found.get("comparisons", ()):
        for title, rows in findings.row_sections(comparison):
            cells = ((row["id"], findings.describe_regression(row), row.get("prompt", "")) for row in rows)
            yield _table((title, "Passes", "Question"), cells, len(rows))
        for change in (change for change in comparison["changes"] if change["blamed"]):
            yield f"At fault: {_text(change['tool'])}\n\n{_code(change['diff'], 'diff')}"
    if tuned := found.get("tuned"):
        for change in tuned["changes"]:
            yield f"Better: {_text(change['tool'])}\n\n{_code(change['diff'], 'diff')}"
        if tuned["describe"]:
            yield f"Merge this into the job:\n\n{_code(tuned['describe'], 'yaml')}"
    elif not found.get("baseline"):
        yield _failing_rows(reader, run, found)


def _failing_rows(reader: Reader, run: StoredRun, found: findings.Findings) -> str:
    failing = {
        (row, arm["name"]): f"{passes}/{runs}"
        for arm in found["variants"]
        for row, (passes, runs) in arm["rows"].items()
        if passes < runs
    }
    failed = (case for case in reader.cases(run.id) if case.status != "ok")
    reasons = {(case.case.row_id, case.variant): case.reason for case in failed}
    rows = ((*key, passes, reasons.get(key) or "") for key, passes in failing.items())
    return _table(("Row", "Variant", "Passes", "Last failure"), rows, len(failing))


def _optimized(reader: Reader, run: StoredRun, found: findings.Findings) -> Iterator[str]:
    optimized = found["optimized"]
    if run.status == "ok":
        yield findings.optimized_verdict(found)
    for task in optimized["tasks"]:
        yield _sentence(f"{task['id']}: {' '.join(task['findings'])}")
        if task["change"]:
            header, *rows = findings.savings(task)
            yield _table(header, rows, len(rows))
    if optimized["yaml"]:
        yield f"The change:\n\n{_code(optimized['yaml'], 'yaml')}"
    yield from map(
        _sentence, (*findings.headline(found), findings.payback(found, run, reader.usage(run.id)) or "")
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], total: int) -> str:
    if not total:
        return ""
    top, *body = (" | ".join(map(_text, row)) for row in (header, *islice(rows, MAX_ROWS)))
    table = "\n".join(f"| {line} |" for line in (top, " | ".join(["---"] * len(header)), *body))
    return table + (f"\n\nAnd {total - MAX_ROWS:,} more." if total > MAX_ROWS else "")


def _text(text: str, limit: int = MAX_TEXT) -> str:
    """One line that shows as it is written, and that notifies nobody."""
    line = CONTROL_CHARACTERS.sub("\ufffd", " ".join(text.split()))
    line = line if len(line) <= limit else f"{line[:limit]}…"
    return literal(_ACTIVE.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", line)).replace("$", r"\$")


def _sentence(text: str) -> str:
    """A paragraph, whose start must not make it a heading, a list, a quotation or a command to GitLab."""
    return re.sub(r"^(\d*)([#>+=/.)-])", r"\1\\\2", _text(text, 2 * MAX_TEXT))


def _code(text: str, language: str) -> str:
    shown = CONTROL_CHARACTERS.sub("\ufffd", text[:MAX_BLOCK]).rstrip()
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", shown)), default=0))
    cut = "\n\nThat is only its start." if len(text) > MAX_BLOCK else ""
    return f"{fence}{language}\n{shown}\n{fence}{cut}"
