"""A run as JUnit XML, for a CI system to show."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from mcprun.store.reader import Reader
from mcprun.store.records import StoredRun
from mcprun.views import findings

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_RESTS_ON_A_FAKE = "error", "cannot tell, since the verdict rests on a faked result"
# The JUnit element of each status. Any other is an error.
_ELEMENTS = {
    "ok": None,
    "failed": "failure",
    "capped": "failure",
    "skipped": "skipped",
    "declined": "skipped",
}


class _TestCase(NamedTuple):
    group: str
    name: str
    element: str | None = None
    message: str = ""
    body: str = ""
    seconds: float = 0.0


def junit_xml(reader: Reader, run: StoredRun) -> Iterator[str]:
    elements = [test.element for test in _tests(reader, run)]
    counts = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    totals = " ".join(f'{name}="{elements.count(element)}"' for name, element in counts.items())
    head = f'name={_attribute(run.name)} tests="{len(elements)}" {totals} time="{run.seconds}"'
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield f'<testsuites {head}>\n<testsuite {head} timestamp="{run.started_at[:19]}">\n'
    for test in _tests(reader, run):
        group = _attribute(f"{run.name}.{test.group}")
        yield f'<testcase classname={group} name={_attribute(test.name)} time="{test.seconds}">'
        if test.element:
            yield f"<{test.element} message={_attribute(test.message)}>"
            body = "\n\n".join(filter(None, (test.message, test.body)))  # GitLab shows only this
            yield f"{escape(_legal(body))}</{test.element}>"
        yield "</testcase>\n"
    yield "</testsuite>\n</testsuites>\n"


def _tests(reader: Reader, run: StoredRun) -> Iterator[_TestCase]:
    """The run's JUnit tests. Against a baseline, a row that is compared fails only if it has regressed."""
    found = reader.findings(run.id)
    if found.get("baseline"):
        yield from _compared(found)
    elif run.kind not in ("tune", "optimize"):
        untold = {(arm["name"], row) for arm in found.get("variants", ()) for row in arm.get("untold", ())}
        for case in reader.cases(run.id):
            element, message = _ELEMENTS.get(case.status, "error"), case.reason or case.status
            if (case.variant, case.case.row_id) in untold:
                element, message = _RESTS_ON_A_FAKE
            yield _TestCase(case.task, case.id, element, message, case.answer or "", case.seconds)
    if run.status != "ok" and (run.reason or run.status != "failed"):
        yield _TestCase("run", "the run as a whole", "error", run.reason or run.status)


def _compared(found: findings.Findings) -> Iterator[_TestCase]:
    if found.get("unchanged"):
        yield _TestCase("run", "nothing has changed")
    arms = {arm["name"]: arm for arm in found["variants"]}
    for comparison in found["comparisons"]:
        name, arm = comparison["candidate"], arms[comparison["candidate"]]
        uncompared = {row["id"]: row for row in comparison.get("uncompared", ()) if row["fails"]}
        failing, untold = (
            uncompared | {row["id"]: row for row in comparison["rows"]},
            arm.get("cannot_tell", ()),
        )
        diffs = (f"{one['tool']}\n{one['diff']}" for one in comparison["changes"] if one["blamed"])
        element = "failure" if comparison["regressed"] or failing else "error" if untold else None
        yield _TestCase(name, "all rows", element, " ".join(comparison["summary"]), "\n\n".join(diffs))
        for id in dict.fromkeys([*arm["rows"], *untold]):
            if row := failing.get(id):
                details = filter(None, (row.get("prompt"), (row.get("case") or {}).get("reason")))
                yield _TestCase(name, id, "failure", findings.describe_regression(row), "\n\n".join(details))
            else:
                yield _TestCase(name, id, *_RESTS_ON_A_FAKE) if id in untold else _TestCase(name, id)


def _attribute(text: str) -> str:
    return quoteattr(_legal(text))


def _legal(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
