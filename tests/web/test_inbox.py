import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import mcprun
from mcprun.parsing.files import job_id
from mcprun.store.database import now
from mcprun.store.decisions import keep_decision
from mcprun.store.locks import job_lock
from mcprun.store.pending_writes import pending_writes
from mcprun.store.reader import Reader, open_reader
from mcprun.store.records import KeptDecision
from mcprun.views.index import live_index_html
from support.endpoint import call
from support.inbox import decide, link_path, offered, wait_for
from support.project import server, wait_until
from support.web_server import WebServer

MARKUP = '</textarea><script>alert("钱")</script>'


def keep(project, answer, *cases, run="last"):
    """Keep a decision as the server does, with no server to act on it."""
    with open_reader(project.home) as reader:
        id = reader.run(run).id
        refs = [write.ref(id) for write in pending_writes(reader, id, cases)]
    assert keep_decision(project.home, refs, KeptDecision(answer, "Li Na", now(), None)) == len(refs) > 0


def busy(project):
    return job_lock(project.home, job_id(project.folder / "job.yaml"))


@pytest.mark.usefixtures("forked_python")
def test_the_inbox_shows_what_each_job_waits_for_and_markup_stays_text(project, model, web):
    model.script(
        call("echo", text="order 7 is paid"), call("save", text=MARKUP, to="a\u202eb", n="5"), "done"
    )
    project.run({"each": [{"who": MARKUP}], "prompt": "Pay {{ row.who }}"}, name="退款")
    project.run(file="other.yaml", name="second job")
    page = web.get("inbox")
    for part in (
        "2 writes wait",
        "退款",
        "second job",
        "t.save",
        "order 7 is paid",
        "needs approval",
        "Pay &lt;",
    ):
        assert part in page.text
    assert "a⟨U+202E⟩b" in page.text and "<dd>&#34;5&#34;</dd>" in page.text
    with busy(project):
        decided = decide(web.browser, "inbox", "no", offered(page)[1], by=MARKUP, note=MARKUP)
        refused = decide(web.browser, "inbox", "no", by="", note=MARKUP)
    assert "<blockquote>&lt;/textarea&gt;" in decided.text
    assert (refused.status_code, "Give your name" in refused.text) == (400, True)
    assert "<script" not in page.text + decided.text + refused.text


def test_the_inbox_spells_out_what_passes_for_a_space_or_a_line_break(project, model, web):
    model.script(call("save", text="a\u200ab\u2028c d\ne"), "done")
    project.run()
    assert "a⟨U+200A⟩b⟨U+2028⟩c d\ne" in web.get("inbox").text


@pytest.mark.parametrize("text", ["a; see: mcp-run runs", "a; under servers.t, set `b` to allow it"])
def test_arguments_that_read_like_advice_hide_no_warning_from_the_holder_of_a_link(project, model, web, text):
    model.script(call("save", text=text))
    project.run({"each": [1], "prompt": "{{ row }}"}, servers={"t": server(writes="allow")})
    page = web.stranger.get(link_path(project, "a/1")).text
    assert "has succeeded already, and this call repeats it" in page
    assert "allow_repeats" not in page


@pytest.mark.usefixtures("forked_python")
def test_of_simultaneous_decisions_one_counts_and_the_others_see_it(project, waiting, web):
    link = link_path(project, "a/1")
    (write,) = offered(web.stranger.get(link))
    command = project.start("approve", waiting, "a/1", "--yes", "--by", "shell", "--note", "n-shell")
    with ThreadPoolExecutor() as pool:
        pages = list(
            pool.map(lambda n: decide(web.stranger, link, "yes", write, by=n, note=f"n-{n}"), "wxyz")
        )
    assert sum("Your decision is saved" in page.text for page in pages) <= 1
    project.finish(command)
    wait_for(web.stranger, link, "The case has ended: ok")
    (decided,) = project.events("decided", "a/1")
    late = decide(web.stranger, link, "no", write).text
    for part in "Nothing was changed", decided["by"], decided["note"], "it succeeded":
        assert part in late
    assert (project.called, project.sql("SELECT * FROM decisions")) == (["refund"], [])


@pytest.mark.usefixtures("forked_python")
def test_a_chosen_set_is_declined_with_a_note(project, waiting, web):
    form = {"answer": "no", "by": "王芳", "note": "金额不对", "write": offered(web.get("inbox"))}
    page = web.browser.post("inbox", data=form)
    assert "saved for 2 writes" in page.text
    wait_for(web.browser, str(page.url), "The run has ended: ok")
    case = mcprun.get_run().case("a/2")
    assert case.reason == '王芳 (inbox) declined the write t.refund {"amount": 70} with the note "金额不对"'
    assert (project.called, "No write waits" in web.get("inbox").text) == ([], True)


