"""The index and a run's pages of `serve`, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from support.endpoint import call
from support.project import wait_until
from support.web_server import WebServer


@pytest.fixture
def page(browser):
    """A page whose timers the test winds on. It must end with no console error."""
    page, complaints = browser.new_page(viewport={"width": 375, "height": 800}), []
    page.clock.install()
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    yield page
    assert complaints == []


def test_links_to_another_page_show_the_figure_or_the_searched_word(project, model, page):
    model.script(call("echo", value=json.dumps({"北京": 35000})), "It sold 35,000.", on="north")
    model.script("In all, 35,000.", on="Sum")
    total = {"id": "total", "needs": "region", "prompt": "Sum {{ tasks.region.answer }}"}
    project.run(tasks=[{"id": "region", "prompt": "On north."}, total], name="Sales")
    page.goto(WebServer(project).login_url)
    page.get_by_role("link", name="Sales").click()
    page.locator("article", has_text="In all").get_by_role("link", name="35,000").click()
    expect(page.locator(".tool mark.source")).to_have_text("35000")
    page.go_back()
    page.keyboard.press("/")
    page.keyboard.insert_text("北京")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="In the trace").click()
    expect(page.locator("mark.source")).to_have_text("北京")


def test_a_page_follows_a_running_job_and_leaves_alone_what_somebody_is_using(project, model, page, browser):
    model.script("Done.", on="quick")
    model.script(call("hang"), on="slow")
    process = project.start(project.job({"each": ["quick", "slow"], "prompt": "{{ row }}"}))
    server = WebServer(project)
    wait_until(lambda: "1 of 2 cases ended" in server.get("/").text)
    ((run,),) = project.sql("SELECT id FROM runs")
    index = browser.new_page()
    index.goto(server.login_url)
    page.goto(f"{server.url}runs/{run}?token={server.token}")
    page.get_by_role("searchbox").fill("half a wo")
    process.kill()
    process.wait()
    page.clock.run_for(3000)
    expect(page.locator(".headline")).to_have_text("The run was stopped before it finished.")
    expect(page.locator("#news")).to_have_text("There are newer results. Reload")
    expect(page.get_by_role("searchbox")).to_be_focused()
    expect(page.get_by_role("searchbox")).to_have_value("half a wo")
    expect(index.locator("table .badge")).to_have_text("interrupted", timeout=30_000)
    expect(index.locator("#news")).to_be_empty()
