"""The rules of the wire, in logs that hold more than one device."""

import pytest

from fakeos.errors import InputError
from tests.support.trace_texts import info_of
from wsbe.traces import open_trace
from wsbe.traces.formats.chunk import Device


@pytest.fixture
def read(tmp_path):
    def chunks(lines):
        """Each device's bytes, the order in which they came, and the notes."""
        (tmp_path / "log").write_text("\n".join(lines) + "\n")
        with open_trace(tmp_path / "log") as trace:
            found = [chunk for chunk in trace if chunk.data]
        mouse, keys = (b"".join(c.data for c in found if c.device is d).hex(" ") for d in Device)
        return mouse, keys, " ".join(trace.source.notes)

    return chunks


def i8042(script):
    """Words such as `c:d4` for a command, `p:f4` for its parameter and `1:fa` from port 1."""
    kinds = {"c": "-> i8042 (command)", "p": "-> i8042 (parameter)", "k": "-> i8042 (kbd-data)"}
    for who, byte in (word.split(":") for word in script.split()):
        yield f"{byte} " + kinds.get(who, f"<- i8042 (interrupt, {who}, 12)")


def qemu(script):
    yield "ps2_mouse_reset 0x10"
    for who, byte in (word.split(":") for word in script.split()):
        if who in "01":
            yield f"ps2_read_data 0x{who}0"
        event = {"c": "write_command", "p": "write_data", "k": "write_data"}.get(who, "read_data")
        yield f"pckbd_kbd_{event} 0x{byte}"


MOVE = " 1:08 1:01 1:02 "


@pytest.mark.parametrize("log", [i8042, qemu])
@pytest.mark.parametrize(
    ("script", "keys"),
    [
        ("0:1e 0:9e 0:e0 0:48", "1e 9e e0 48"),
        ("k:ff 0:fa 0:aa k:f2 0:fa 0:ab 0:41 k:ed 0:fa k:02 0:fa 0:2a 0:aa", "2a aa"),
        ("c:60 p:07 0:1c 0:f0 0:1c 0:e0 0:f0 0:75", "1e 9e e0 c8"),
        ("c:60 p:07 k:f0 0:fa k:01 0:fa 0:1e", "1e"),
    ],
    ids=["set 1", "replies", "set 2 untranslated", "set 1 untranslated"],
)
def test_keys_are_played_in_set_1(read, log, script, keys):
    assert read(log(MOVE + script + MOVE))[:2] == ("08 01 02 08 01 02", keys)


@pytest.mark.parametrize("log", [i8042, qemu])
@pytest.mark.parametrize(
    "script",
    [
        "c:d4 p:e1 c:d4 p:f4 1:fa",
        "c:d4 p:f2 c:d4 p:f4 1:fa",
        "c:d4 p:f6 c:d4 p:f2 c:d4 p:f4 1:fa 1:fa 1:00 1:fa",
        "c:d4 p:ee 1:fa c:d4 p:5a 1:5a c:d4 p:ec 1:fa c:d4 p:f4 1:fa",
    ],
    ids=["unknown", "unanswered", "answers read late", "wrap mode"],
)
def test_no_reply_is_a_report_and_no_report_a_reply(read, log, script):
    assert read(log(script + " 1:18 1:fa 1:00" * 2))[0] == "18 fa 00 18 fa 00"


def test_two_ports_of_a_multiplexer_make_one_mouse(read):
    resets = "c:90 p:ff 2:fa 2:aa 2:00 c:91 p:ff 3:fa 3:aa 3:00 "
    assert read(i8042(resets + "2:09 3:08 2:00 3:05 2:00 3:00"))[0] == "09 00 00 09 05 00"


def test_evdev_keys_and_dropped_events(read):
    events = ["0002 0000 1", "0000 0000 0", "0001 001e 1", "0001 001e 0", "0001 0067 1"]
    events += ["0001 0073 1", "0000 0003 0"]
    _, keys, notes = read(f"E: 0.1 {event}" for event in events)
    assert keys == "1e 9e e0 48"
    assert "line 6: keys that" in notes
    assert "line 7: SYN_DROPPED" in notes


@pytest.mark.parametrize(
    ("configuration", "cause"),
    [("fa", "is fa, whose bit 5"), ("45", "is 45, which lacks bit 1"), ("47", "IRQ 2 masked")],
)
def test_why_a_guest_never_read_the_packets(tmp_path, configuration, cause):
    events = [
        "pckbd_kbd_write_command 0x60",
        f"pckbd_kbd_write_data 0x{configuration}",
        "ps2_write_mouse 0x55aa10 val 244",
        "ps2_read_data 0x55aa10",
        "pckbd_kbd_read_data 0xfa",
        "ps2_mouse_send_packet 0x55aa10 x 1 y 1 z 0 bs 0x8",
    ]
    (tmp_path / "log").write_text("\n".join(events))
    with pytest.raises(InputError, match=cause):
        info_of(tmp_path / "log")


KEY, SENT = "ps2_put_keycode 0x00 keycode 0x1c", "ps2_mouse_send_packet 0x10 x 1 y 2 z 0 bs 0x8"


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ([KEY, SENT, SENT], "2 packets that the guest never read; a key before that"),
        ([KEY, SENT], "a packet that the guest never read; a key before that"),
        ([SENT, KEY, SENT], "no EOI"),
        ([KEY, *qemu("0:1e"), SENT, SENT], "no EOI"),
        ([*qemu("c:ad"), KEY, SENT, SENT], "no EOI"),
        ([*qemu("c:a7"), KEY, SENT, SENT], "bit 5"),
        ([SENT], None),
        ([KEY, SENT, SENT, *qemu("0:1e" + MOVE + MOVE)], None),
    ],
)
def test_a_guest_that_stops_reading(tmp_path, ending, cause):
    (tmp_path / "log").write_text("\n".join([*qemu("c:60 p:47"), SENT, *qemu(MOVE), *ending]))
    found = [(a["offset"], cause in a["cause"]) for a in info_of(tmp_path / "log")["anomalies"]]
    assert found == ([(3, True)] if cause else [])
