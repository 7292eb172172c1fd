"""The job that `init` writes."""

import os
from pathlib import Path
from typing import Any

import yaml

from mcprun.job.scalars import Bare
from mcprun.job.targets import default_model, load_target, read_target

_HEAD = """\
# `mcp-run FILE` runs this job, `mcp-run tools FILE` lists its tools, and `mcp-run chat FILE` tries prompts.
name: My first job
{model}
"""

_SHOP = """\
period: month   # {{ period }} is the last complete month

servers:
  shop: {module: mcprun_servers.shop}   # sample sales; put your own servers here

system: Answer briefly from the tool's result. Copy its figures exactly.
limits: {tool_calls: 8, time: 2m}

tasks:
  - id: best_sellers
    prompt: Which three products had the highest revenue in {{ period }}?
    tools: [top_products]
    expect:   # the case is ok only if all of this holds
      calls: [{tool: top_products, args: {month: "{{ period }}"}}]
      grounded: true
"""

_OWN = """\

{servers}
limits: {{tool_calls: 8, time: 2m}}

tasks:
  - id: hello
    prompt: Say in one sentence that you are ready to work.
    tools: []   # the servers start, but nothing can be called; remove this line once the prompt is your own
    # Then say what must hold:
    # expect:
    #   calls: [the_tool_that_it_needs]
    #   grounded: true
"""


def starter_job(target: str | None, folder: Path, model: str | None) -> str:
    """`folder` is where the job will stand. Raises `JobError` for a target that could not be loaded."""
    if target is None:
        return _head(model or default_model(folder)) + _SHOP
    load_target(target, "local")
    path, document = read_target(target)
    job, way = document.value, _way(folder, path.absolute().parent)
    # The servers may depend on these, and without `secrets` the new job would show them.
    kept = {key: job[key] for key in ("secrets", "vars", "period", "timezone") if key in job}
    settings = _yaml(kept | {"servers": _moved(job.get("servers", {}), way)})
    return _head(model or job.get("model") or default_model(folder)) + _OWN.format(servers=settings)


def model_line(model: object) -> str:
    return _yaml({"model": model}).strip()


def _head(model: object) -> str:
    return _HEAD.format(model=model_line(model))


def _way(start: Path, end: Path) -> str:
    try:
        return os.path.relpath(end, start)
    except ValueError:  # on Windows, no relative path leads to another drive
        return str(end)


def _moved(servers: Any, way: str) -> Any:
    """The servers as they must be written in a folder from which `way` leads to their own."""
    if isinstance(servers, list):
        return [_moved(part, way) for part in servers]
    if isinstance(servers, str):
        return Path(way, servers).as_posix()
    moved = {}
    for name, server in servers.items():
        paths = (
            {"cwd": ".", **server}.keys() & {"cwd", "script"} if way != "." and "url" not in server else ()
        )
        moved[name] = server | {key: Path(way, server.get(key, ".")).as_posix() for key in paths}
    return moved


class _Dumper(yaml.SafeDumper):
    """Writes a bare value bare again, so that it keeps its spelling."""


_Dumper.add_representer(
    Bare,
    lambda dumper, text: dumper.represent_scalar(
        dumper.resolve(yaml.ScalarNode, text, (True, False)), str(text)
    ),
)


def _yaml(value: Any) -> str:
    return yaml.dump(value, Dumper=_Dumper, allow_unicode=True, sort_keys=False)
