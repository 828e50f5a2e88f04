from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakeos.mouse_encoder import encode
from tests.support.hands import Report, hand, stream
from tests.support.tools import DATA
from wsbe.kernel.decoder import HOT_PLUG, Decoder

LEFT, RIGHT, BUTTON_4 = 1, 2, 8
full = pytest.mark.full


class Driver:
    """Feeds a decoder, and keeps what a driver would: the last packet and the bytes skipped."""

    def __init__(self, protocol=0):
        self._decoder, self._protocol, self.skipped = Decoder(), protocol, 0

    def decode(self, data, now=0):
        """Yields the offset after each packet, and its report."""
        offset = 0
        for packet in self._decoder.cut(bytes(data), self._protocol, now * 1000):
            offset += len(packet.wire)
            self.skipped += len(packet.skipped)
            if packet.data:
                self.last = packet
                yield offset, packet.report or (0, 0, 0, 0, 0)


def packets(decoder, text, now=0):
    found = decoder.decode(bytes.fromhex(text), now)
    return [(dx, dy, wheel, hwheel, buttons) for _, (dx, dy, buttons, wheel, hwheel) in found]


def at(dx=0, dy=0, wheel=0, hwheel=0, buttons=0):
    return dx, dy, wheel, hwheel, buttons


CASES = {
    "9-bit sign": (0, "08C800 183800", [at(200), at(-200)], 0),
    "Y counts up": (0, "080005", [at(0, -5)], 0),
    "overflow": (0, "491000 481000", [at(buttons=LEFT), at()], 0),
    "out of step": (0, "0005 080300", [at(3)], 2),
    "stray acknowledgement": (0, "FA 080500", [at(5)], 1),
    "FA as data": (0, "18FA00", [at(-6)], 0),
    "AA 00 as data": (0, "08AA00", [at(170)], 0),
    "fourth byte": (3, "080100FF", [at(1, wheel=-1)], 0),
    "wheel nibble": (4, "0800001E", [at(wheel=-2, buttons=BUTTON_4)], 0),
    "sideways wheel": (4, "0800007F", [at(hwheel=1)], 0),
    "a press in motion": (0, "090805", [at(8, -5, buttons=LEFT)], 0),
    "a fast click": (0, "098200 080000", [at(130, buttons=LEFT), at()], 0),
    "a fast press": (0, "098200 096400", [at(130, buttons=LEFT), at(100, buttons=LEFT)], 0),
    "two buttons at once": (0, "0B0800 080000", [at(8, buttons=LEFT | RIGHT), at()], 0),
    "a fast click after the setup": (0, "FA 098200 080000", [at(130, buttons=LEFT), at()], 1),
    "recovering, a moving press waits": (0, "00 09C800 090100", [at(200), at(1, buttons=LEFT)], 1),
    "and may never come": (0, "00 09C800 080100", [at(200), at(1)], 1),
    "both overflows": (0, "C8FFFF 080100", [at(), at(1)], 0),
    "recovering, a release does not wait": (0, "090000 00 08C800", [at(buttons=LEFT), at(200)], 1),
    "recovering, a still click": (0, "00 090000 080000", [at(buttons=LEFT), at()], 1),
    "recovering, speed": (0, "00 08C800 08C800", [at(200), at(200)], 1),
    "a scancode between packets": (0, "9C 080100 080200", [at(buttons=4), at(2)], 1),
}


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    protocol, text, expected, skipped = CASES[case]
    decoder = Driver(protocol)
    assert packets(decoder, text) == expected
    assert decoder.skipped == skipped


def test_half_a_packet_is_dropped_after_half_a_second():
    decoder = Driver()
    assert packets(decoder, "0805", now=1000) == []
    assert packets(decoder, "080100", now=1501) == [at(1)]
    assert packets(decoder, "0805", now=2000) + packets(decoder, "00", now=2500) == [at(5)]


