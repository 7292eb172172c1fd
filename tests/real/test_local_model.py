import subprocess
import urllib.error
import urllib.request

import pytest

from mcprun.models.local import LocalModel
from support.project import is_running, wait_until

QUESTION = {"prompt": "What is the capital of France? Answer in one word.", "expect": {"contains": "Paris"}}


def children_of(pid):
    table = subprocess.check_output(["ps", "-A", "-o", "ppid=,pid="], text=True)
    return [int(child) for parent, child in map(str.split, table.splitlines()) if int(parent) == pid]


def test_after_a_killed_download_two_runs_at_once_build_the_model_once(project, monkeypatch):
    cache = project.folder / "cache"
    monkeypatch.setenv("MCP_RUN_CACHE", str(cache))
    monkeypatch.setenv("HF_HUB_CACHE", str(project.folder / "hub"))
    jobs = [project.job(QUESTION, file=f"{n}.yaml", model="local", servers={}) for n in range(2)]

    killed = project.spawn(jobs[0])
    wait_until(lambda: list(cache.glob("building/tokenizer.json")), 300)
    (builder,) = children_of(killed.pid)
    killed.kill()
    wait_until(lambda: not is_running(builder))
    assert not list(cache.glob("*.gguf"))

    runs = [project.finish(runner, 1200) for runner in [project.spawn(job) for job in jobs]]
    assert [ran.code for ran in runs] == [0, 0], [ran.err for ran in runs]
    assert sum("This happens once" in ran.err for ran in runs) == 1
    assert [path.suffix for path in cache.iterdir() if path.suffix != ".lock"] == [".gguf"]
    next(cache.glob("*.gguf")).unlink()


def test_a_download_that_fails_is_a_clear_error(project, monkeypatch):
    monkeypatch.setenv("MCP_RUN_CACHE", str(project.folder / "cache"))
    monkeypatch.setenv("HF_HUB_CACHE", str(project.folder / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    ran = project.run(model="local", servers={})
    assert (ran.code, ran.case["status"]) == (1, "error")
    assert "cannot download ibm-granite/granite-4.0-350m" in ran.case["reason"]


async def test_it_is_served_on_loopback_behind_a_key_and_stops_afterwards(gguf):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def status(url, key):
        body = b'{"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 1}'
        request = urllib.request.Request(f"{url}/chat/completions", body, {"Authorization": f"Bearer {key}"})
        try:
            return direct.open(request).status
        except urllib.error.HTTPError as refusal:
            return refusal.code

    local = LocalModel(gguf, show_progress=False)
    try:
        url = await local.base_url()
        assert url.startswith("http://127.0.0.1:")
        assert (status(url, local.key), status(url, "guess")) == (200, 401)
        pid = local._process.pid
    finally:
        await local.close()

    assert not is_running(pid)


def test_cases_that_start_together_read_their_shared_prefix_once(project):
    task = {
        "each": ["France", "Spain", "Italy", "Japan"],
        "prompt": "What is the capital of {{ row }}? One word.",
    }
    ran = project.run(task, model="local", servers={}, system="You answer questions on geography. " * 30)
    cached = sorted(case["cached_tokens"] for case in ran.json["cases"])
    assert cached[0] == 0
    assert cached[1] > 150


def test_a_users_own_gguf_file_is_served(project, gguf):
    (project.folder / "mine.gguf").symlink_to(gguf)
    assert project.run(QUESTION, model="local:mine.gguf", servers={}).code == 0
    assert project.run(QUESTION, "--model", "local:mine.gguf", servers={}).code == 0


@pytest.mark.parametrize(
    ("content", "reason"), [(b"text", "is not a GGUF file"), (b"GGUF\3\0", "cannot load")]
)
def test_a_broken_model_file_is_a_clear_error(project, content, reason):
    project.write("bad.gguf", content)
    case = project.run(model="local:bad.gguf", servers={}).case
    assert case["status"] == "error"
    assert reason in case["reason"]
