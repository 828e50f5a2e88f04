import pytest

from tests.support.hands import Report, hand, stream, totals
from tests.support.trace_texts import info_of, summed


@pytest.fixture
def info(tmp_path):
    def of(content, **options):
        (tmp_path / "trace").write_bytes(content)
        return info_of(tmp_path / "trace", **options)

    return of


@pytest.mark.parametrize(
    ("text", "protocol", "packets"),
    [
        ("080100", 0, 1),
        ("080808" * 4, 0, 4),
        ("282030", 0, 1),
        ("090a0d" * 2, 0, 2),
        ("080000" * 4, 0, 4),
        ("080100 08", 0, 1),
        ("0005 080300", 0, 1),
        ("fa 080500", 0, 1),
        ("aa00 080500", 0, 1),
        ("491000 481000", 0, 2),
        ("08c800 183800", 0, 2),
        ("080100ff", 3, 1),
        ("0800001e", 4, 1),
        ("0800007f", 4, 1),
    ],
)
def test_a_few_raw_packets(info, text, protocol, packets):
    found = info(bytes.fromhex(text))
    assert (found["protocol"], found["packets"]) == (protocol, packets)


def test_both_sizes_fit_but_the_option_or_the_lines_decide(info):
    assert info(b"\x08" * 120, protocol=3)["packets"] == 30
    assert info(b"m: 08 08 08\n" * 40)["packets"] == 40


@pytest.mark.parametrize("protocol", [3, 4])
@pytest.mark.parametrize("lead", [b"", b"\xfa"])
def test_the_wheel_first_turns_long_after_the_start(info, protocol, lead):
    reports = [*hand(3, strokes=150), Report(0, 0, 0, -1), *hand(4)]
    found = info(lead + stream(reports, protocol))
    assert (found["protocol"], summed(found)) == (protocol, totals(reports))


def test_a_wheel_spun_fast_both_ways_is_not_taken_for_side_buttons(info):
    reports = [Report(1, 0, 0, wheel) for wheel in range(-20, 25)]
    assert summed(info(stream(reports, 3))) == totals(reports)


def test_overflows_alone_are_no_reason_to_refuse(info):
    assert info(bytes.fromhex("48ff00 680012") * 10)["anomaly_count"] == 20


@pytest.mark.parametrize("protocol", [0, 3])
@pytest.mark.parametrize("cut", [1, 2])
def test_a_capture_that_starts_in_mid_packet(info, protocol, cut):
    reports = [Report(9, -10)] * 3 + hand(5)
    found = info(stream(reports, protocol)[cut:])
    assert summed(found) == totals(reports[1:])
    assert "starts in mid-packet" in found["anomalies"][0]["cause"]
