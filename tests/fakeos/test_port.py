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


def test_a_read_takes_all_that_is_waiting():
    port = Port()
    port.send(b"abc")
    port.send(b"de")
    assert [port.read(), port.read()] == [b"abcde", b""]


def test_a_listener_is_not_reentered_and_may_read_its_own_replies():
    port, log = Port(), []

    def listener(data):
        if data == b"first":
            port.send(b"reply")
            log.append(port.read())
            port.send(b"second")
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
