"""An SMTP server and a webhook on loopback, which record the notifications that they receive."""

import asyncio
import base64
import email
import email.policy
import json
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.smtp import SMTP, AuthResult

PASSWORD = "mail-p@ss-7731"
TOKEN = "hook5f0c2a9d41b7e6388c"


@dataclass
class Notification:
    """One received notification, from either server."""

    subject: str
    text: str
    files: dict[str, bytes]

    @property
    def everything(self):
        return "\n".join([self.subject, self.text, *self.files]).encode() + b"".join(self.files.values())


class Mailbox:
    """Records the mail that the SMTP server accepts.

    It requires a password, and rejects any recipient whose name starts with "nobody".
    """

    def __init__(self):
        self.port, self.mails, self.recipients, self.largest = 0, [], [], 1 << 30

    def url(self, password=PASSWORD, to="ops@example.com"):
        login = f"reports:{password.replace('@', '%40')}"
        return f"mailto://{login}@127.0.0.1:{self.port}?from=jobs@example.com&to={to}"

    @property
    def received(self):
        return [
            Notification(
                str(mail["Subject"]),
                mail.get_body(["plain"]).get_content(),
                {part.get_filename(): part.get_payload(decode=True) for part in mail.iter_attachments()},
            )
            for mail in self.mails
        ]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody"):
            return "550 no such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if len(envelope.content) > self.largest:
            return "552 too large"
        self.recipients += envelope.rcpt_tos
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def session(self):
        def check(server, session, envelope, mechanism, login):
            return AuthResult(success=login.password == PASSWORD.encode(), handled=False)

        return SMTP(self, hostname="localhost", authenticator=check, auth_require_tls=False)


@contextmanager
def open_mailbox():
    mailbox, loop = Mailbox(), asyncio.new_event_loop()
    server = loop.run_until_complete(loop.create_server(mailbox.session, "127.0.0.1", 0))
    mailbox.port = server.sockets[0].getsockname()[1]
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    yield mailbox
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    server.close()
    if sessions := asyncio.all_tasks(loop):
        for session in sessions:
            session.cancel()
        loop.run_until_complete(asyncio.wait(sessions))
    loop.close()


class Webhook(ThreadingHTTPServer):
    """Records the notifications posted to it.

    It answers with `status` and `reply`. With `drips` set, it never finishes its answer.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"json://{self.host}/{TOKEN}"
        self.status, self.reply, self.drips, self.largest = 200, "{}", False, 1 << 30
        self.asked, self.posts = 0, []  # the posts are those that it accepted
        self.pings = []  # the path and query of each request without a body
        self.closing = threading.Event()

    @property
    def received(self):
        return [
            Notification(
                post["title"],
                post["message"],
                {file["filename"]: base64.b64decode(file["base64"]) for file in post["attachments"]},
            )
            for post in self.posts
        ]


class _Handler(BaseHTTPRequestHandler):
    """Handles one request to a `Webhook`."""

    def do_POST(self):
        hook, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        status = 413 if len(body) > hook.largest else hook.status
        hook.asked += 1
        if not body:
            hook.pings.append(self.path)
        elif status == 200:
            hook.posts.append(json.loads(body))
        self.send_response(status)
        self.send_header("Location", "/sign-in")
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(hook.reply.encode())
            while hook.drips and not hook.closing.wait(0.1):
                self.wfile.write(b" ")

    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def log_message(self, *args):
        pass


@contextmanager
def open_webhook():
    with Webhook() as hook:
        threading.Thread(target=hook.serve_forever, args=[0.01], daemon=True).start()
        yield hook
        hook.closing.set()
        hook.shutdown()


@contextmanager
def closed_port():
    """Yields a port that refuses connections. It stays bound, so that nothing else can listen there."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
