"""Reads and posts the inbox's form, and makes the links that a notice would hold."""

import re
from html import unescape

from mcprun.store.approval_links import approval_link
from mcprun.store.pending_writes import pending_writes
from mcprun.store.reader import open_reader
from support.project import wait_until


def link_path(project, *cases, run="last"):
    """The end of a link for these cases' writes, or for all. The server needs a public URL."""
    with open_reader(project.home) as reader:
        id = reader.run(run).id
        link = approval_link(project.home, [write.ref(id) for write in pending_writes(reader, id, cases)])
    return link[link.index("approve/") :]


def offered(page):
    """The writes that the page has buttons for, as its form names them."""
    return list(dict.fromkeys(map(unescape, re.findall(r'name="answer" value="\w+ ([^"]+)"', page.text))))


def decide(client, path, answer, write=None, headers=None, **fields):
    """Press one write's button, by default the first's."""
    write = write or offered(client.get(path))[0]
    return client.post(path, data={"answer": f"{answer} {write}", "by": "Li Na", **fields}, headers=headers)


def wait_for(client, path, text):
    wait_until(lambda: text in client.get(path).text)
    return client.get(path).text
