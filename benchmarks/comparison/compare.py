"""Times mcp-run and the baselines on the same work, as whole processes, in interleaved rounds.

A PROGRAM is `mcp-run` (the one beside this Python), the path of another mcp-run executable, or the name of
a script in baselines/. Each baseline gets its own environment in .venv-baselines/, from requirements/.
The table gives medians. The exit code is 1 if a program fails or gets any answer wrong.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SERVER = str(HERE / "tools_server.py")
BASELINES = sorted(script.stem for script in (HERE / "baselines").glob("*.py"))
DEFAULT_PROGRAMS = ["mcp-run", "plain_loop", "pydantic_agent", "agents_sdk"]


@dataclass(frozen=True)
class Workload:
    """The work that every program is given."""

    cases: int
    workers: int
    latency: float  # seconds that the endpoint takes for a request


@dataclass(frozen=True)
class Measurement:
    """The time and the peak memory of one process."""

    seconds: float
    megabytes: float


def install_baseline(name: str) -> Path:
    """Returns the Python of a baseline's environment, which is made anew whenever its pins change."""
    environment = ROOT / ".venv-baselines" / name
    python, stamp = environment / "bin/python", environment / "installed.txt"
    requirements = HERE / "requirements" / f"{name}.txt"
    pins = requirements.read_text()
    if not stamp.exists() or stamp.read_text() != pins:
        print(f"Installing {name} into {environment}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", environment], check=True)
        options = ["--quiet", "--disable-pip-version-check", "--requirement", requirements]
        subprocess.run([python, "-m", "pip", "install", *options], check=True)
        stamp.write_text(pins)
    return python


def executable_for(program: str) -> Path:
    """Returns a baseline's Python, or else an mcp-run executable."""
    if program in BASELINES:
        return install_baseline(program)
    path = Path(sys.executable).with_name(program) if program == "mcp-run" else Path(program).absolute()
    if not path.is_file():
        sys.exit(f"{path} is not a file; give an mcp-run executable, or one of: {', '.join(BASELINES)}")
    return path


def write_job(folder: Path, url: str, workload: Workload) -> None:
    (folder / "rows.csv").write_text("n\n" + "".join(f"{n}\n" for n in range(workload.cases)))
    job = {
        "model": {"name": "m", "base_url": url, "api_key": "none"},
        "servers": {"shop": {"command": sys.executable, "args": [SERVER]}},
        "concurrency": workload.workers,
        "tasks": [{"id": "order", "each": "rows.csv", "prompt": "Total order {{ row.n }}."}],
    }
    (folder / "job.yaml").write_text(json.dumps(job))


@contextmanager
def scripted_endpoint(latency: float) -> Iterator[str]:
    """Starts a new endpoint and yields its URL."""
    command = [sys.executable, HERE / "endpoint.py", str(latency)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as endpoint:
        try:
            yield f"http://127.0.0.1:{int(endpoint.stdout.readline())}/v1"
        finally:
            endpoint.kill()


def correct_answers(url: str) -> int:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"{url}/stats") as reply:
        return json.load(reply)["correct"]


def measure(program: str, executable: Path, workload: Workload) -> Measurement:
    """Runs a program once in an empty folder. Exits unless every answer is correct."""
    with scripted_endpoint(workload.latency) as url, tempfile.TemporaryDirectory() as folder:
        if program in BASELINES:
            script = HERE / "baselines" / f"{program}.py"
            arguments = [script, url, SERVER, str(workload.cases), str(workload.workers)]
        else:
            write_job(Path(folder), url, workload)
            arguments = ["job.yaml", "--quiet"]
        env = os.environ | {"MCP_RUN_HOME": f"{folder}/home", "NO_PROXY": "127.0.0.1"}
        began = time.perf_counter()
        child = subprocess.Popen([executable, *arguments], cwd=folder, env=env, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        child.returncode = os.waitstatus_to_exitcode(status)
        correct = correct_answers(url)
    if child.returncode or correct != workload.cases:
        sys.exit(f"{program} exited with {child.returncode}, and got {correct} of {workload.cases} right")
    return Measurement(seconds, usage.ru_maxrss / 1024)


def print_table(results: dict[str, list[Measurement]]) -> None:
    """Prints each program's medians, and its time as a multiple of the first program's."""
    width = max(map(len, ["program", *results]))
    medians = {program: statistics.median(run.seconds for run in runs) for program, runs in results.items()}
    reference = next(iter(medians.values()))
    print(f"{'program':{width}}  seconds  peak MB  ratio  each round")
    for program, runs in results.items():
        seconds = medians[program]
        megabytes = statistics.median(run.megabytes for run in runs)
        rounds = " ".join(f"{run.seconds:.2f}" for run in runs)
        print(f"{program:{width}}  {seconds:7.2f}  {megabytes:7.0f}  {seconds / reference:5.2f}  {rounds}")


def positive_integer(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", metavar="PROGRAM", default=DEFAULT_PROGRAMS)
    parser.add_argument("--cases", type=positive_integer, default=1000)
    parser.add_argument("--workers", type=positive_integer, default=64, help="cases that run at once")
    parser.add_argument("--latency", type=float, default=0.0, help="seconds that a request takes")
    parser.add_argument("--rounds", type=positive_integer, default=3)
    args = parser.parse_args()

    workload = Workload(args.cases, args.workers, args.latency)
    executables = {program: executable_for(program) for program in args.programs}
    results: dict[str, list[Measurement]] = {program: [] for program in executables}
    print(f"cases: {args.cases:,}, workers: {args.workers}, rounds: {args.rounds}", flush=True)
    for _ in range(args.rounds):
        for program, executable in executables.items():
            results[program].append(measure(program, executable, workload))
    print_table(results)


if __name__ == "__main__":
    main()
