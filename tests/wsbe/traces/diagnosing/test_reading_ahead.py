"""Puts known faults into a hand's packets, and checks what `trace info` makes of them."""

from itertools import pairwise
from random import Random

import pytest

from tests.support.hands import Report, hand, packet, stream, totals
from tests.support.trace_texts import info_of, summed

CAUSES = {
    "lost": "lost byte",
    "doubled": "doubled byte",
    "stray": "stray byte",
    "ack": "stray acknowledgement",
    "keys": "keyboard bytes",
    "hotplug": "hot plug",
}


def broken(reports, protocol, kinds, random, every=25):
    """The bytes, with a fault somewhere in every so many packets."""
    data, victim = bytearray(), 0
    for number, report in enumerate(reports):
        wire = bytearray(packet(report, protocol))
        if number % every == 0:
            victim = number + random.randrange(2, every)
        if number == victim and number < len(reports) - 2:
            at, key, kind = (
                random.randrange(len(wire)),
                random.randint(2, 0x39),
                random.choice(kinds),
            )
            if kind == "lost":
                del wire[at]
            elif kind == "hotplug":
                wire, protocol = wire + b"\xaa\0", 0
            else:
                extras = {"doubled": [wire[at]], "ack": [0xFA], "keys": [key, key | 0x80]}
                wire[at:at] = extras.get(kind, [random.randrange(256)])
        data += wire
    return bytes(data)


def presses_by_bit_3(data):
    firsts, at = [0], 0
    while at + 3 <= len(data):
        firsts += [data[at]] if data[at] & 8 else []
        at += 3 if data[at] & 8 else 1
    return sum((now & ~before & 7).bit_count() for before, now in pairwise(firsts))


@pytest.fixture
def info(tmp_path):
    def of(content):
        (tmp_path / "trace").write_bytes(content)
        return info_of(tmp_path / "trace")

    return of


@pytest.mark.parametrize("protocol", [0, 3])
@pytest.mark.parametrize("kind", CAUSES)
@pytest.mark.parametrize("seeds", [20, pytest.param(60, marks=pytest.mark.full)])
def test_the_right_cause_is_the_main_one(info, protocol, kind, seeds):
    right = 0
    for seed in range(seeds):
        found = info(broken(hand(seed), protocol, [kind], Random(seed)))
        right += found["main_cause"] == CAUSES[kind]
    assert right >= 0.95 * seeds


@pytest.mark.parametrize("protocol", [0, 3, 4])
def test_a_stream_that_is_in_step_is_taken_as_it_is_however_wild(info, protocol):
    for seed in range(30):
        random = Random(seed)
        counts = [[random.randint(-255, 255) for _ in "xy"] for _ in range(60)]
        reports = [Report(*pair, random.randrange(8)) for pair in counts]
        reports += [Report(0, 0, 0, -1 if protocol else 0), *hand(seed)]
        found = info(stream(reports, protocol))
        assert (summed(found), found["anomalies"]) == (totals(reports), [])


def test_a_thousand_faults_make_a_hundredth_of_the_phantom_presses(info):
    reports = hand(1, strokes=1100)[:25_000]
    data = broken(reports, 0, ["lost", "stray", "ack"], Random(1))
    real = sum(totals(reports)["presses"].values())
    phantoms = sum(info(data)["presses"].values()) - real
    assert 100 * abs(phantoms) < presses_by_bit_3(data) - real


def test_a_key_held_while_the_mouse_moves(info):
    reports = hand(3)
    data = stream(reports[:20]) + b"\x1e" + stream(reports[20:60]) + b"\x9e" + stream(reports[60:])
    found = info(data)
    assert summed(found) == totals(reports)
    assert [anomaly["fault"] for anomaly in found["anomalies"]] == ["keyboard bytes"] * 2


def test_it_says_what_the_kernels_decoder_does_instead(info):
    slow = stream([Report(1, 0)] * 10)
    found = info(slow + bytes.fromhex("08 fa 01 00") + slow)
    assert (found["dx"], found["dy"], found["replay"]["dx"]) == (21, 0, 270)
    assert "off by (249, -1)" in found["anomalies"][0]["replay"]


def test_a_count_that_looks_like_a_hot_plug_changes_no_size(info):
    reports = [Report(-80, 0)] * 20
    found = info(stream(reports, 3) + bytes.fromhex("aa 00 00") + stream(reports, 3))
    assert (found["dx"], found["main_cause"]) == (-3200, "lost byte")
