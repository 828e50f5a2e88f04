from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakeos.mouse_encoder import encode
from tests.hands import Report, hand, stream
from tests.tools import DATA
from wsbe.kernel.decoder import HOT_PLUG, Decoder

LEFT, RIGHT, BUTTON_4 = 1, 2, 8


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
    "a press with a jump waits": (0, "09C800 090100", [at(200), at(1, buttons=LEFT)], 0),
    "and may never come": (0, "09C800 080100", [at(200), at(1)], 0),
    "nor hide the motion": (0, "09C808 090100", [at(200, -8), at(1, buttons=LEFT)], 0),
    "both overflows": (0, "C8FFFF 080100", [at(), at(1)], 0),
    "a release does not": (0, "090000 08C800", [at(buttons=LEFT), at(200)], 0),
    "nor in doubt": (0, "090000 00 08C800", [at(buttons=LEFT), at(200)], 1),
    "a click in doubt": (0, "FA 090000 080000", [at(buttons=LEFT), at()], 1),
    "speed in doubt": (0, "FA 08C800 08C800", [at(200), at(200)], 1),
    "a scancode between packets": (0, "9C 080100 080200", [at(), at(2)], 1),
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


def test_doubt_ends_even_if_the_mouse_stays_fast():
    decoder = Driver()
    assert packets(decoder, "FA" + "08C808" * 20 + "080000" * 3)[-5:-3] == [at(200, -8)] * 2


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


@pytest.mark.parametrize("protocol", [0, 3, 4])
def test_a_violent_but_clean_stream_loses_no_byte_motion_or_click(protocol):
    random, decoder, buttons, waits = Random(protocol), Driver(protocol), 0, [0] * 4
    for number in range(20_000):
        age = number % 4
        buttons = buttons if age else random.randrange(8)
        dx, dy = random.randint(-256, 255), random.randint(-255, 256)
        wheel = random.randint(-8, 7) if protocol else 0
        data = bytearray(stream([Report(dx, dy, buttons, wheel)], protocol))
        first = data[0] | random.choice([0x40, 0x80, 0xC0] if age else [0x40, 0x80])
        if random.random() < 0.1 and first not in (0xFA, 0xAA):
            data[0], dx, dy = first, 0, 0
        ((*motion, held),) = packets(decoder, data.hex())
        assert (motion, held & ~buttons) == ([dx, dy, wheel, 0], 0)
        waits[age] += held != buttons
    assert decoder.skipped == 0
    assert 20 * sum(waits[1:]) < waits[0]


def ours(data):
    return [(end // 3, report[2]) for end, report in Driver().decode(data)]


def usual(data):
    """The decoder of most hobby kernels, which checks bit 3 alone."""
    found, start = [], 0
    while start + 3 <= len(data):
        if data[start] & 8:
            found.append((start // 3 + 1, data[start] & 7))
        start += 3 if data[start] & 8 else 1
    return found


def presses(states):
    held = 0
    for number, buttons in states:
        yield from ((number, button) for button in (1, 2, 4) if buttons & ~held & button)
        held = buttons


def phantoms_and_misses(decoder, data, real):
    seen, missed = list(presses(decoder(data))), 0
    for number, button in real:
        match = next((p for p in seen if p[1] == button and -1 <= p[0] - number <= 4), None)
        missed += match is None
        seen = [press for press in seen if press is not match]
    return len(seen), missed


@pytest.mark.parametrize("fault", ["lost", "stray", "acknowledgement"])
def test_a_fault_makes_twenty_times_fewer_phantom_presses_and_hides_no_real_one(fault):
    our_phantoms = usual_phantoms = misses = 0
    for seed in range(2000, 3000):
        random, reports = Random(seed), hand(seed, strokes=4) + [Report(0, 0)] * 3
        real = list(presses(enumerate((report.buttons for report in reports), 1)))
        data = bytearray(stream(reports))
        place = random.randrange(len(data) * 2 // 3)
        stray = {"lost": [], "stray": [random.randrange(256)], "acknowledgement": [0xFA]}[fault]
        data[place : place + (fault == "lost")] = stray
        phantoms, missed = phantoms_and_misses(ours, bytes(data), real)
        our_phantoms += phantoms
        misses += missed
        usual_phantoms += phantoms_and_misses(usual, data, real)[0]
    assert usual_phantoms > 1000
    assert 20 * our_phantoms <= usual_phantoms
    assert misses == 0