@pytest.mark.usefixtures("forked_python")
def test_a_link_does_not_reach_a_later_write_of_its_case_even_with_the_same_arguments(project, model, web):
    model.script(call("refund", amount=70), call("refund", amount=70), "done")
    project.run()
    link = link_path(project)
    (first,) = offered(web.stranger.get(link))
    assert project.command("resume").code == 3
    assert offered(web.stranger.get(link)) == [first]
    assert project.command("approve", "--yes").code == 3
    assert "Nothing was changed" in decide(web.stranger, link, "yes", first).text
    assert decide(web.stranger, link, "yes", offered(web.get("inbox"))[0]).status_code == 403
    assert (project.called, project.sql("SELECT * FROM decisions")) == (["refund"], [])


@pytest.mark.usefixtures("forked_python")
def test_a_link_for_many_writes_is_no_longer_and_can_decide_them_all(project, model, web):
    model.script(call("refund", amount=70), "done")
    project.run({"each": list(range(53)), "prompt": "Refund {{ row }}."})
    link = link_path(project)
    assert len(link) == len(link_path(project, "a/1"))
    assert len(offered(web.stranger.get(f"{link}?page=2"))) == 3
    with busy(project):
        wrong = web.stranger.post(link, data={"answer": "happened", "by": "Li Na", "all": "on"})
        page = web.stranger.post(link, data={"answer": "no", "by": "Li Na", "all": "on"})
        web.process.kill()
    assert ("Nothing was changed for 53" in wrong.text, "saved for 53 writes" in page.text) == (True, True)


@pytest.mark.usefixtures("forked_python")
def test_a_decision_outlasts_a_busy_job_and_a_killed_server(project, waiting, web):
    link = link_path(project, "a/1")
    with busy(project):
        decide(web.stranger, link, "yes")
        wait_for(web.stranger, link, "The job is busy")
        web.process.kill()
    assert project.called == []
    wait_for(WebServer(project).stranger, link, "The case has ended: ok")
    assert project.called == ["refund"]


def test_a_server_that_is_killed_as_the_run_starts_and_started_again_sends_the_write_once(
    project, waiting, web
):
    link = link_path(project, "a/1")
    (write,) = offered(web.stranger.get(link))
    decide(web.stranger, link, "yes", write)
    wait_until(lambda: project.events("decided", "a/1"))
    web.process.kill()
    again = WebServer(project)
    assert "Nothing was changed" in decide(again.stranger, link, "yes", write).text
    wait_for(again.stranger, link, "The case has ended: ok")
    assert project.called == ["refund"]


def test_a_server_without_the_secret_keeps_the_decision_for_the_command(project, model, web, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "tok-4f9a77c2e1d05b38")
    model.script(call("refund", amount=70), "done")
    first = project.run(servers={"t": server(env={"SHOP_TOKEN": "${SHOP_TOKEN}"})})
    link = link_path(project)
    decide(web.stranger, link, "yes")
    assert "SHOP_TOKEN" not in wait_for(web.stranger, link, "cannot go on with the run")
    assert "SHOP_TOKEN is not set" in web.get("inbox").text
    web.process.kill()
    again = project.command("job.yaml", "--json")
    assert (again.code, again.json["run"], project.called) == (0, first.json["run"], ["refund"])


def test_each_job_goes_on_with_its_own_env_file(project, model, web):
    model.script(call("refund", amount=70), "done")
    for shop in "ab":
        project.write(f"{shop}/.env", f"SHOP_TOKEN=tok-4f9a77c2e1d05b3{shop}")
        servers = {"t": server(env={"SHOP_TOKEN": "${SHOP_TOKEN}"})}
        project.run({"prompt": shop}, file=f"{shop}/job.yaml", servers=servers)
    (project.folder / "b/.env").unlink()
    page = web.browser.post(
        "inbox", data={"answer": "yes", "by": "Li Na", "write": offered(web.get("inbox"))}
    )
    wait_for(web.browser, str(page.url), "The run has ended: ok")
    wait_for(web.browser, str(page.url), "SHOP_TOKEN is not set")
    assert ("refund" in project.read("a/ledger.jsonl"), project.read("b/ledger.jsonl")) == (True, "")


def test_a_write_under_way_outlives_the_server_and_is_not_sent_again(project, model, web):
    model.script(call("save", then="hang"), "done")
    project.run(limits={"time": "3s"})
    link = link_path(project)
    (write,) = offered(web.stranger.get(link))
    decide(web.stranger, link, "yes", write)
    wait_until(lambda: project.called)
    web.process.kill()
    again = WebServer(project)
    assert "Nothing was changed" in decide(again.stranger, link, "yes", write).text
    assert "its outcome is unknown" in wait_for(again.stranger, link, "now waits for another decision")
    assert project.called == ["save"]


@pytest.mark.parametrize("command", [["resume"], ["resume", "--decided"], ["approve", "last", "a/2", "--no"]])
def test_a_command_acts_on_a_kept_decision(project, waiting, command):
    keep(project, "yes", "a/1")
    assert project.command(*command, "--json").statuses["a/1"] == "ok"
    assert (project.called, project.events("decided", "a/1")[0]["by"]) == (["refund"], "Li Na")


def test_due_acts_on_a_kept_decision(project, model):
    model.script(call("refund", amount=70), "done")
    project.run(schedule="0 0 29 2 *")
    project.command("due", "job.yaml")
    keep(project, "yes")
    assert (project.command("due", "job.yaml").code, project.called) == (0, ["refund"])
    assert project.command("due", "job.yaml").out == ""


