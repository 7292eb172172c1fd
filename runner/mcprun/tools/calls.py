"""Takes one tool call to its result, through the server's requests for input and its background tasks."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

import mcp
from mcp import types
from mcp.client.extension import ClaimContext, ClientExtension, ResultClaim
from mcp.client.session import ClientRequestContext

from mcprun.tools.catalog import Tool
from mcprun.tools.results import NoResultError

MAX_INPUT_ROUNDS = 10
_CONTINUE_SECONDS = 0.25  # the pause before a call is continued, where the server asks for no input
_POLL_SECONDS, _MIN_POLL_SECONDS = 0.5, 0.05
_CANCEL_SECONDS = 0.5  # this comes on top of a time limit

ELICITATION_ADVICE = "`elicitation: defaults` accepts a form whose required fields all have a default"


class _UnansweredError(Exception):
    """The server asked for input that the job cannot give."""


async def call_tool(client: mcp.Client, tool: Tool, args: dict[str, Any]) -> types.CallToolResult:
    """Call a tool and wait for its result. Once it has begun, no error says that it is safe to send again."""
    session, tasks = client.session, client.server_capabilities.tasks
    if tool.as_task and tasks and tasks.requests and tasks.requests.tools:
        return await _call_as_legacy_task(session, tool, args, can_cancel=tasks.cancel is not None)
    reply = await session.call_tool(tool.name, args, allow_input_required=True, allow_claimed=True)
    if isinstance(reply, types.InputRequiredResult):
        reply = await _continue_call(session, tool, args, reply)
    if isinstance(reply, _CreatedTask):
        return await _await_task(session, reply, may_decline=tool.read_only)
    assert isinstance(reply, types.CallToolResult)
    return reply


async def _continue_call(
    session: mcp.ClientSession, tool: Tool, args: dict[str, Any], reply: types.Result
) -> types.Result:
    """Answer `input_required` until another reply comes.

    Such a reply means that the call is not complete. To send it with the answers and the server's
    `requestState` continues that call, whereas to send it without either would be a second one.
    A write whose first reply asks for no input is not continued, since it may have been carried out.
    """
    rounds = 0
    while isinstance(reply, types.InputRequiredResult):
        can_continue = reply.input_requests or (reply.request_state and (rounds or tool.repeatable))
        if rounds == MAX_INPUT_ROUNDS or not can_continue:
            raise NoResultError("the server kept asking for more input before it would finish")
        try:
            answers = await _answer(session, reply.input_requests or {}, may_decline=tool.read_only)
        except _UnansweredError as error:
            if rounds:  # it may have acted on an earlier answer
                raise NoResultError(f"it began, and then {error}") from None
            text = f"The call was not completed: {error}."
            return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
        if not answers:
            await asyncio.sleep(_CONTINUE_SECONDS)
        rounds += 1
        try:
            reply = await session.call_tool(
                tool.name,
                args,
                input_responses=answers or None,
                request_state=reply.request_state,
                allow_input_required=True,
                allow_claimed=True,
            )
        except NoResultError as error:
            if tool.repeatable:
                raise
            raise NoResultError(f"it began, and then: {error}") from None
    return reply


async def _answer(
    session: mcp.ClientSession, requests: types.InputRequests, *, may_decline: bool
) -> types.InputResponses:
    """Answer a server's requests for input, or raise `_UnansweredError`.

    A write's form is not declined, since the server may then report as a success that it did nothing.
    """
    answers: types.InputResponses = {}
    for key, request in requests.items():
        if not isinstance(request, types.ElicitRequest):
            raise _UnansweredError(f"the server asked for {request.method}, which mcp-run does not offer")
        context = ClientRequestContext(session=session, request_id=key, meta=request.params.meta)
        answer = await session.dispatch_input_request(context, request)
        if not isinstance(answer, types.ElicitResult) or not (may_decline or answer.action == "accept"):
            question = f'the server asked "{request.params.message}"'
            raise _UnansweredError(f"{question}, which needs a person; {ELICITATION_ADVICE}")
        answers[key] = answer
    return answers


async def fill_in_defaults(context: object, params: types.ElicitRequestParams) -> types.ElicitResult:
    """Accept a form whose required fields all have a default. Anything else needs a person."""
    if isinstance(params, types.ElicitRequestFormParams):
        fields = params.requested_schema.get("properties", {})
        answers = {name: field["default"] for name, field in fields.items() if "default" in field}
        is_confirmation = not fields
        if (answers or is_confirmation) and answers.keys() >= set(
            params.requested_schema.get("required", ())
        ):
            return types.ElicitResult(action="accept", content=answers)
    return types.ElicitResult(action="decline")


# The tasks extension of 2026-07-28, for which the SDK has no types.


class _Task(types.Result):
    task_id: str
    status: Literal["working", "input_required", "completed", "failed", "cancelled"]
    status_message: str | None = None
    poll_interval_ms: float | None = None


class _CreatedTask(_Task):
    result_type: Literal["task"]


class _PolledTask(_Task):
    input_requests: types.InputRequests = {}
    result: types.CallToolResult | None = None
    error: types.ErrorData | None = None


class _TaskRequest(types.Request[dict[str, Any], str]):
    name_param = "taskId"  # over HTTP, gateways route by it


class TasksExtension(ClientExtension):
    """Tells a server that it may answer a call with a task."""

    identifier = "io.modelcontextprotocol/tasks"

    def claims(self) -> Sequence[ResultClaim[Any]]:
        async def resolve(task: _CreatedTask, context: ClaimContext) -> types.CallToolResult:
            return await _await_task(context.session, task, may_decline=False)

        return [ResultClaim(result_type="task", model=_CreatedTask, resolve=resolve)]


async def _await_task(
    session: mcp.ClientSession, created: _Task, *, may_decline: bool
) -> types.CallToolResult:
    """Wait for a task's result. A task that is given up is cancelled."""
    cancel = _TaskRequest(method="tasks/cancel", params={"taskId": created.task_id})
    try:
        task = await _poll_task(session, created, may_decline=may_decline)
    except mcp.ConnectionClosedError:
        raise
    except (NoResultError, mcp.MCPError, _UnansweredError) as error:
        await _cancel_task(session, cancel)
        raise NoResultError(f"its task began, and then: {error}") from None
    except BaseException:
        await _cancel_task(session, cancel)
        raise
    if task.status == "completed" and task.result:
        return task.result
    if task.status == "failed" and task.error:  # the error that the call itself would have returned
        raise mcp.MCPError.from_error_data(task.error)
    raise NoResultError(f"its task ended as {task.status} ({task.status_message or 'no reason given'})")


