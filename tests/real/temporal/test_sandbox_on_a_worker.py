"""A sandbox and `verify`, with the cases on a worker."""

import sys

from support.endpoint import call
from support.project import ROOT


def test_a_worker_copies_the_folder_and_restores_it_after_an_approval(project, model, cluster):
    project.write("fixture/notes.txt", "a")
    args = [str(ROOT / "tests/support/notes_server.py"), "${CASE_DIR}"]
    notes = {
        "command": sys.executable,
        "args": args,
        "sandbox": "fixture",
        "writes": {"append": "args.text == 'b'"},
    }
    model.script(*(call("append", path="notes.txt", text=text) for text in "bc"), "done")
    project.job({"expect": {"verify": ["grep", "-x", "abc", "notes.txt"]}}, servers={"n": notes})
    cluster.worker()
    assert cluster.run().case["status"] == "waiting"
    assert project.command("approve", "--yes", "--json").case["status"] == "ok"
    assert project.read("fixture/notes.txt") == "a"
