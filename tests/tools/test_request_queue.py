"""How a request's own time is told from its wait, on a clock that the test moves."""

import asyncio

import pytest

from mcprun.tools.request_queue import RequestQueue


async def play(monkeypatch, *requests):
    """Each request is the seconds at which it is sent and answered. Returns the timeouts and own times."""
    queue, now, timeouts, own = RequestQueue(), 0, {}, {}

    async def send(number, sent, answered):
        await asyncio.sleep(sent)
        try:
            async with queue.timed("t", 60, lambda _, seconds: own.update({number: seconds})):
                await asyncio.sleep(answered - sent)
        except TimeoutError:
            timeouts[number] = now

    with monkeypatch.context() as patch:
        patch.setattr(asyncio.get_running_loop(), "time", lambda: now)
        tasks = [asyncio.create_task(send(number, *times)) for number, times in enumerate(requests)]
        while not all(task.done() for task in tasks):
            for _ in range(10 + 3 * len(tasks)):
                await asyncio.sleep(0)
            now += 1
    return timeouts, own


NEVER = 10_000


@pytest.mark.parametrize("order", [range(1, 33), range(32, 0, -1)], ids=["in order", "reversed"])
async def test_each_request_to_a_serial_server_is_charged_for_its_turn_alone(monkeypatch, order):
    timeouts, own = await play(monkeypatch, *((0, 10 * turn) for turn in order))
    assert (timeouts, set(own.values())) == ({}, {10})


async def test_a_server_that_replies_only_after_all_that_were_waiting_times_none_out(monkeypatch):
    timeouts, own = await play(monkeypatch, (0, 10), *[(1, 320)] * 31)
    assert (timeouts, set(own.values())) == ({}, {10})


async def test_overlapping_requests_to_a_parallel_server_are_charged_in_full(monkeypatch):
    _, own = await play(monkeypatch, *((sent, sent + 10) for sent in range(8)))
    assert set(own.values()) == {10}


async def test_replies_to_later_requests_give_one_that_hangs_no_more_time(monkeypatch):
    timeouts, _ = await play(monkeypatch, (0, NEVER), *((sent, sent + 5) for sent in range(1, 100, 5)))
    assert timeouts == {0: 60}


async def test_a_request_that_takes_too_long_does_not_take_those_behind_it_along(monkeypatch):
    timeouts, _ = await play(monkeypatch, (0, 70), (0, 80), (0, 90))
    assert timeouts == {0: 60}


async def test_a_server_that_answers_nothing_times_out_every_request_within_twice_the_limit(monkeypatch):
    timeouts, _ = await play(monkeypatch, *[(0, NEVER)] * 4)
    assert timeouts == {0: 60, 1: 120, 2: 120, 3: 120}
