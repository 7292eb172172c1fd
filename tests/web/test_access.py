import http.client
import json
import re
import signal
import time

import time_machine

from support.inbox import decide, link_path, offered
from support.web_server import WebServer


def assert_unchanged(project):
    assert project.sql("SELECT * FROM decisions") == []
    assert project.sql("SELECT * FROM events WHERE type = 'decided'") == []
    assert project.called == []


def test_without_the_token_nothing_is_shown_or_changed(project, waiting, web):
    write = offered(web.get("inbox"))[0]
    (name,) = web.browser.cookies
    expiry, signature = web.browser.cookies[name].split(".")
    for cookie in "", web.token, f"{int(expiry) + 1}.{signature}", f"{expiry}.":
        headers = {"Cookie": f"{name}={cookie}"}
        for path in (
            "",
            "inbox",
            f"runs/{waiting}",
            "inbox?token=",
            f"inbox?token={web.token[:-1]}",
            "?token=钥",
        ):
            page = web.stranger.get(path, headers=headers)
            assert (page.status_code, "refund" in page.text) == (403, False)
        assert decide(web.stranger, "inbox", "yes", write, headers).status_code == 403
    assert_unchanged(project)


def test_the_token_becomes_a_cookie_and_leaves_the_address(web):
    direct = web.stranger.get(f"inbox?page=2&token={web.token}", follow_redirects=False)
    assert direct.headers["Location"] == "./inbox?page=2"
    assert web.token not in direct.headers["Set-Cookie"]
    assert direct.headers["Set-Cookie"].split("; ")[1:] == ["HttpOnly", "Path=/", "SameSite=Lax"]
    proxied = web.stranger.get(web.login_url, headers={"Host": "jobs.example"}, follow_redirects=False)
    assert proxied.headers["Set-Cookie"].split("; ")[1:] == [
        "HttpOnly",
        "Path=/ops/",
        "SameSite=Lax",
        "Secure",
    ]


def test_another_origin_or_host_gets_nothing(project, waiting, web):
    link, write = link_path(project), offered(web.get("inbox"))[0]
    for path in "inbox", link:
        for origin in "https://other.example", "null", "", f"http://127.0.0.1:{web.port + 1}":
            assert decide(web.browser, path, "yes", write, {"Origin": origin}).status_code == 403
        plain = {"Host": "jobs.example", "Origin": "http://jobs.example"}
        assert decide(web.browser, path, "yes", write, plain).status_code == 403
        for host in "other.example", "jobs.example:81", "127.0.0.1.other.example", "[":
            assert web.browser.get(path, headers={"Host": host}).status_code in (400, 421)
    assert_unchanged(project)


def test_an_expired_or_altered_link_gets_nothing(project, waiting, web):
    link = link_path(project, "a/1")
    write = offered(web.stranger.get(link))[0]
    other = link_path(project, "a/2").split("-")
    with time_machine.travel(time.time() - 7 * 86_400 - 1):
        expired = link_path(project, "a/1")
    start, digest, signature = link.split("-")
    altered = [
        f"approve/f{start[9:]}-{digest}-{signature}",
        f"{start}-{other[1]}-{signature}",
        f"{start}-{digest}-{other[2]}",
        f"{start}-{digest}-",
        link[:-1],
        "approve/链接",
    ]
    for path in expired, *altered:
        page = web.stranger.get(path)
        assert (page.status_code, "refund" in page.text) == (404, False)
        assert decide(web.stranger, path, "yes", write).status_code == 404
    assert "<p>This link has expired. Ask whoever runs the job" in web.stranger.get(expired).text
    assert_unchanged(project)


