"""The job file that `optimize -o` writes."""

from pathlib import Path

import pytest
import yaml

from mcprun.errors import JobError
from mcprun.job.editing import changed_text

CHANGE = {
    "call": [{"tool": "查询", "args": {"id": "{{ row.id }}", "code": "007", "q": "a: 'b' \"c\"\n"}}],
    "tools": [],
}


def changed(text):
    return changed_text(text, {"a": CHANGE}, Path("job.yaml"))


def test_comments_and_variables_stay_as_they_are():
    head = "# Nightly.\nmodel: {name: m, api_key: '${KEY}'}\ntasks:\n  - id: a   # the first\n"
    tail = "    prompt: |\n      Go.\n\n# The end.\n"
    text = changed(f"{head}    tools:\n      - x\n      - y\n    # Why.\n{tail}")
    assert text.startswith(f"{head}    tools: []\n    # Why.\n    call:\n      - tool: 查询\n")
    assert text.endswith(tail)


@pytest.mark.parametrize(
    "text",
    [
        "tasks:\n- prompt: Go.\n  id: a\n",
        "tasks:\r\n- id: a\r\n  prompt: Go.\r\n",
        "tasks:\n- id: a\n  call:\n    tool: x\n    args:\n      sql: |\n        select 1\n  prompt: Go.\n",
        "tasks:\n- {id: b, tools: &some [x], prompt: 好}\n- id: a\n  tools: *some\n  prompt: Go.",
        "tasks:\n- &first {id: b, prompt: Go., tools: [x]}\n- <<: *first\n  id: a\n",
        '{"tasks": [{"id": "a", "tools": ["x"], "prompt": "Go."}]}',
        "extends: base.yaml\n",
        "extends: base.yaml\ntasks:\n  - id: b\n    prompt: Go.\n",
        "extends: base.yaml\ntasks: []\n",
        "extends: base.yaml\ntasks:\n  - id: a  # as in the base\n",
    ],
)
def test_any_layout_gets_the_change(text):
    task = next(task for task in yaml.safe_load(changed(text))["tasks"] if task["id"] == "a")
    assert task | CHANGE == task


def test_a_change_that_an_alias_would_carry_to_another_task_is_refused():
    with pytest.raises(JobError, match="aliases"):
        changed("tasks:\n- &first {id: a, prompt: Go.}\n- <<: *first\n  id: b\n")
