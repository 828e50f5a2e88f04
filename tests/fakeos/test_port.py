from concurrent.futures import ThreadPoolExecutor

import pytest

from fakeos.port import Port


def test_a_listener_gets_what_was_queued_then_each_send():
    port, heard = Port(), []
    port.send(b"ab")
    port.send(b"c")
    port.listen(heard.append)
    port.send(b"de")
    port.listen(None)
    port.send(b"f")
    assert heard == [b"ab", b"c", b"de"]
    assert port.read() == b"f"


def test_reads_cut_across_sends_and_come_short_on_a_timeout():
    port = Port()
    port.send(b"abc")
    port.send(b"de")
    assert [port.read(2), port.read(2), port.read(2, 0.01), port.read(2, 0)] == [
        b"ab", b"cd", b"e", b"",
    ]  # fmt: skip


def test_a_blocked_reader_gets_all_that_another_thread_sends():
    port, sent = Port(), bytes(range(256)) * 12
    with ThreadPoolExecutor(1) as pool:
        received = pool.submit(lambda: b"".join(port.read(4, 30) for _ in range(len(sent) // 4)))
        for start in range(0, len(sent), 3):
            port.send(sent[start : start + 3])
        assert received.result() == sent


def test_a_listener_is_not_reentered_and_may_read_its_own_replies():
    port, log = Port(), []

    def listener(data):
        if data == b"first":
            port.send(b"reply")
            port.send(b"second")
            log.append(port.read(5))
        log.append(data)

    port.listen(listener)
    port.send(b"first")
    assert log == [b"reply", b"first", b"second"]


def test_a_listener_that_raises_still_gets_the_next_send():
    port = Port()
    port.listen(lambda data: 1 / 0)
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            port.send(b"a")