def test_a_link_opens_its_own_writes_and_nothing_else(project, waiting, web):
    link = link_path(project, "a/1")
    page = web.stranger.get(link)
    assert ("Refund order 1." in page.text, "Refund order 2." in page.text) == (True, False)
    assert re.findall(r'<a href="([^?])', page.text) == []
    assert not web.stranger.cookies
    assert ("writes: [refund]" in page.text, "writes: [refund]" in web.get("inbox").text) == (False, True)
    (other,) = set(offered(web.get("inbox"))) - set(offered(page))
    assert decide(web.stranger, link, "yes", other).status_code == 403
    both = {"answer": "yes", "by": "Li Na", "write": [*offered(page), other]}
    assert web.stranger.post(link, data=both).status_code == 403
    assert web.stranger.get(link.replace("approve", "inbox")).status_code == 403
    assert web.stranger.get(link, params={"answer": f"yes {offered(page)[0]}", "by": "x"}).status_code == 200
    assert_unchanged(project)


def test_only_the_inbox_gives_a_new_link_and_only_for_the_ticked_writes(project, waiting, web):
    first, _ = offered(web.get("inbox"))
    form = {"answer": "link", "write": first}
    (link,) = re.findall(
        r"https://jobs.example/ops/(approve/[\w-]+)", web.browser.post("inbox", data=form).text
    )
    assert offered(web.stranger.get(link)) == [first]
    assert "approve/" not in web.stranger.post(link, data=form).text
    assert "<p>You are not signed in" in web.stranger.post("inbox", data=form).text
    assert web.stranger.head(link, params={"answer": f"yes {first}", "by": "x"}).status_code == 200
    assert_unchanged(project)


def test_a_path_with_dots_reaches_no_file(project, waiting, web):
    cookie = "; ".join(f"{name}={value}" for name, value in web.browser.cookies.items())
    for start in "", "/runs", "/reports", "/approve", "/inbox", f"/{link_path(project)}":
        for end in "/../serve.json", "/..%2fserve.json", "/%2e%2e/runs.db", "/../../inbox":
            connection = http.client.HTTPConnection("127.0.0.1", web.port)
            connection.request("GET", start + end, headers={"Cookie": cookie})
            with connection.getresponse() as response:
                assert response.status == 404, start + end
            connection.close()


def test_no_page_may_be_framed_cached_or_named_in_a_referer(project, waiting, web):
    for page in web.get("inbox"), web.stranger.get(link_path(project)), web.stranger.get("inbox"):
        assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
        assert (page.headers["Referrer-Policy"], page.headers["Cache-Control"]) == (
            "strict-origin",
            "no-store",
        )


def test_a_new_token_ends_sessions_and_links_even_in_a_running_server(project, waiting, web):
    link = link_path(project)
    assert WebServer(project).token == web.token
    new = WebServer(project, "--new-token")
    assert (web.get("inbox").status_code, web.stranger.get(web.login_url).status_code) == (403, 403)
    assert (new.get("inbox").status_code, new.stranger.get(link).status_code) == (200, 404)
    assert new.stranger.get(link_path(project)).status_code == 200


def test_the_secrets_are_private_and_only_the_first_lines_hold_the_token(project, waiting, web):
    web.stranger.get(link_path(project))
    for path in project.home / "serve.json", *(project.home / "links").iterdir():
        assert path.stat().st_mode & 0o777 == 0o600
    assert json.loads((project.home / "serve.json").read_text())["public_url"] == "https://jobs.example/ops/"
    stopped = web.process.finish(signal.SIGTERM)
    assert stopped.out.splitlines() == [web.login_url, f"https://jobs.example/ops/?token={web.token}"]
    assert (stopped.code, stopped.err) == (0, "")


def test_a_port_in_use_and_a_wrong_public_url_are_explained(project, web):
    taken = project.finish(project.start("serve", "--port", web.port))
    assert (taken.code, "choose another --host or --port" in taken.err) == (2, True)
    for url in "jobs.example", "ftp://jobs.example", "https://jobs.example/?a=1", "https://u:p@jobs.example":
        assert "write it as https://HOST/" in project.command("serve", "--public-url", url).err
