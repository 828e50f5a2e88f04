# ruff: noqa: F811
"""Real processes that misbehave, beside a client that must not notice."""

import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import wire
from tests.support.serving import resources, served, serving  # noqa: F401
from wsbe.client import Mouse

RED, GREEN = 0xFF0000, 0x00FF00
JIGGLE = b"\x08\x01\x00\x18\xff\x00"


class Trial:
    """A process whose window is at the top left, and a bystander."""

    def __init__(self, served, capsys):
        self.served, self._capsys, self._log = served, capsys, ""
        self.client = served.connect()
        self.window = self.client.create_window(200, 0, 50, 50, "bystander", decorated=False)
        self._before = resources()
        self.process = served.start(sys.executable, "-S", wire.__file__)
        served.pump_until(lambda: served.color_at(9, 9) == RED)
        assert self.process.stdout.readline() == "ready\n"

    def do(self, line):
        print(line, file=self.process.stdin)

    def log(self):
        self._log += self._capsys.readouterr().err
        return self._log

    def assert_bystander_works(self):
        self.served.sim.mouse.click(210, 20)
        last = [event for event in self.client.events() if isinstance(event, Mouse)][-1]
        assert (last.x, last.y) == (10, 20)
        self.window.pixels[:] = GREEN
        self.window.present()
        assert self.served.color_at(205, 5) == GREEN

    def assert_dropped(self, words):
        self.served.pump_until(lambda: "dropped" in self.log())
        assert f"client {self.process.pid} was dropped" in self.log()
        assert words in self.log()
        assert [window.title for window in self.served.sim.desktop.windows] == ["bystander"]
        assert self.served.color_at(9, 9) != RED
        pipes = 2
        assert resources() == (self._before[0] + pipes, self._before[1])
        self.assert_bystander_works()
        assert not self.served.has_work()


@pytest.fixture
def trial(served, capsys):
    return Trial(served, capsys)


@pytest.mark.parametrize(
    ("deed", "words"),
    [
        ("os.kill(os.getpid(), 9)", "killed"),
        ("wire.sendall(b'GET / HTTP/1.1')", "the limit is 512"),
        ("wire.sendall(bytes(64))", "unknown type 0"),
        ("wire.say(CREATE, 2, 0, 0, 9, 9, 0, b'x' * 600)", "629 bytes"),
        ("wire.say(KEY, 1, 1, 0, 0, b'a', b'a')", "Key out of turn"),
        ("wire.send(message(MOVE, 1, 0, 0)[:9]); wire.close()", "middle of a message"),
        ("wire.say(ATTACH, 1, 9, 9)", "without its shared memory"),
        ("wire.say(ATTACH, 1, 99, 99, give=shrunk(memory(99, 99)))", "has 100 bytes"),
        ("wire.say(ATTACH, 1, 9, 9, give=memory(9, 9, flags=0))", "could shrink"),
        ("wire.say(ATTACH, 1, 9, 9, give=os.pipe()[0])", "could shrink"),
        ("socket.send_fds(wire, [b'x'], [first] * 50)", "file descriptors"),
        ("for _ in range(9): wire.say(MOVE, 1, 0, 0, give=os.dup(first))", "file descriptors"),
        ("wire.shutdown(socket.SHUT_RD); wire.say(MOVE, 1, 0, 0)", "left"),
    ],
)
def test_it_is_dropped_with_a_reason(trial, deed, words):
    trial.do(deed)
    trial.assert_dropped(words)


def test_one_killed_in_the_middle_of_a_drag_frees_the_pointer(trial):
    trial.served.sim.mouse.move_to(50, 50)
    trial.served.sim.mouse.press()
    trial.process.kill()
    trial.served.pump_until(lambda: trial.served.server.clients == 1)
    trial.served.sim.mouse.release()
    trial.assert_dropped("killed")


def test_memory_in_use_cannot_be_shrunk(trial):
    trial.do("shrunk(first)")
    assert trial.process.wait() == 1
    trial.served.sim.desktop.repaint()
    assert trial.served.color_at(99, 99) == RED
    trial.assert_dropped("left without closing")


