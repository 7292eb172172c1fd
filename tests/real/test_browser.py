import os
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from support.hostile import MARKUP, run_with


def test_a_report_opens_offline_and_shows_markup_as_text(project):
    report = Path(run_with(project, MARKUP).json["report"])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium")
        )
        page = browser.new_page(viewport={"width": 375, "height": 800})
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(report.as_uri())

        assert page.title() == f"{MARKUP} · failed"
        assert page.locator(".answer").text_content() == MARKUP
        result = page.locator("#case-0 .tool:not(.bad) pre")
        assert not result.is_visible()
        page.locator("#case-0 summary").click()
        assert result.inner_text() == MARKUP
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert (requests, complaints) == ([report.as_uri()], [])
