"""Measures how the cost of passing results between tasks grows with the size of a job.

`python benchmarks/patterns.py lookup chain` runs only the patterns with one of those words.
"""

import json
import sys
from functools import partial

from harness import open_workspace

ROUNDS = 3
ECHO = '{"echo": true}\n'  # the mock model answers with the prompt's last line
GROUNDED = {"expect": {"grounded": True}}
OWN_CASE = "(tasks.a.cases | selectattr('row.n', 'equalto', row.n) | first).answer"
OWN_CASE_IN_A_LOOP = (
    "{% for c in tasks.a.cases %}{% if c.row.n == row.n %}{{ c.answer }}{% endif %}{% endfor %}"
)


def _records(workspace, count, *, told=True):
    """A task whose answer is `count` records. Unless it is `told` them by a tool, they are invented."""
    records = [{"id": f"c{n}", "name": "A customer", "units": _units(n), "price": 9.5} for n in range(count)]
    (file := workspace.folder / "records.json").write_text(json.dumps({"records": records}))
    return {"id": "a", "prompt": json.dumps({"turns": int(told), "file": file.name, "answer": str(file)})}


def _units(row):
    return 10_007 + 13 * row


def _each(prompt, **keys):
    return {"id": "b", "needs": "a", "each": "rows.csv", "prompt": ECHO + prompt, **keys}


def plain(_, size):
    return size, [{"id": "a", "each": "rows.csv", "prompt": ECHO + "Row {{ row.n }} has 12345 units."}]


def rows_from(workspace, size, told=True, **keys):
    source = _records(workspace, size, told=told) | {"output": {"type": "object"}}
    each = _each("{{ row.id }} has {{ row.units }} units.", each={"from": "tasks.a.output.records"}, **keys)
    return size + 1, [source, each]


def lookup(workspace, size, text="{{ " + OWN_CASE + " }}", **keys):
    return 2 * size, [*plain(workspace, size)[1], _each("Row {{ row.n }}:\n" + text, **keys)]


def lookup_in_data(workspace, size):
    _records(workspace, size)
    source = {"id": "a", "call": {"tool": "fetch", "args": {"file": "records.json"}}}
    found = "tasks.a.data.records | selectattr('id', 'equalto', 'c' ~ row.n) | first"
    return size + 1, [source, _each("It has {{ (" + found + ").units }} units.")]


def chain(_, size, fan=False, **keys):
    tasks = [{"id": "t0", "prompt": json.dumps({"turns": 1, "row": "one"})}]
    for n in range(1, size):
        need = f"t{0 if fan else n - 1}"
        tasks.append(
            {"id": f"t{n}", "needs": need, "prompt": ECHO + "{{ tasks." + need + ".answer }}", **keys}
        )
    return size, tasks


def large(workspace, size, text="{{ tasks.a.calls[0].result }}", told=True, **keys):
    """43 KB in each prompt, and an answer with a figure from it."""
    each = _each("Row {{ row.n }}: " + text + "\nc{{ row.n | int % 600 }} has UNITS units.", **keys)
    each["prompt"] = each["prompt"].replace("UNITS", "{{ 10007 + 13 * (row.n | int % 600) }}")
    return size + 1, [_records(workspace, 615, told=told), each]


PATTERNS = {
    "each: {from} over an answer": (rows_from, 90),
    "each: {from}, invented records": (partial(rows_from, told=False), 90),
    "each: {from}, grounded": (partial(rows_from, **GROUNDED), 90),
    "lookup by selectattr": (lookup, 200),
    "lookup by .case": (partial(lookup, text="{{ tasks.a.case.answer }}"), 200),
    "lookup in a loop": (partial(lookup, text=OWN_CASE_IN_A_LOOP), 200),
    "lookup in .data": (lookup_in_data, 200),
    "lookup, grounded": (partial(lookup, **GROUNDED), 200),
    "chain of tasks": (chain, 20),
    "chain, grounded": (partial(chain, **GROUNDED), 20),
    "fan of tasks": (partial(chain, fan=True), 20),
    "43 KB of a result": (large, 100),
    "43 KB of .data": (partial(large, text="{{ tasks.a.calls[0].data }}"), 100),
    "43 KB of an answer": (partial(large, text="{{ tasks.a.answer }}"), 100),
    "43 KB of an invented answer": (partial(large, text="{{ tasks.a.answer }}", told=False), 100),
    "43 KB in system": (partial(large, text="", system="{{ tasks.a.calls[0].result }}"), 100),
    "43 KB, grounded": (partial(large, **GROUNDED), 100),
}


def _cpu_seconds(*jobs):
    """For each job, its number of cases and its least CPU time after the imports. The jobs take turns."""
    cases, times = {}, {job: [] for job in jobs}
    for build, size in jobs * ROUNDS:
        with open_workspace() as workspace:
            cases[build, size], tasks = build(workspace, size)
            job = workspace.job(size, tasks=tasks, limits={"result_chars": 1_000_000})
            times[build, size].append(workspace.cpu_after_imports(job))
    return [(cases[job], min(times[job])) for job in jobs]


def patterns(words=("",)):
    (_, startup), (cases, seconds) = _cpu_seconds((plain, 1), (plain, 2000))
    a_plain_case = (seconds - startup) / cases
    print(f"  CPU time: {startup:.2f} s to start, {a_plain_case * 1000:.1f} ms a plain case")
    for name, (build, size) in PATTERNS.items():
        if any(word in name for word in words):
            # The start is that of the same job with one row or task, since jobs differ in what they load.
            (_, startup), (_, small), (cases, tenfold) = _cpu_seconds(
                (build, 1), (build, size), (build, 10 * size)
            )
            print(
                f"  {name}: {small:.2f} s for {size} and {tenfold:.2f} s for {10 * size:,}; "
                f"{(tenfold - startup) / (small - startup):.1f} times, after {startup:.2f} s to start; "
                f"{((tenfold - startup) / cases - a_plain_case) * 1000:+.1f} ms a case",
                flush=True,
            )


def load():
    """Loads a CSV file, which checks each of its rows."""
    program = sys.executable, "-c", "import mcprun; mcprun.load_job('job.yaml')"
    for count in 100_000, 1_000_000:
        with open_workspace() as workspace:
            workspace.job(task={"prompt": "Check {{ row.customer }}, who owes {{ row.amount }}."})
            with (workspace.folder / "rows.csv").open("w") as file:
                file.write("id,customer,region,amount\n")
                file.writelines(f"{n},Customer {n},north,1234.5\n" for n in range(count))
            run = workspace.measure(program=program)
        print(f"  {count:,} rows: {run.cpu_seconds:.1f} s of CPU, {run.megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    patterns(sys.argv[1:] or [""])
