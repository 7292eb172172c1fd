"""What a task's traces suggest: the calls to script, and the tools that its model would still need."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import islice, takewhile
from typing import Any

from mcprun.agent.state import CaseState
from mcprun.checks.calls import calls_for_script
from mcprun.errors import JobError
from mcprun.events import CheckReport, ModelReply, Prompt, ToolResult, ToolsChanged
from mcprun.job.calls import CallTemplate
from mcprun.job.plan import Case, Job, Task
from mcprun.job.spec.job import CallSpec
from mcprun.savings.arguments import ArgumentFinder, Arguments, Example, check_time
from mcprun.store.reader import Reader
from mcprun.store.records import StoredCase
from mcprun.templating.template import DottedName, Scope
from mcprun.tools.catalog import Tool
from mcprun.tools.schemas import properties_of
from mcprun.tools.tool_list import READ_RESULT, ToolList
from mcprun.wording import plural

MIN_CASES = 4  # to derive a change from, and as many again to prove it on
EXAMPLES = 12  # the cases from which a script is drafted; it is then checked against all the others


@dataclass(frozen=True)
class Trace:
    """The calls of one stored case."""

    case: StoredCase
    prompt: str  # the first, with its attachments
    scripted: list[ToolResult]
    made: list[ToolResult]  # by the model
    reads: list[ToolResult]  # those among them that succeeded before any write and any second prompt
    answer_is_wrong: bool
    tools_changed: bool
    gave_up: bool

    @classmethod
    def of(cls, case: StoredCase, state: CaseState) -> "Trace":
        scripted, made = state.results[: len(state.scripted)], state.model_results
        reads: list[ToolResult] = []
        for turn in state.turns:
            if isinstance(turn, ToolResult) and turn.call.id not in state.scripted:
                if turn.call.write:
                    break
                if turn.outcome == "ok" and not any(_repeats(turn, read) for read in reads):
                    reads.append(turn)
            elif isinstance(turn, Prompt) and reads and not turn.correction:
                break
        checks = (check for event in state.events if isinstance(event, CheckReport) for check in event.checks)
        added = {name for event in state.events if isinstance(event, ToolsChanged) for name in event.added}
        is_wrong = not all(check.passed for check in checks) and not state.failed_calls
        prompt = "\n".join(
            turn.text
            for turn in takewhile(lambda turn: not isinstance(turn, ModelReply), state.turns)
            if isinstance(turn, Prompt)
        )
        has_new_tools = bool(added - {READ_RESULT.name})
        return cls(case, prompt, scripted, made, reads, is_wrong, has_new_tools, bool(state.gave_up))


def _repeats(result: ToolResult, other: ToolResult) -> bool:
    return (result.call.label, result.call.args, result.text) == (
        other.call.label,
        other.call.args,
        other.text,
    )


@dataclass(frozen=True)
class Step:
    """A call to script."""

    tool: Tool
    args: Arguments
    template: CallTemplate


@dataclass
class Proposal:
    """What the traces of one task support. With a `problem`, that is no change."""

    cases: int = 0  # that ended `ok`, and that each step fits
    steps: list[Step] = field(default_factory=list)
    needed: Counter[str] = field(default_factory=Counter)  # by label, the cases that call a tool unscripted
    offered: dict[str, Tool] = field(default_factory=dict)  # by label
    unscripted: dict[str, str] = field(default_factory=dict)  # a tool's label → why its calls are the model's
    gave_up: int = 0  # the cases in which the model did
    problem: str | None = None

    @property
    def unneeded(self) -> list[str]:
        return [label for label, tool in self.offered.items() if tool.read_only and label not in self.needed]


class TaskTraces:
    """The stored cases of one task. `job` is that of their run, since its period and `vars` are theirs."""

    def __init__(
        self,
        reader: Reader,
        run: str,
        job: Job,
        task: Task,
        results: Callable[[Case], Scope],
        deadline: float = math.inf,
    ) -> None:
        """`results` gives what a case saw as `tasks`. Past the `deadline`, methods raise `TimeoutError`."""
        self._reader, self._run, self._job, self._task = reader, run, job, task
        self._deadline, self._results = deadline, lru_cache(2 * EXAMPLES)(results)

    @cached_property
    def _tools(self) -> dict[str, Tool]:
        setup = self._reader.setups(self._run).get(self._task.id)
        listed = ToolList.restored(self._reader.text(setup.tools), ()).offered.values() if setup else ()
        return {tool.label: tool for tool in listed if tool.server}

    def propose(self, cases: Callable[[], Iterable[StoredCase]]) -> Proposal:
        """Analyse these cases. They are read again each time that one of them refutes the script."""

        def traces() -> Iterator[Trace]:
            return map(self.trace, cases())

        if self._task.spec.choice_only:
            return Proposal(problem="it is choice_only, so the choice of tools is what it tests")
        examples = list(islice((trace for trace in traces() if trace.case.status == "ok"), EXAMPLES))
        if len(examples) < MIN_CASES:
            return Proposal(problem=f"too few cases ended ok to learn from: {len(examples)}, of {MIN_CASES}")
        while True:
            proposal = self._draft(examples)
            if (refuting := self._check(proposal, traces())) is None:
                return self._concluded(proposal)
            if any(refuting.case.id == example.case.id for example in examples):
                return Proposal(problem="the calls vary")
            examples.append(refuting)

    def show_a_saving(self) -> bool:
        """Whether the first cases suggest a saving. This is a quick guess at what `optimize` would find."""
        cases = list(islice(asked_cases(self._reader, self._run, self._task.id), EXAMPLES))
        return len(cases) >= 2 * MIN_CASES and not self.propose(cases.copy).problem

    def trace(self, case: StoredCase) -> Trace:
        check_time(self._deadline)
        return Trace.of(case, CaseState.of(self._reader.events(self._run, case.id)))

    def calls_beyond(self, steps: Sequence[Step], trace: Trace) -> set[str]:
        """The tools that this case's model would still have to call, if these steps were scripted."""
        if trace.answer_is_wrong:  # a wrong choice of tool does not show a need for it
            return set()
        done, scripted = self._matched(steps, trace), {step.tool.label for step in steps}
        left = (one for one in trace.made if not any(_repeats(one, other) for other in done))
        # The model's failed attempts at a call are not needed once that call is scripted.
        is_corrected = len(done) == len(steps)
        return {
            one.call.label
            for one in left
            if one.call.server and not (one.failed and is_corrected and one.call.label in scripted)
        }

    def _draft(self, examples: list[Trace]) -> Proposal:
        """Script calls one after another, for as long as there is one that every example makes."""
        proposal, explained = Proposal(offered=self._tools), set[DottedName]()
        while step := self._next_step(proposal, examples, explained):
            proposal.steps.append(step)
        return proposal

    def _next_step(
        self, proposal: Proposal, examples: list[Trace], explained: set[DottedName]
    ) -> Step | None:
        done = [self._matched(proposal.steps, trace) for trace in examples]
        if any(len(some) < len(proposal.steps) for some in done):
            return None
        for first in (read for read in examples[0].reads if read not in done[0]):
            if not (tool := self._tools.get(first.call.label)):
                continue
            some = list(map(partial(self._example, tool), examples, done))
            if all(example.calls for example in some):
                finder = ArgumentFinder(self._task, tool, some, explained, self._deadline)
                if (args := finder.find(_without_defaults(tool, first.call.args))) is not None:
                    spec = CallSpec.model_construct(tool=tool.label, args=args)
                    return Step(tool, args, CallTemplate(spec, lambda *_: self._task.place))
                proposal.unscripted[tool.label] = finder.problem
        return None

    def _example(self, tool: Tool, trace: Trace, done: list[ToolResult]) -> Example:
        own = [read for read in trace.reads if read.call.label == tool.label and read not in done]
        before = [*trace.scripted, *trace.made[: trace.made.index(own[0])]] if own else []
        calls = [_without_defaults(tool, read.call.args) for read in own]
        seen = "\n".join([trace.prompt, *(result.text for result in before)])
        return Example(self._scope(trace, done), calls, seen)

    def _scope(self, trace: Trace, done: list[ToolResult]) -> Scope:
        check_time(self._deadline)
        case, calls = trace.case.case, calls_for_script([*trace.scripted, *done])
        results = (
            self._results(case) if any(one.uses("tasks") for one in self._task.prompt_templates()) else {}
        )
        return {**self._job.scope, "tasks": results, "row": case.row, "calls": calls}

    def _matched(self, steps: Sequence[Step], trace: Trace) -> list[ToolResult]:
        """The case's own call for each step, up to the first step that would have sent something else."""
        done: list[ToolResult] = []
        for step in steps:
            try:
                args = _as_sent(step.tool, step.template.arguments(self._scope(trace, done)))
            except (JobError, ValueError):
                break
            same_tool = (
                read for read in trace.reads if read.call.label == step.tool.label and read not in done
            )
            own = next(
                (read for read in same_tool if _without_defaults(step.tool, read.call.args) == args), None
            )
            if own is None:
                break
            done.append(own)
        return done

    def _check(self, proposal: Proposal, traces: Iterable[Trace]) -> Trace | None:
        """Count the cases that support a proposal. Returns the first that refutes it."""
        for trace in traces:
            if trace.case.status == "ok" and len(self._matched(proposal.steps, trace)) < len(proposal.steps):
                return trace
            proposal.cases += trace.case.status == "ok"
            proposal.gave_up += trace.gave_up
            proposal.needed.update(self.calls_beyond(proposal.steps, trace))
            if trace.tools_changed:
                proposal.problem = "its tools change while a case runs"
        return None

    def _concluded(self, proposal: Proposal) -> Proposal:
        reads = {
            label: count
            for label, count in proposal.needed.items()
            if self._may_read(label) or label in proposal.unscripted
        }
        if proposal.problem or proposal.steps:
            return proposal
        if reads:
            label, count = max(reads.items(), key=lambda read: read[1])
            why = proposal.unscripted.get(label)
            detail = (
                f"{label} was called, but {why}"
                if why
                else f"{label}, the commonest, is in {plural(count, 'case')}"
            )
            proposal.problem = f"the calls vary, so they are left to the model: {detail}"
        elif self._task.row_tools:
            proposal.problem = "it makes no read that is not scripted, and its rows choose its tools"
        elif not proposal.unneeded:
            proposal.problem = "it makes no read that is not scripted, and has no read-only tool to spare"
            if proposal.needed:
                proposal.problem += (
                    f"; if {min(proposal.needed)} only reads, list it under its server's read_only"
                )
        return proposal

    def _may_read(self, label: str) -> bool:
        return label in self._tools and self._tools[label].read_only


def _as_sent(tool: Tool, arguments: str) -> Arguments:
    args = tool.arguments.read(arguments)
    return _without_defaults(tool, tool.arguments.repair(arguments) if tool.validation_error(args) else args)


def _without_defaults(tool: Tool, args: Arguments | None) -> Arguments:
    """Drop the arguments that have their default, which a model spells out in only some cases."""
    schemas, required = properties_of(tool.schema), tool.schema.get("required") or ()

    def is_default(name: str, value: Any) -> bool:
        schema = schemas.get(name)
        has_default = isinstance(schema, dict) and "default" in schema and name not in required
        return has_default and json.dumps(schemas[name]["default"]) == json.dumps(value)

    return {name: value for name, value in (args or {}).items() if not is_default(name, value)}


def asked_cases(reader: Reader, run: str, task: str) -> Iterator[StoredCase]:
    """A task's cases in which its model had a say."""
    return (case for case in reader.cases(run, task=task) if case.model_calls or case.adopted_from)
