"""The receivers of notices, all on loopback."""

import socket

import pytest
from apprise.plugins.dingtalk import NotifyDingTalk
from apprise.plugins.feishu import NotifyFeishu
from apprise.plugins.slack import NotifySlack
from apprise.plugins.wecombot import NotifyWeComBot

from support.notification_servers import TOKEN, open_webhook


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """The chat services' hosts are built into apprise, and must stay unreached if it renames them."""
    resolve = socket.getaddrinfo

    def guarded(host, *args, **options):
        assert host in ("127.0.0.1", b"127.0.0.1"), host
        return resolve(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def hook():
    with open_webhook() as hook:
        yield hook


@pytest.fixture
def chats(hook, monkeypatch):
    monkeypatch.setattr(NotifyDingTalk, "notify_url", f"http://{hook.host}/{{token}}")
    monkeypatch.setattr(NotifyFeishu, "notify_url", f"http://{hook.host}/{{token}}")
    monkeypatch.setattr(NotifySlack, "webhook_url", f"http://{hook.host}")
    monkeypatch.setattr(NotifyWeComBot, "notify_url", f"http://{hook.host}/{{key}}")
    return {
        "wecom": (f"wecombot://{TOKEN}", '{"errcode": 0}'),
        "dingtalk": (f"dingtalk://{TOKEN}", '{"errcode": 0}'),
        "feishu": (f"feishu://{TOKEN}", '{"code": 0}'),
        "slack": (f"slack://T1/B2/{TOKEN}", "ok"),
        "mattermost": (f"mmost://{hook.host}/{TOKEN}", "ok"),
        "renamed webhook": (f"{hook.url}?:message=text", "ok"),
    }