def test_hot_plug_releases_the_buttons_and_forgets_the_wheel():
    decoder = Driver(3)
    assert packets(decoder, "0B000000 AA00") == [at(buttons=LEFT | RIGHT), at()]
    assert (decoder.last.flags, decoder.last.protocol) == (HOT_PLUG, 0)
    assert packets(decoder, "080500") == [at(5)]


def test_recovery_ends_even_if_the_mouse_stays_fast():
    decoder = Driver()
    assert packets(decoder, "00" + "08C808" * 20 + "080000" * 3)[-5:-3] == [at(200, -8)] * 2


@pytest.mark.parametrize("protocol", [3, 4])
@pytest.mark.parametrize("damaged", ["AA0000", "AA00FF", "AA00", "0005AA00"])
def test_motion_that_looks_like_a_hot_plug_costs_a_packet_or_two(protocol, damaged):
    for seed in range(50):
        reports, decoder = hand(seed), Driver(protocol)
        data = stream(reports[:20], protocol) + bytes.fromhex(damaged)
        found = packets(decoder, (data + stream(reports[20:], protocol)).hex())
        expected = [at(dx, dy, buttons=buttons) for dx, dy, buttons, _ in reports[40:]]
        assert found[-len(expected) :] == expected
        assert abs(len(found) - len(reports)) <= 2


@pytest.mark.parametrize("after", ["", "FA", "FA FAAA00 FA00 FA", "080100 0100"])
def test_a_true_hot_plug_outlasts_the_drivers_setup_and_a_lost_byte(after):
    decoder = Driver(3)
    found = packets(decoder, "08010000 AA00" + after + "080201" * 9)
    assert found[-7:] == [at(2, -1)] * 7
    assert decoder.last.protocol == 0


def test_the_reference_trace_decodes_as_plain_triples():
    data = (DATA / "reference" / "drag.ps2").read_bytes()
    triples = zip(data[::3], data[1::3], data[2::3], strict=True)
    expected = [at(x - (f & 16) * 16, (f & 32) * 8 - y, buttons=f & 7) for f, x, y in triples]
    assert packets(Driver(), data.hex()) == expected


counts = st.integers(-600, 600) | st.sampled_from([0, 8, 9, 24, -8, -40, 170])
notches = st.just(0) | st.integers(-40, 40)


@given(
    st.sampled_from([0, 3, 4]),
    st.lists(st.tuples(counts, counts, st.integers(0, 31), notches, notches), max_size=12),
)
def test_the_emulated_mouse_always_decodes_exactly(protocol, reports):
    decoder, held = Driver(protocol), 0
    for dx, dy, buttons, wheel, hwheel in reports:
        buttons &= 31 if protocol == 4 else 7
        sent = encode(dx, dy, buttons, wheel, hwheel, protocol, held)
        got = packets(decoder, b"".join(sent).hex())
        assert len(got) == len(sent)
        totals = [sum(column) for column in zip(*got, strict=True)][:4]
        assert totals == [dx, dy, wheel * (protocol > 0), hwheel * (protocol == 4)]
        assert got[-1][4] == buttons
        held = buttons
    assert decoder.skipped == 0


def plain(packet, protocol, side_buttons):
    """The whole decoder, for a stream that loses no byte."""
    first, x, y, fourth = (*packet, 0)[:4]
    dx, dy = (0, 0) if first & 0xC0 else (x - (first & 16) * 16, (first & 32) * 8 - y)
    wheel, hwheel, side = plain_fourth(fourth, protocol, side_buttons)
    return at(dx, dy, wheel, hwheel, first & 7 | side)


def plain_fourth(byte, protocol, side_buttons):
    """As Linux reads the fourth byte of an IntelliMouse and of an Explorer."""
    if protocol != 4:
        return (byte & 127) - (byte & 128), 0, 0
    six_bits = (byte & 31) - (byte & 32)
    if byte >> 6 in (1, 2):
        return (0, -six_bits, side_buttons) if byte & 64 else (six_bits, 0, side_buttons)
    return (byte & 7) - (byte & 8), 0, byte >> 1 & 24


