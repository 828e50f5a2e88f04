# ruff: noqa: F811
"""The stated limits, and many clients."""

import gc
import os
import resource
import select
import sys
import tracemalloc

import pytest

from tests.support import wire
from tests.support.serving import resources, served, serving  # noqa: F401
from wsbe import InputError
from wsbe.client import Disconnected

CROWD = """
import os, sys
from tests.support.wire import *
for n in range(100):
    if not os.fork():
        wire = Wire(sys.argv[1])
        wire.say(HELLO, 1)
        wire.open_window(n % 10 * 40, n // 10 * 40, 40, n + 1)
        try:
            while (heard := wire.hear())[0] != MOUSE or heard[1][4] != 3:
                pass
            wire.say(ATTACH, 1, 40, 40, give=memory(40, 40, n + 1000))
            wire.say(PRESENT, 1, 0, 0, 40, 40, 0)
            while wire.recv(4096):
                pass
        finally:
            os._exit(0)
"""


def test_a_hundred_processes_work_at_once(served, capsys):
    def corners():
        return served.colors(0, 0, 400, 400)[::40, ::40].ravel().tolist()

    served.start(sys.executable, "-S", "-c", CROWD)
    served.pump_until(lambda: corners() == list(range(1, 101)))
    for n in range(100):
        served.sim.mouse.click(n % 10 * 40 + 9, n // 10 * 40 + 9)
    served.pump_until(lambda: corners() == list(range(1000, 1100)))
    assert (served.server.clients, capsys.readouterr().err) == (100, "")


@pytest.mark.full
def test_two_thousand_clients_come_and_go_and_leave_nothing(served, capfd):
    def visit(times):
        for n in range(times):
            with wire.Wire(served.path) as visitor:
                visitor.say(wire.HELLO, 1)
                visitor.say(wire.CREATE, 1, 0, 0, 64, 64, n % 9 == 0, b"", give=wire.memory(64, 64))
                visitor.say(wire.PRESENT, 1, 0, 0, 64, 64, 1)
                served.sim.pump()
                assert len(served.sim.desktop.windows) == 1
                if n % 2:
                    visitor.say(wire.GOODBYE, b"")
            served.sim.pump()
        held = resources()
        gc.collect()
        return held, tracemalloc.get_traced_memory()[0]

    served.sim.mouse.move_to(40, 40)
    tracemalloc.start()
    try:
        (held, size), (held_later, size_later) = visit(50), visit(2000)
    finally:
        tracemalloc.stop()
    assert held_later == held
    assert size_later - size < 20_000
    assert capfd.readouterr().err.count("dropped") == 1025


def test_one_pump_does_all_that_a_client_sends_to_start(served, capsys):
    with wire.Wire(served.path) as client:
        client.say(wire.HELLO, 1)
        client.open_window(0, 0, 1200, None, give=wire.sealed(wire.memory(1200, 1200, 7)))
        served.sim.pump()
        assert (served.color_at(9, 9), served.has_work(), capsys.readouterr().err) == (7, False, "")


def test_a_pump_is_bounded_and_leaves_no_client_out(served):
    clients = [served.wire() for _ in range(40)]
    for client in clients:
        client.sendall(wire.message(wire.DESTROY, 1) * 1000)

    def answered():
        served.sim.pump()
        return len(select.select(clients, [], [], 0)[0])

    assert answered() < 40
    assert answered() == 40


def test_first_presents_of_large_windows_are_spread_over_pumps(served):
    clients = [served.wire() for _ in range(3)]
    for client in clients:
        client.say(wire.CREATE, 1, 0, 0, 2048, 2048, 0, b"", give=wire.memory(2048, 2048))
        served.sim.pump()
        assert client.answer() == ""
    for client in clients:
        client.say(wire.PRESENT, 1, 0, 0, 2048, 2048, 0)
    served.sim.pump()
    assert served.has_work()
    served.sim.pump()
    assert [client.answer() for client in clients] == [""] * 3


def test_a_window_may_fill_a_large_screen():
    with serving(mode="2560x2000x32") as served:
        assert served.connect().create_window(0, 0, 2560, 2000, decorated=False).width == 2560


def test_a_client_is_never_resized_past_the_limit(served):
    client = served.connect()
    window = client.create_window(0, 0, 9, 9, decorated=False)
    served.sim.desktop.windows[0].resize(4096, 1100)
    list(client.events())
    assert window.pixels.shape == (1024, 4096)


def test_a_client_has_so_many_windows(served):
    client = served.connect()
    windows = [client.create_window(0, 0, 1, 1, decorated=False) for _ in range(256)]
    with pytest.raises(InputError, match="a client may have at most 256 windows"):
        client.create_window(0, 0, 1, 1)
    served.connect().create_window(0, 0, 1, 1)
    windows[0].close()
    client.create_window(0, 0, 1, 1)


def test_a_client_has_so_much_memory_and_a_smaller_buffer_hides_none(served):
    client = served.wire()

    def ask(*request, side):
        client.say(*request, give=wire.memory(side, side))
        served.server.pump()
        return client.answer()

    for number in range(10):
        assert ask(wire.CREATE, number, 0, 0, 2048, 2048, 0, b"", side=2048) == ""
        assert ask(wire.ATTACH, number, 1, 1, side=1) == ""
    refusal = "a client may have at most 256 MiB of memory"
    assert ask(wire.CREATE, 10, 0, 0, 2048, 2048, 0, b"", side=2048) == refusal
    assert ask(wire.CREATE, 10, 0, 0, 1, 1, 0, b"", side=1) == ""
    assert ask(wire.ATTACH, 10, 2048, 2048, side=2048) == refusal
    assert "from 1 to 4096" in ask(wire.ATTACH, 10, 4097, 4097, side=4097)


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [("windows_in_all", 1, "1 windows"), ("mib_in_all", 1, "1 MiB")],
)
def test_all_clients_together_have_limits(served, limit, value, words):
    setattr(served.server.ledger, limit, value)
    first, second = served.connect(), served.connect()
    first.create_window(0, 0, 400, 400)
    with pytest.raises(InputError, match=f"all clients may have at most {words}"):
        second.create_window(0, 0, 400, 400)
    first.close()
    served.sim.pump()
    second.create_window(0, 0, 400, 400)


def test_one_client_too_many_is_told_so(served):
    for _ in range(512):
        served.wire()
    with pytest.raises(Disconnected, match="at most 512 clients"):
        served.connect()


def test_a_server_out_of_descriptors_turns_clients_away_and_rests(served, capsys):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with wire.Wire(served.path) as client:
        lowest_free = os.dup(0)
        os.close(lowest_free)
        resource.setrlimit(resource.RLIMIT_NOFILE, (lowest_free, hard))
        try:
            served.sim.pump()
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
        assert (served.has_work(), client.recv(1)) == (False, b"")
    assert "turned away: Too many open files" in capsys.readouterr().err
    served.connect().create_window(0, 0, 1, 1)
