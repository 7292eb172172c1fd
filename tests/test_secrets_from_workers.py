"""What the submitter takes out of a worker's messages before it stores them."""

import base64

import pytest

from mcprun import events
from mcprun.cluster.messages import CODEC, CaseDone, EventMessage, FileMessage
from mcprun.cluster.redaction import redacted
from mcprun.engine.executor import CaseResult
from mcprun.secrets import Redactor
from mcprun.store.records import StoredServer

USED, UNUSED, WORD = "pin-55-66", "k9-77x-88", "postgres"
REDACTOR = Redactor([USED, WORD], suspected=[UNUSED])
CALL, OK = events.ToolCall("1", "echo", "t", "echo"), events.CaseEnded("ok")

OUTSIDE_TEXT = {
    "a result": lambda text: events.ToolResult(CALL, "ok", text),
    "its data": lambda text: events.ToolResult(CALL, "ok", "", data=f'{{"status": "{text}"}}'),
    "its file's name": lambda text: events.ToolResult(
        CALL, "ok", "", files=(events.StoredFile("a.png", "image/png", text, 1),)
    ),
    "a read": lambda text: events.ResultRead(CALL, text),
    "an attachment": lambda text: events.Prompt(f"<attachment>{text}</attachment>"),
    "a reply": lambda text: events.ModelReply(text, (), text, text, message={"content": text}),
    "giving up": events.GaveUp,
    "a retry": lambda text: events.Retry("t.echo", text, 1),
    "a fallback": lambda text: events.Fallback("spare", text),
    "the judge": lambda text: events.JudgeReply(text, text, events.Usage(), 1),
    "a lost write": lambda text: events.WriteBlocked.unknown(CALL, text),
    "a check": lambda text: events.CheckReport((events.CheckResult("verify", False, text),)),
    "an ending": lambda text: CaseDone(CaseResult(events.CaseEnded("error", text))),
    "an output": lambda text: CaseDone(CaseResult(OK, f'{{"answer": "{text}"}}')),
    "a server's output": lambda text: CaseDone(CaseResult(OK), servers=(StoredServer("t", None, text),)),
    "a note": lambda text: CaseDone(CaseResult(OK), notes=(text,)),
    "a file": lambda text: FileMessage("a.txt", "text/plain", base64.b64encode(text.encode()).decode()),
    "a binary file": lambda text: FileMessage("a", "", base64.b64encode(b"\xff" + text.encode()).decode()),
}


def received(sent, redactor=REDACTOR):
    if isinstance(sent, CaseDone | FileMessage):
        return redacted(sent, redactor)
    return redacted(
        CODEC.validate_json(CODEC.dump_json(EventMessage(0, 0, sent), by_alias=True)), redactor
    ).event


def reply_with(args):
    arguments = "{" + ", ".join(f'"{key}": "{value}"' for key, value in args.items()) + "}"
    message = {"role": "assistant", "content": [{"type": "tool_use", "input": args}]}
    return events.ModelReply("", (events.RawToolCall("1", "echo", arguments),), message=message)


@pytest.mark.parametrize("secret", [USED, UNUSED])
@pytest.mark.parametrize("holding", OUTSIDE_TEXT.values(), ids=OUTSIDE_TEXT)
def test_used_and_unused_secrets_are_taken_out_of_outside_text(holding, secret):
    assert received(holding(secret)) == holding("[redacted]")


@pytest.mark.parametrize("name", ["answer", "status", "type", "kind", "outcome", "why", "role", USED])
def test_no_name_of_an_argument_hides_a_secret(name):
    args, clean = {name: USED}, {name.replace(USED, "[redacted]"): "[redacted]"}
    assert received(events.WriteIntent(events.ToolCall("1", "echo", args=args))).call.args == clean
    assert received(reply_with(args)) == reply_with(clean)


def test_data_stays_json_and_a_plain_password_in_it_is_found_by_its_name():
    result = events.ToolResult(
        CALL, "ok", "", data='{"pin": 12345678901234, "password": "postgres", "n": 1.50}'
    )
    data = received(result, Redactor(["12345678901234", WORD])).data
    assert data == '{"pin": "[redacted]", "password": "[redacted]", "n": 1.50}'


@pytest.mark.parametrize(
    "event",
    [
        events.Prompt(f"Try password={WORD}"),
        events.WriteIntent(events.ToolCall("1", "echo", args={"password": WORD, "project": UNUSED})),
        reply_with({"password": WORD, "project": UNUSED}),
    ],
)
def test_the_jobs_own_words_stay_as_in_a_local_run(event):
    assert received(event) == event


def test_a_secret_that_is_spelled_like_a_keyword_leaves_the_keyword():
    event = events.FollowUp("text_call", "Call it.")
    assert received(event, Redactor(["text_call", "followed_up"])) == event
