from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakeos.errors import InputError
from fakeos.mouse import Button, Mouse
from tests.support.transcripts import departures, drain, read_cases, replay
from wsbe.kernel.decoder import Decoder

QEMU_BUTTONS = {"left": 1, "right": 2, "middle": 4, "side": 8, "extra": 16}
SETUP = {0: "f4", 3: "f3 c8 f3 64 f3 50 f4", 4: "f3 c8 f3 64 f3 50 f3 c8 f3 c8 f3 50 f4"}

# What the protocol answers, at each line where QEMU departs from it.
PROTOCOL_ANSWERS = {
    "power-on-status": ["fa 00 02 64"],
    "resolution-invalid": ["fe", "fc"],
    "rate-invalid": ["fe", "fc", "fa aa 00", "fa 00 02 64"],
    "wrap-then-reset": ["fa 00"],
    "reset-wrap-outside-wrap": ["fa"],
    "unknown": ["fe", "fc"] * 5,
    "resend": ["00"],
    "status-with-buttons": ["fa 24 02 64", "fa 21 02 64", "fa 22 02 64"],
    "remote-read-data": ["fa 08 ff 00", "fa 08 2d 00", "fa 08 00 00"],
    "remote-not-enabled": ["fa 28 05 fd"],
    "motion-while-disabled": ["09 01 00"],
    "scaling-resolution-effect": [f"08 {dx:02x} 00" for dx in (1, 6, 9, 12, 14, 2, 16)],
}


def act(mouse, words):
    buttons, sums = int(mouse.buttons), Counter()
    for word in words:
        if "=" in word:
            sums[word[:2]] += int(word[3:])
        elif bit := QEMU_BUTTONS.get(word[1:]):
            buttons = buttons | bit if word[0] == "+" else buttons & ~bit
        else:
            sums[word] += 1
    wheel, hwheel = sums["+wheel-down"] - sums["+wheel-up"], sums["+wheel-right"]
    mouse.report(sums["dx"], sums["dy"], buttons, wheel, hwheel - sums["+wheel-left"])


def command(mouse, text):
    for byte in bytes.fromhex(text):
        mouse.write(byte)
    return drain(mouse).hex(" ")


def streaming(protocol):
    mouse = Mouse()
    command(mouse, SETUP[protocol])
    return mouse


def decode(data, protocol):
    """The kernel's reading of some bytes, as (dx, dy, wheel, hwheel, buttons) for each packet."""
    packets = list(Decoder().cut(data, protocol))
    assert not any(packet.flags or packet.skipped for packet in packets)
    reports = [packet.report for packet in packets]
    return [(dx, dy, wheel, hwheel, buttons) for dx, dy, buttons, wheel, hwheel in reports]


def totals(packets):
    return [sum(packet[column] for packet in packets) for column in range(4)]


@pytest.mark.parametrize("case", read_cases("mouse_commands.txt"))
def test_commands_are_answered_as_by_qemu_or_else_the_protocol(case):
    replies = replay(Mouse(), read_cases("mouse_commands.txt")[case], act)
    assert departures(*replies) == PROTOCOL_ANSWERS.get(case, [])


@pytest.mark.parametrize("protocol", SETUP)
@pytest.mark.parametrize("case", ["buttons", "click-in-one-batch", "wheel"])
def test_buttons_and_wheels_are_qemus_byte_for_byte(protocol, case):
    ours, qemus = replay(Mouse(), read_cases(f"mouse_id{protocol}.txt")[case], act)
    assert ours == qemus


@pytest.mark.parametrize("protocol", SETUP)
def test_motion_is_qemus_but_split_less(protocol):
    replies = replay(Mouse(), read_cases(f"mouse_id{protocol}.txt")["motion"], act)
    for ours, qemus in zip(*replies, strict=True):
        if len(qemus.split()) <= 4:
            assert ours == qemus
        else:
            sums = [totals(decode(bytes.fromhex(text), protocol)) for text in (ours, qemus)]
            assert sums[0] == sums[1]
            assert len(ours) < len(qemus)


@pytest.mark.parametrize(
    ("dx", "dy", "packet"),
    [(255, 0, "08 ff 00"), (-255, 0, "18 01 00"), (0, -255, "08 00 ff"), (0, 255, "28 00 01")],
)
def test_one_packet_carries_nine_bits(dx, dy, packet):
    mouse = streaming(0)
    mouse.report(dx, dy)
    assert drain(mouse).hex(" ") == packet


@pytest.mark.parametrize("setup", ["f4", "f0"])
@pytest.mark.parametrize("counts", [256, 511, 512])
def test_linux_reads_every_count(setup, counts):
    """It takes a count of 0 for 0, whatever the sign bit says."""
    mouse = Mouse()
    command(mouse, setup)
    mouse.report(-counts, counts)
    data = drain(mouse) or b"".join(bytes.fromhex(command(mouse, "eb"))[1:] for _ in range(3))
    assert [sum(byte - 256 for byte in data[axis::3] if byte) for axis in (1, 2)] == [-counts] * 2


def test_a_press_travels_with_its_motion():
    mouse = streaming(0)
    mouse.report(130, buttons=Button.LEFT | Button.RIGHT)
    assert drain(mouse).hex(" ") == "0b 82 00"


def test_a_long_queue_loses_no_click():
    ours, _ = replay(Mouse(), read_cases("mouse_id0.txt")["queue-full-loses-click"], act)
    assert ours[-2] == "08 01 00 " * 6 + "09 00 00 08 00 00"


counts, notches, states = st.integers(-3000, 3000), st.integers(-300, 300), st.integers(0, 31)


@given(st.sampled_from([0, 3, 4]), counts, counts, notches, notches, states, states)
def test_a_report_survives_the_decoder(protocol, dx, dy, wheel, hwheel, before, after):
    mouse, known = streaming(protocol), 31 if protocol == 4 else 7
    mouse.report(buttons=before)
    mouse.report(dx, dy, after, wheel, hwheel)
    *earlier, last = packets = decode(drain(mouse), protocol)
    assert totals(packets) == [dx, dy, wheel if protocol else 0, hwheel if protocol == 4 else 0]
    assert {packet[4] for packet in earlier} == {before & known}
    assert last[4] == after & known
    assert all(max(abs(packet[0]), abs(packet[1])) <= 255 for packet in packets)


def test_an_absurd_report_is_refused_and_changes_nothing():
    mouse = streaming(0)
    with pytest.raises(InputError, match="1,000,000"):
        mouse.report(10**12, buttons=Button.LEFT)
    assert (mouse.buttons, drain(mouse)) == (Button.NONE, b"")


def test_a_low_resolution_keeps_fractions_of_a_count():
    mouse = streaming(0)
    command(mouse, "e8 00")
    for _ in range(40):
        mouse.report(1, -3)
    assert totals(decode(drain(mouse), 0))[:2] == [10, -30]


def test_resend_repeats_the_last_packet():
    mouse = streaming(0)
    mouse.report(5)
    assert command(mouse, "fe") == "08 05 00 08 05 00"