def test_half_a_message_is_waited_for_but_not_for_ever(trial):
    sim, move = trial.served.sim, "message(MOVE, 1, 1, 1)"
    for part, seconds, x in (("[:9]", 4, 0), ("[9:]", 60, 1), ("[:9]", 4, 1)):
        trial.do(f"wire.send({move}{part}); print(flush=True)")
        trial.process.stdout.readline()
        sim.pump()
        sim.wait(seconds)
        assert (sim.desktop.window_at(50, 50).x, trial.log()) == (x, "")
    trial.assert_bystander_works()
    sim.wait(1)
    trial.assert_dropped("half a message for 5 seconds")


def test_one_that_stops_reading_is_slowed_and_then_dropped(trial):
    sim = trial.served.sim
    sim.mouse.move_to(50, 50)
    sim.feed(JIGGLE * 2000)
    assert "is slowed: it is not reading" in trial.log()
    assert not trial.served.has_work()
    sim.feed(JIGGLE * 12_000)
    trial.assert_dropped("1 MiB of messages unread")


def test_a_flood_gets_a_bounded_share_of_each_pump(trial):
    served, shown = trial.served, trial.served.sim.desktop.windows[-1]
    trial.do("wire.sendall(b''.join(message(MOVE, 1, -x, 0) for x in range(5000)))")
    places = [0]
    while places[-1] < 4999:
        assert served.has_work(timeout=30)
        served.sim.pump()
        places.append(-shown.x)
        assert places[-1] - places[-2] <= 160
    assert trial.log().count("floods") == 1
    trial.assert_bystander_works()


def test_an_endless_flood_that_reads_nothing_is_dropped(trial):
    trial.do("while True: wire.sendall(message(PRESENT, 99, 0, 0, 100, 100, 0) * 1000)")
    trial.served.pump_until(lambda: "floods" in trial.log())
    trial.assert_bystander_works()
    trial.assert_dropped("unread")


def test_window_numbers_reach_no_other_client(trial):
    intruder = trial.served.wire()
    intruder.say(wire.PRESENT, 1, 0, 0, 9, 9, 0)
    intruder.say(wire.MOVE, 1, 300, 300)
    intruder.say(wire.ATTACH, 1, 9, 9, give=wire.memory(9, 9))
    intruder.say(wire.DESTROY, 1)
    trial.served.sim.pump()
    assert {intruder.answer() for _ in range(4)} == {"this client has no window 1"}
    trial.assert_bystander_works()
    assert trial.served.color_at(9, 9) == RED
    intruder.setblocking(False)
    with pytest.raises(BlockingIOError):
        intruder.recv(1)


@pytest.mark.parametrize(
    ("first", "words"),
    [((wire.HELLO, 2), "version 2, and the server 1"), ((wire.DESTROY, 1), "not Hello")],
)
def test_a_client_of_another_protocol_is_told_so(served, first, words):
    with wire.Wire(served.path) as stranger:
        stranger.say(*first)
        served.sim.pump()
        assert words in stranger.answer()


NUMBER = st.sampled_from([0, 1, 2, 30, -1, 4097, 10**6, 2**31 - 1, -(2**31)])
WINDOW, SIDE = st.integers(1, 2), st.sampled_from([1, 2, 30, 200])
TITLE = st.binary(max_size=9).filter(lambda title: 0 not in title)
REQUESTS = st.one_of(
    st.tuples(st.just(wire.CREATE), WINDOW, NUMBER, NUMBER, SIDE, SIDE, NUMBER, TITLE),
    st.tuples(st.just(wire.ATTACH), WINDOW, SIDE, SIDE),
    st.tuples(st.just(wire.PRESENT), WINDOW, *[NUMBER] * 5),
    st.tuples(st.just(wire.MOVE), WINDOW, NUMBER, NUMBER),
    st.tuples(st.just(wire.DESTROY), WINDOW),
)


@settings(max_examples=60)
@given(st.lists(REQUESTS, min_size=10, max_size=30))
def test_every_well_formed_request_is_answered(requests):
    before = resources()
    with serving(mode="64x64x32", pointer=(5, 5)) as served:
        client = served.wire()
        client.open_window(0, 0, 30, RED)
        served.sim.pump()
        assert client.answer() == client.answer() == ""
        served.sim.mouse.press()
        for request in requests:
            size = {wire.CREATE: request[4:6], wire.ATTACH: request[2:4]}.get(request[0])
            client.say(*request, give=size and wire.memory(*size))
            served.sim.pump()
            served.sim.feed(b"\x09\x01\x00")
            client.answer()
        assert served.server.clients == 1
    assert resources() <= before
