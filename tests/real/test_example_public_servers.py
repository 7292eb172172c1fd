"""The example jobs that use public servers, each at the version that its file names."""

import os
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from support.endpoint import prompt_of
from support.examples import copy_example, run_unattended
from support.opensearch import opensearch, request
from support.programs import from_npm, from_pypi
from support.project import ROOT


@pytest.fixture
def example(project, monkeypatch):
    """Copies a job, and installs its servers where it will find them."""

    def prepare(name, scripted=()):
        text = (ROOT / "jobs" / name).read_text("utf-8")
        for requirement in re.findall(r"pipx install (\S+)", text):
            monkeypatch.setenv("PATH", str(from_pypi(requirement)), prepend=os.pathsep)
        if package := re.search(r'\[-y, "(\S+)"', text):
            # npx downloads nothing when that version is installed in the folder where it runs.
            (project.folder / "node_modules").symlink_to(from_npm(package[1]).parent)
        return copy_example(project, name, scripted)

    return prepare


@pytest.fixture(scope="module")
def cluster():
    with opensearch() as url:
        loaded = request(f"{url}/_bulk?refresh", (ROOT / "jobs/sample/indices.ndjson").read_bytes())
        assert not loaded["errors"]
        yield url


@pytest.fixture
def search_job(example, cluster, monkeypatch):
    monkeypatch.setenv("SEARCH_URL", cluster)
    monkeypatch.setenv("SEARCH_ENGINE", "opensearch")
    return example("elasticsearch.yaml")


@pytest.fixture
def site(project):
    """Serves the sample site on loopback, and keeps the paths that were asked for."""

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            server.paths.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=project.folder / "sample/site")) as server:
        server.paths = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def numbers_in(ran):
    return {name: re.findall(r"\d+", case["answer"]) for name, case in ran.cases.items()}


def test_three_indices_of_three_documents_total_nine(project, search_job):
    ran = run_unattended(project, search_job)
    assert ran.code == 0, ran.err
    counts = re.findall(r"\| (\w+) \| (\d+) \|", project.read("out/documents_by_index.md"))
    assert dict(counts) == {"student": "3", "teacher": "3", "movies": "3", "total": "9"}


def test_a_missing_index_is_not_counted_as_empty(project, search_job):
    project.write(search_job.name, project.read(search_job.name).replace("movies]", "films]"))
    ran = run_unattended(project, search_job)
    counted = {"count/student": "ok", "count/teacher": "ok"}
    assert (ran.code, ran.statuses) == (1, counted | {"count/films": "failed"})
    assert "no such index" in ran.report
    assert not (project.folder / "out/documents_by_index.md").exists()


def reviewer(request):
    """Judges each file in the prompt by its text."""
    _, *parts = re.split(r"(?m)^(/.+\.py):$", prompt_of(request))
    files = zip(parts[::2], parts[1::2], strict=True)
    return "\n".join(f"{path}: {verdict_on(code)}" for path, code in files)


def verdict_on(code):
    if "import redis" not in code:
        return "no Redis"
    return "closes its connection" if ".close()" in code else "leaves its connection open"


def test_the_code_search_finds_which_file_leaves_its_redis_connection_open(project, model, example):
    model.script(reviewer)
    ran = run_unattended(project, example("code_search.yaml", scripted=["review"]))
    assert ran.code == 0, ran.err
    code = (project.folder / "sample/code").resolve()
    assert sorted(ran.cases["review"]["answer"].splitlines()) == [
        f"{code}/cache.py: closes its connection",
        f"{code}/prices.py: no Redis",
        f"{code}/workers/visits.py: leaves its connection open",
    ]


def test_an_order_is_priced_from_a_file_a_search_and_a_page(project, example, site, monkeypatch, gguf):
    page = f"http://127.0.0.1:{site.server_port}/delivery.txt"
    monkeypatch.setenv("DELIVERY_PAGE", page)
    ran = run_unattended(project, example("several_servers.yaml"))
    assert ran.code == 0, ran.err
    assert "Camping Tent" in ran.cases["order"]["answer"]
    numbers = numbers_in(ran)
    assert (numbers["price"], numbers["delivery"], numbers["total"][-1]) == (["149"], ["12"], "161")
    assert site.paths == ["/robots.txt", "/delivery.txt"]