def is_healthy(packet):
    return packet[0] & 8 and packet[0] < 0xC0 and packet[:2] != b"\xaa\0"


any_byte = st.integers(0, 255) | st.sampled_from([0, 8, 9, 0xAA, 0xFA, 0xFF])
first_byte = st.integers(0, 0xBF).map(lambda byte: byte | 8) | st.just(0xAA)
healthy = st.tuples(first_byte, any_byte, any_byte, any_byte).map(bytes).filter(is_healthy)


@pytest.mark.parametrize("protocol", [0, 3, 4])
@given(st.lists(st.tuples(healthy, st.integers(0, 900)), max_size=30))
def test_any_healthy_stream_decodes_as_by_a_plain_decoder(protocol, timed_packets):
    decoder, now, side_buttons = Driver(protocol), 0, 0
    for four_bytes, gap in timed_packets:
        packet, now = four_bytes[: 4 if protocol else 3], now + gap
        expected = plain(packet, protocol, side_buttons)
        assert packets(decoder, packet.hex(), now) == [expected]
        side_buttons = expected[4] & 24
    assert decoder.skipped == 0


def ours(data, protocol):
    size = 4 if protocol else 3
    return [(end // size, report[2]) for end, report in Driver(protocol).decode(data)]


def usual(data, protocol, while_healthy=False):
    """The decoder of most hobby kernels, which checks bit 3 alone."""
    found, start, size, buttons = [], 0, 4 if protocol else 3, 0
    while len(packet := data[start : start + size]) == size:
        if while_healthy and not is_healthy(packet):
            break
        if packet[0] & 8:
            buttons = plain(packet, protocol, buttons & 24)[4]
            found.append((start // size + 1, buttons))
        start += size if packet[0] & 8 else 1
    return found


def presses(states):
    held = 0
    for number, buttons in states:
        if down := buttons & ~held:
            yield from ((number, button) for button in (1, 2, 4, 8, 16) if down & button)
        held = buttons


def phantoms_and_misses(states, real):
    seen, missed = list(presses(states)), 0
    for number, button in real:
        match = next((p for p in seen if p[1] == button and -1 <= p[0] - number <= 4), None)
        missed += match is None
        seen = [press for press in seen if press is not match]
    return len(seen), missed


def count_phantoms(protocol, fault, seeds):
    """Ours, the usual decoder's, those that come while the stream looks healthy, and our misses."""
    counts = Counter()
    for seed in seeds:
        random, reports = Random(seed), hand(seed, strokes=4) + [Report(0, 0)] * 3
        real = list(presses(enumerate((report.buttons for report in reports), 1)))
        data = bytearray(stream(reports, protocol))
        place = random.randrange(len(data) * 2 // 3)
        stray = {"lost": [], "stray": [random.randrange(256)], "acknowledgement": [0xFA]}[fault]
        data[place : place + (fault == "lost")] = stray
        phantoms, missed = phantoms_and_misses(ours(data, protocol), real)
        counts.update(
            ours=phantoms,
            missed=missed,
            usual=phantoms_and_misses(usual(data, protocol), real)[0],
            unavoidable=phantoms_and_misses(usual(data, protocol, while_healthy=True), real)[0],
        )
    return counts


@pytest.mark.parametrize("protocol", [0, pytest.param(3, marks=full), pytest.param(4, marks=full)])
@pytest.mark.parametrize(
    "fault", ["lost", *(pytest.param(it, marks=full) for it in ("stray", "acknowledgement"))]
)
def test_a_fault_makes_few_phantom_presses_once_it_shows(protocol, fault):
    """Until it shows, a decoder that is exact on healthy streams has to believe every press."""
    counts = count_phantoms(protocol, fault, range(2000, 3000))
    avoidable = counts["usual"] - counts["unavoidable"]
    assert avoidable > 50
    assert counts["ours"] - counts["unavoidable"] < avoidable / (15 if protocol == 0 else 2)
    assert counts["missed"] <= 1
