from support.web_server import WebServer


def test_a_session_needs_the_token(project):
    server = WebServer(project)
    assert server.stranger.get("/nothing").status_code == 403
    assert server.get("/nothing").status_code == 404
