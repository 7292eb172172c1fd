"""What a connection knows of changes to its server's list of tools."""

import asyncio
import sys
from pathlib import Path

import pytest

from mcprun.job.load import load_job
from mcprun.tools.connection import ServerConnection
from support.project import SERVER, server


def with_connection(project, spec, steps):
    job = load_job(project.job(servers={"t": spec}))

    async def main():
        connection = ServerConnection(job.servers["t"], job.redactor, project.home)
        try:
            await connection.ready()
            await steps(connection)
        finally:
            await connection.close()

    asyncio.run(main())


async def send(connection, tool, **args):
    await connection.call(next(each for each in connection.tools if each.name == tool), args, 20)


async def added(connection):
    return [tool.name for tool in await connection.current_tools() if tool not in connection.tools]


def test_a_change_is_listed_once_for_all_callers_and_under_the_jobs_filters(project):
    async def steps(connection):
        for name in "extra", "hidden":
            await send(connection, "echo", then="add_tool", name=name)
        assert connection.list_changes == 2
        assert await asyncio.gather(added(connection), added(connection)) == [["extra"], ["extra"]]

    with_connection(project, server(exclude=["hidden"]), steps)
    assert project.read("listings.txt").split() == ["t", "t"]


def test_each_instance_has_its_own_list(project):
    async def steps(connection):
        first, second = connection.instance(), connection.instance()
        try:
            await send(first, "echo", then="add_tool", name="extra")
            await send(second, "echo")
            assert [await added(each) for each in (first, second, connection)] == [["extra"], [], []]
        finally:
            await asyncio.gather(first.close(), second.close())

    with_connection(project, server(instances="per_case"), steps)


@pytest.mark.usefixtures("forked_python")
def test_a_server_of_2026_07_28_announces_changes_through_a_subscription(project):
    async def steps(connection):
        await send(connection, "unlock")
        async with asyncio.timeout(20):
            while not connection.list_changes:
                await asyncio.sleep(0.01)
        assert await added(connection) == ["extra"]

    script = str(Path(SERVER).with_name("confirming_server.py"))
    with_connection(project, {"command": sys.executable, "args": [script]}, steps)