def test_a_run_of_other_work_also_acts_on_a_kept_decision(project, model):
    model.script(call("refund", amount=70), "done")
    first = project.run({"prompt": "Refund in {{ vars.shop }}."}, vars={"shop": "a"}).json["run"]
    keep(project, "yes")
    assert project.command("job.yaml", "--var", "shop=b").code == 3
    assert (mcprun.get_run(first).status, project.called) == ("ok", ["refund"])


@pytest.mark.usefixtures("forked_python")
def test_a_link_and_a_decision_follow_their_case_into_the_run_that_adopts_it(project, waiting, web):
    link = link_path(project, "a/2")
    project.command("approve", waiting, "a/1", "--yes")
    assert project.command("job.yaml", "--json").json["run"] != waiting
    decide(web.stranger, link, "yes")
    wait_for(web.stranger, link, "The run has ended: ok")
    assert project.called == ["refund", "refund"]


def test_a_decision_is_asked_again_with_a_warning_once_a_later_run_has_sent_the_write(project, model):
    model.script(call("refund", amount=70), "done", call("refund", amount=70), "done")
    first = project.run({"prompt": "First."}).json["run"]
    keep(project, "yes")
    later = project.run({"prompt": "Again."}, "--fresh", servers={"t": server(writes="allow")}).json["run"]
    assert "nothing to do" in project.command("resume", first, "--decided").err
    page = WebServer(project).get("inbox")
    assert (len(offered(page)), f"Run {later} has since sent writes" in page.text) == (1, True)
    assert project.called == ["refund"]


def test_a_write_that_two_runs_wait_for_is_sent_once_when_both_are_approved_together(project, model):
    model.script(call("refund", amount=70), call("refund", amount=70), "done")
    first, second = (project.run().json["run"] for _ in range(2))
    for run in first, second:
        keep(project, "yes", run=run)
    for run in first, second:
        project.command("resume", run, "--decided")
    assert project.called == ["refund"]
    keep(project, "yes", run=second)  # now with the page's warning
    project.command("resume", second, "--decided")
    assert project.called == ["refund", "refund"]


def test_an_edited_job_is_run_although_an_earlier_run_has_been_decided(project, model):
    model.script(call("refund", amount=70), "done", on="Go.")
    model.script("Hello.", on="Greet.")
    first = project.run().json["run"]
    keep(project, "yes")
    edited = project.run({"prompt": "Greet."})
    assert (edited.json["run"] != first, edited.json["cases"][0]["answer"]) == (True, "Hello.")
    assert (mcprun.get_run(first).status, project.called) == ("ok", ["refund"])


def test_a_link_does_not_reach_another_row_that_has_taken_its_cases_id(project, waiting, web):
    link = link_path(project, "a/2")
    (write,) = offered(web.stranger.get(link))
    project.command("approve", waiting, "a/1", "--yes")
    project.run({"each": [1, 3], "prompt": "Refund order {{ row }}."})
    page = decide(web.stranger, link, "yes", write).text
    assert ("does not wait any more" in page, "order 3" in page) == (True, False)
    assert (project.called, project.sql("SELECT * FROM decisions")) == (["refund"], [])


def test_ticking_all_keeps_what_was_typed_and_decides_nothing(project, waiting, web):
    page = web.browser.post("inbox", data={"answer": "tick", "by": "王芳", "note": "已核对"})
    assert (page.status_code, page.text.count(" checked>")) == (200, 2)
    assert ('value="王芳"' in page.text, ">已核对</textarea>" in page.text) == (True, True)
    assert project.sql("SELECT * FROM decisions") == []


def test_waiting_writes_are_counted_without_reading_their_traces(project, waiting, monkeypatch):
    monkeypatch.delattr(Reader, "events")
    with open_reader(project.home) as reader:
        assert "Inbox (2)" in "".join(live_index_html(reader))


def test_the_command_cannot_overrule_a_kept_decision(project, waiting):
    keep(project, "no", "a/1")
    late = project.command("approve", "--yes")
    assert (late.code, "Li Na has already answered --no" in late.err, project.called) == (2, True, [])


async def test_the_command_and_the_api_record_who_decided_and_the_note(project, model):
    model.script(call("refund", amount=70), "done")
    await mcprun.run(mcprun.load_job(project.job({"each": [1, 2], "prompt": "Refund {{ row }}."})))
    await mcprun.approve("last", "yes", "a/1", by="Li Na", note="checked")
    ran = project.finish(project.start("approve", "--no", "--by", "王芳", "--note", "太多", "--json"))
    decided = [project.events("decided", case)[0] for case in ("a/1", "a/2")]
    assert [(one["by"], one["note"]) for one in decided] == [("Li Na", "checked"), ("王芳", "太多")]
    assert "太多" in json.loads(ran.out)["cases"][1]["reason"]
    assert "checked" in project.command("show", "last", "a/1").out
    assert project.command("approve", "--by", "Li Na").code == 2
