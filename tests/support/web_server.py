"""Starts `mcp-run serve` on loopback, and asks it for pages as a browser would."""

import httpx2
from yarl import URL

from support.project import wait_until


class WebServer:
    """A running `serve`. `browser` has a session, and `stranger` has none."""

    def __init__(self, project, *options, port=0):
        self.process = project.start("serve", "--port", port, *options)
        wait_until(lambda: "\n" in self.process.printed or self.process.poll() is not None)
        assert self.process.poll() is None, self.process.finish().err
        self.login_url = self.process.printed.splitlines()[0]
        self.url, self.token = self.login_url.split("?token=")
        self.port = URL(self.url).port
        self.browser, self.stranger = self._client(), self._client()
        self.browser.get(self.login_url, follow_redirects=False)

    def _client(self):
        headers = {"Origin": self.url.rstrip("/"), "Connection": "close"}
        return httpx2.Client(
            base_url=self.url,
            headers=headers,
            follow_redirects=True,
            trust_env=False,
            verify=False,
            timeout=60,
        )

    def get(self, path, **query):
        return self.browser.get(path, params=query or None)
