from random import Random

import pytest

from tests.support.hands import Report, hand, stream
from tests.support.tools import DATA
from tests.support.trace_texts import info_of, kernel_log, ps2emu

SLOW = stream([Report(1, 0)] * 10)


@pytest.fixture
def anomalies(tmp_path):
    def of(content, **options):
        (tmp_path / "trace").write_bytes(content)
        return info_of(tmp_path / "trace", **options)["anomalies"]

    return of


@pytest.mark.parametrize(
    ("text", "fault", "word"),
    [
        ("fa", "stray acknowledgement", "reply"),
        ("08fa0100", "stray acknowledgement", "reply"),
        ("aa00", "hot plug", "plugged"),
        ("48ff00", "overflow", "too far"),
        ("0801", "lost byte", "a byte was lost"),
        ("1e", "stray byte", "a byte too many"),
    ],
)
def test_each_fault_has_its_place_and_cause(anomalies, text, fault, word):
    (found,) = anomalies(SLOW + bytes.fromhex(text) + SLOW)
    assert (found["fault"], found["offset"], found["line"]) == (fault, len(SLOW), None)
    assert word in found["cause"]


def test_a_text_trace_gives_the_line(anomalies):
    text = "boot\n" + "m: 08 01 00\n" * 5 + "m: 08 01\n" + "m: 08 01 00\n" * 5
    assert [found["line"] for found in anomalies(text.encode())] == [7]


def test_half_a_packet_before_a_silence(anomalies):
    (found,) = anomalies(b"wsbe-trace 1\n0 mouse 08 01 00 08 05\n0.6 mouse 08 01 00\n")
    assert "silence" in found["cause"]


def test_wrong_packet_size(anomalies):
    data = stream(hand(1), 3)
    in_threes = "".join(f"mouse: {data[at : at + 3].hex(' ')}\n" for at in range(0, len(data), 3))
    no_knock = ps2emu([], 0) + "".join(f"E: 99999 R {byte:02x}\n" for byte in data)
    for found, words in [
        (anomalies(in_threes.encode()), "the kernel takes 3 bytes"),
        (anomalies(no_knock.encode()), "the handshake agreed on 3"),
        (anomalies(data, protocol=0), "--protocol says 3"),
        (anomalies(stream(hand(2, strokes=200)) + data), "stop fitting"),
    ]:
        assert [anomaly["fault"] for anomaly in found] == ["wrong packet size"]
        assert words in found[0]["cause"]


def test_clean_traces_report_nothing(anomalies):
    assert info_of(DATA / "reference" / "drag.ps2")["anomalies"] == []
    for seed in range(30):
        assert anomalies(kernel_log(hand(seed), seed % 2 * 3).encode()) == []


@pytest.mark.parametrize("protocol", [0, 3])
@pytest.mark.parametrize("fault", ["lost", "doubled", "stray"])
@pytest.mark.parametrize("seeds", [40, pytest.param(150, marks=pytest.mark.full)])
def test_a_fault_is_located_within_a_few_packets(anomalies, protocol, fault, seeds):
    for seed in range(seeds):
        random = Random(seed)
        data = bytearray(stream(hand(seed) + [Report(0, 0)] * 3, protocol))
        at = random.randrange(len(data) - 12)
        extra = {"lost": [], "doubled": [data[at]], "stray": [random.randrange(256)]}[fault]
        data[at : at + (fault == "lost")] = extra
        found = anomalies(bytes(data))
        assert found, seed
        assert abs(found[0]["offset"] - at) <= 4 * (4 if protocol else 3), seed


@pytest.mark.parametrize("before", [["08 01 00"] * 2, ["08 01 00"] * 3000, ["18 ff 01"] * 2])
def test_one_count_whose_sign_bit_is_never_set(anomalies, before):
    text = "".join(f"mouse: {packet}\n" for packet in [*before, "09 01 fe", "08 02 01"])
    (found,) = anomalies(text.encode())
    assert (found["fault"], found["line"]) == ("sign bits", len(before) + 1)


def test_a_hand_that_speeds_up_lacks_no_sign_bit(anomalies):
    reports = [Report(dx, 0) for dx in (2, 9, 60, 150, 240, 130, 11)]
    assert anomalies(kernel_log(reports, 0).encode()) == []
