"""Finding the files that a job `extends`, and merging values. `due` uses it, so it imports little."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcprun.errors import JobError, SourceLocation
from mcprun.parsing.documents import Document, KeyPath, parse_yaml
from mcprun.parsing.files import follow_link, read_bytes, read_utf8, real_path, resolve_path

MAX_NESTING = 30
_EXTENDS = re.compile(r"(?m)^extends *:.*(\n *-.*)*")


class DefaultFolder(str):
    """A `cwd` that was not written, but follows from where its file is. It gives way to one that was."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Layer:
    """One of the files that make up a job."""

    path: Path
    document: Document
    is_absolute: bool = False  # an absolute path leads to it, so it does not move with the job


def read_layers(path: Path, *, skip_broken: bool = False) -> list[Layer]:
    """The job's bases in the order in which they are merged, and then its own file. Each comes once."""
    job = Layer(path, parse_yaml(read_utf8(path, SourceLocation(path)), path))
    layers: dict[Path, Layer] = {}
    ignored = (JobError,) if skip_broken else ()

    def visit(chain: list[Layer]) -> None:
        with suppress(*ignored):
            for written, place in _named_bases(chain[-1].document):
                base = _base_path(chain[-1].path, written)
                with suppress(*ignored):
                    if real_path(base) not in layers:
                        visit([*chain, _read_base(base, written, place, chain)])
        layers[real_path(chain[-1].path)] = chain[-1]

    visit([job])
    return list(layers.values())


def _named_bases(document: Document) -> Iterator[tuple[str, SourceLocation]]:
    if not isinstance(document.value, dict) or "extends" not in document.value:
        return
    written = document.value["extends"]
    for number, name in enumerate(written if isinstance(written, list) else [written]):
        place = document.place("extends", number)
        if not isinstance(name, str) or not name.strip():
            raise JobError(place, '"extends" is a file or a list of files, as in extends: ../base.yaml')
        yield name, place


def _base_path(holder: Path, written: str) -> Path:
    return follow_link(resolve_path(follow_link(holder).parent, written.replace("\\", "/")))


def _read_base(path: Path, written: str, place: SourceLocation, chain: list[Layer]) -> Layer:
    if real_path(path) in (real_path(layer.path) for layer in chain):
        cycle = " → ".join(file.name for file in (*(layer.path for layer in chain), path))
        raise JobError(place, f'"extends" forms a cycle: {cycle}; remove one of these')
    if len(chain) > MAX_NESTING:
        raise JobError(place, f'"extends" is nested over {MAX_NESTING} files deep; merge some of them')
    document = parse_yaml(read_utf8(path, place), path)
    if not isinstance(document.value, dict):
        raise JobError(place, f"{path} cannot be extended; it must be a mapping of a job's keys")
    for key in "id", "ping":  # each stands for one job
        document.value.pop(key, None)
    return Layer(path, document, chain[-1].is_absolute or is_absolute(written))


def is_absolute(written: str) -> bool:
    return resolve_path(Path(), written).is_absolute()


def extended_files(paths: Iterable[Path]) -> set[Path]:
    """The files that any of these extend, directly or through others, as far as can be read."""
    found: set[Path] = set()
    waiting = list(paths)
    while waiting:
        path = waiting.pop()
        with suppress(JobError):
            for written, _ in _named_bases(_part_with_extends(path)):
                if (base := real_path(_base_path(path, written))) not in found:
                    found.add(base)
                    waiting.append(base)
    return found


def _part_with_extends(path: Path) -> Document:
    """A mistake elsewhere in a job must not turn its base into a job that `due` runs."""
    text = read_bytes(path, SourceLocation(path)).decode("utf-8-sig", "replace")
    try:
        return parse_yaml(text if "extends" in text else "", path)
    except JobError:
        found = _EXTENDS.search(text)
        return parse_yaml(found[0] if found else "", path)


def origin_of(layer: Layer, job: Path) -> str:
    """The path that leads from the job's folder to a layer's. It is relative, so a checkout can move."""
    folder = real_path(follow_link(layer.path).parent)
    if not layer.is_absolute:
        with suppress(ValueError):  # on Windows, no relative path leads to another drive
            return Path(os.path.relpath(folder, real_path(follow_link(job).parent))).as_posix()
    return folder.as_posix()


def overlay(document: Document, change: Document) -> None:
    """Merge `change` over the document. Mappings are merged by key, null removes, and the rest replaces."""
    replaced: set[KeyPath] = set()

    def merged(base: Any, new: Any, address: KeyPath) -> Any:
        if isinstance(new, DefaultFolder) and base is not None and not isinstance(base, DefaultFolder):
            return base
        if not (isinstance(base, dict) and isinstance(new, dict)) or _is_replaced_whole(address, base, new):
            replaced.add(address)
            return new
        both = base | {key: merged(base.get(key), value, (*address, key)) for key, value in new.items()}
        return {key: value for key, value in both.items() if new.get(key, ...) is not None}

    job, schedule = document.value, change.value.get("schedule")
    if isinstance(schedule, dict) and isinstance(job.get("schedule"), str):
        job["schedule"] = {"cron": job["schedule"]}
    value = merged(job, change.value, ())
    job.clear()
    job.update(value)
    for at in [at for at in document.places if any(at[:n] in replaced for n in range(len(at)))]:
        del document.places[at]
    document.places |= {at: place for at, place in change.places.items() if at}


def _is_replaced_whole(address: KeyPath, base: dict[str, Any], new: dict[str, Any]) -> bool:
    """A variant has nulls of its own to keep, and a prompt's file goes with no other key."""
    is_variant = len(address) == 2 and address[0] == "variants"
    return is_variant or (address == ("prompt",) and "file" in base | new)
