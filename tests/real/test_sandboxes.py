"""A suite that edits and moves files on the real server-filesystem."""

import re
from pathlib import Path

import pytest

from support.endpoint import call, prompt_of, results_in
from support.programs import from_npm

TASKS = [
    {
        "id": "edit",
        "prompt": "Change coffee to tea.",
        "expect": {"calls": "edit_file", "verify": ["grep", "-x", "Buy tea.", "notes.md"]},
    },
    {
        "id": "move",
        "prompt": "Archive the notes.",
        "expect": {"verify": ["sh", "-c", "test -f archive/notes.md && test ! -e notes.md"]},
    },
]


def editor(old, new):
    """A model that asks where it may work, and uses the paths that the server gives."""

    def reply(request):
        results = results_in(request)
        if len(results) != 1:
            return "Done." if results else call("list_allowed_directories")
        notes = Path(re.search(r"/\S+", results[0])[0], "notes.md")
        if "Archive" in prompt_of(request):
            return call("move_file", source=str(notes), destination=str(notes.parent / "archive/notes.md"))
        return call("edit_file", path=str(notes), edits=[{"oldText": old, "newText": new}])

    return reply


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("coffee", "tea", None),
        ("coffee", "milk", "verify: grep"),
        ("cocoa", "tea", "Could not find exact match"),
    ],
)
def test_edits_and_moves_are_really_made_and_the_fixture_is_untouched(project, model, old, new, problem):
    fixture = project.write("fixture/notes.md", "Buy coffee.\n").parent
    (fixture / "archive").mkdir()
    command = from_npm("@modelcontextprotocol/server-filesystem@2026.8.31") / "mcp-server-filesystem"
    files = {"command": str(command), "args": ["${CASE_DIR}"], "sandbox": "fixture"}
    model.script(editor(old, new))
    tested = project.command(
        "test", project.job(servers={"files": files}, tasks=TASKS), "--repeat", 4, "--json"
    )
    assert tested.json["variants"][0]["rows"] == {"edit": [0 if problem else 4, 4], "move": [4, 4]}
    assert tested.code == (1 if problem else 0)
    assert not problem or problem in tested.cases["edit@job#1"]["reason"]
    assert sorted(fixture.rglob("*")) == [fixture / "archive", fixture / "notes.md"]
    assert project.read("fixture/notes.md") == "Buy coffee.\n"
    copies = {re.search(r"/\S+", results_in(one)[0])[0] for one in model.requests if results_in(one)}
    assert [Path(copy).exists() for copy in copies] == [False] * 8
