"""Measures how the cost of each feature grows, through the command and through the Python API.

`python benchmarks/growth.py reuse once` runs only the features with one of those words.
"""

import sys

from harness import open_workspace, server

SIZES = 130, 1300
READ, WRITE = {"turns": 1}, {"turns": 1, "tool": "put"}
FETCH = {"tool": "fetch", "args": {"size": "{{ row.n }}"}}
ALLOWED = {"mock": server(writes="allow")}
RUN = "mcprun.run(mcprun.load_job('job.yaml'){})"
PLAIN = ("job.yaml",), RUN.format("")


def job_with(plan=READ, **keys):
    def prepare(workspace, size):
        workspace.job(size, plan, **keys)
        return PLAIN

    return prepare


def after_a_run(args, call, plan=READ, code=0, **keys):
    def prepare(workspace, size):
        workspace.run(size, plan, code=code, **keys)
        return args, call

    return prepare


def with_file(name, text, prepare):
    def with_it(workspace, size):
        (workspace.folder / name).write_text(text)
        return prepare(workspace, size)

    return with_it


def decimal_commas(workspace, size):
    workspace.job(size, READ, {"when": "row.amount > 50"})
    rows = (f"{n};{1 + n % 9}.250,{n % 100:02}" for n in range(size))
    (workspace.folder / "rows.csv").write_text("\n".join(["n;amount", *rows]))
    return PLAIN


def choices(workspace, size):
    workspace.job(size, READ, {"choice_only": True, "expect": {"calls": [{"tool": "fetch"}]}})
    return ("test", "job.yaml", "--repeat", 1), "mcprun.test('job.yaml', repeat=1)"


LOOP = "{% for one in tasks.a.cases %}{{ one.row.n }} {{ one.answer }} {{ one.calls[0].tool }}\n{% endfor %}"
FEATURES = {
    "a plain case": job_with(),
    "a scripted call": job_with(tasks=[{"id": "a", "each": "rows.csv", "call": FETCH}]),
    "a truncated result": job_with(READ | {"size": 60_000}, task={"allow_truncated": True}),
    "decimal commas": decimal_commas,
    "a write under once": job_with(WRITE, task={"once": True, "key": "{{ row.n }}"}, servers=ALLOWED),
    "an appended log": job_with(outputs=[{"task": "a", "path": "log.csv", "append": True}]),
    "a file a case": with_file(
        "case.j2",
        "{{ answer }}",
        job_with(outputs=[{"template": "case.j2", "each": "a", "path": "out/{{ row.n }}.md"}]),
    ),
    "an output that loops": with_file(
        "all.j2", LOOP, job_with(outputs=[{"template": "all.j2", "path": "all.md"}])
    ),
    "reuse": after_a_run(("job.yaml", "--reuse", "last"), RUN.format(", reuse='last'")),
    "redo": after_a_run(("job.yaml", "--redo", "a/1*"), RUN.format(", redo='a/1*'")),
    "approve": after_a_run(("approve", "--yes"), "mcprun.approve('last', 'yes')", WRITE, code=3),
    "test, choice_only": choices,
    "optimize": after_a_run(("optimize", "job.yaml"), "mcprun.optimize('job.yaml')"),
}


def _cpu_seconds(prepare, size, through_api):
    with open_workspace() as workspace:
        args, call = prepare(workspace, size)
        return workspace.cpu_after_imports(call=call) if through_api else workspace.cpu_after_imports(*args)


def growth(words=("",)):
    for name, prepare in FEATURES.items():
        if any(word in name for word in words):
            small, large = (_cpu_seconds(prepare, size, through_api=False) for size in SIZES)
            api_small, api_large = (_cpu_seconds(prepare, size, through_api=True) for size in SIZES)
            print(
                f"  {name}: {small:.2f} s of CPU for {SIZES[0]} and {large:.2f} s for {SIZES[1]:,}; "
                f"through the API, {api_small:.2f} and {api_large:.2f} s",
                flush=True,
            )


if __name__ == "__main__":
    growth(sys.argv[1:] or [""])
