"""What a command printed, and how it ended."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass
class CommandResult:
    """The exit code and output of one command, with accessors for its `--json` output."""

    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    @property
    def cases(self):
        return {case["id"]: case for case in self.json["cases"]}

    @property
    def statuses(self):
        return {name: case["status"] for name, case in self.cases.items()}

    @property
    def case(self):
        (only,) = self.json["cases"]
        return only

    @property
    def report(self):
        return Path(self.json["report"]).read_text("utf-8")
