"""A case's trace as the report draws it: steps in time, with calls that ran at once side by side."""

import base64
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from mcprun.events import Checked, Event, File, Judged, Prompted, Replied, Returned, Started
from mcprun.views import summary
from mcprun.views.trace import steps

SHOWN_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")  # not SVG, which is a document
LARGEST_IMAGE = 1_000_000  # bytes

Item = dict[str, Any]


def timeline(events: Sequence[Event], clocks: Sequence[float]) -> list[list[Item]]:
    rows: list[list[Item]] = []
    whole, beside = max(max(clocks, default=0), 0.001), False
    for seq, (event, clock) in enumerate(zip(events, clocks, strict=False)):
        read = isinstance(event, Returned) and not event.call.write
        for item in _items(event):
            item |= {"seq": seq, "bar": None}
            if isinstance(event, Replied | Judged | Returned) and item["kind"] != "reasoning":
                start = max(0.0, clock - event.seconds)
                item["bar"] = round(100 * start / whole), round(100 * (clock - start) / whole)
            if read and beside:
                rows[-1].append(item)
            else:
                rows.append([item])
        beside = read
    return rows


def _items(event: Event) -> Iterator[Item]:
    if isinstance(event, Started | Checked):
        return
    for step in steps([event]):
        item = step._asdict() | {"args": "", "cut": "", "files": []}
        if isinstance(event, Prompted | Returned):
            item |= {"body": event.text, "files": list(map(_file, event.files))}
        yield item | _result(event, step.title) if isinstance(event, Returned) else item


def _result(event: Returned, title: str) -> Item:
    call = event.call
    notes = [
        summary.span(event.seconds) if event.sent and not event.faked else "not sent",
        title != "Result" and title.removeprefix("Result: ").lower(),
        call.write and "a write",
        call.tool not in (None, call.name) and f"as {call.name}",
    ]
    return {
        "title": call.label,
        "note": " · ".join(note for note in notes if isinstance(note, str)),
        "args": json.dumps(call.args, ensure_ascii=False) if call.args else "",
        "cut": event.cut_from and f"Cut to its first {len(event.text):,} of {event.cut_from:,} characters.",
    }


def _file(file: File) -> dict[str, str | None]:
    data = None
    if file.mime_type in SHOWN_TYPES and file.size <= LARGEST_IMAGE:
        with suppress(OSError):
            data = f"data:{file.mime_type};base64,{base64.b64encode(Path(file.path).read_bytes()).decode()}"
    return {"about": f"{file.mime_type}, {file.size:,} bytes: {file.path}", "image": data}