async def _poll_task(session: mcp.ClientSession, task: _Task, *, may_decline: bool) -> _PolledTask:
    """Poll a task until it has ended, and answer each of its requests for input once."""
    params, answered = {"taskId": task.task_id}, set[str]()
    pause = _poll_interval(task) if task.status == "working" else 0
    while True:
        await asyncio.sleep(pause)
        try:
            task = await session.send_request(_TaskRequest(method="tasks/get", params=params), _PolledTask)
        except NoResultError as error:
            if not error.retryable:
                raise
            pause = max(error.wait or 0, _poll_interval(task))  # the task outlives a failed poll
            continue
        if task.status not in ("working", "input_required"):
            return task
        if requests := {key: each for key, each in task.input_requests.items() if key not in answered}:
            answers = await _answer(session, requests, may_decline=may_decline)
            update = _TaskRequest(method="tasks/update", params=params | {"inputResponses": answers})
            await session.send_request(update, types.Result)
            answered.update(answers)
        pause = _poll_interval(task)


def _poll_interval(task: _Task) -> float:
    if task.poll_interval_ms is None:
        return _POLL_SECONDS
    return max(task.poll_interval_ms / 1000, _MIN_POLL_SECONDS)


async def _cancel_task(session: mcp.ClientSession, request: types.Request[Any, Any]) -> None:
    with suppress(Exception):
        await asyncio.wait_for(session.send_request(request, types.Result), _CANCEL_SECONDS)


async def _call_as_legacy_task(
    session: mcp.ClientSession, tool: Tool, args: dict[str, Any], *, can_cancel: bool
) -> types.CallToolResult:
    """Call a tool as a task of 2025-11-25, which the client asks for."""
    params = types.CallToolRequestParams(name=tool.name, arguments=args, task=types.TaskMetadata())
    began = await session.send_request(types.CallToolRequest(params=params), types.CreateTaskResult)
    wait = types.GetTaskPayloadRequest(params=types.GetTaskPayloadRequestParams(task_id=began.task.task_id))
    try:
        return await session.send_request(wait, types.CallToolResult)
    except asyncio.CancelledError:  # to give up the wait does not stop the task
        if can_cancel:
            cancel = types.CancelTaskRequest(params=types.CancelTaskRequestParams(task_id=began.task.task_id))
            await _cancel_task(session, cancel)
        raise
    except (NoResultError, mcp.MCPError) as error:  # whatever became of this request, the tool has begun
        if isinstance(error, mcp.ConnectionClosedError):
            raise
        raise NoResultError(f"its task began, and then: {error}") from None
