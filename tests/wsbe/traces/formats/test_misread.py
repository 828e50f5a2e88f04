"""A file of each kind that is easy to misread. See tests/data/misread/README.md."""

import re
import shlex

import pytest

from fakeos.errors import InputError
from tests.support.tools import DATA, run_wsbe
from tests.support.trace_texts import info_of
from wsbe.traces import open_trace

FOLDER = DATA / "misread"
SHORT, OTHER, QEMU = (-10, 56, 0, 1, 1, 0), (48, -73, 0, 1, 1, 0), (-100, -180, 0, 0, 0, 0)
READ = {
    "binary-status.log": SHORT,
    "byte-on-several-lines.log": SHORT,
    "bytes-then-flags.log": SHORT,
    "bytes-then-registers.log": (10, 2, 0, 1, 0, 0),
    "csv-empty-position.csv": (40, 30, 0, 1, 0, 0),
    "csv-scroll.csv": (15, 8, 2, 1, 0, 0),
    "cut-paste.evtest": (4, -3, 0, 0, 0, 0),
    "decimal.log": SHORT,
    "decoded-only.log": SHORT,
    "linux-dmesg-iso.txt": (200, -120, 2, 1, 0, 0),
    "linux-dmesg.txt": (200, -120, 2, 1, 0, 0),
    "linux-mux.txt": (360, -120, 0, 0, 0, 0),
    "mouse-and-pad.yml": (100, 0, 2, 0, 0, 0),
    "named-fields.log": OTHER,
    "polled-ack.log": SHORT,
    "python-bytes.log": (32, -65, 0, 1, 1, 0),
    "qemu-loopback.log": QEMU,
    "qemu-resolution.log": QEMU,
    "qemu-unanswered.log": QEMU,
    "status-after-byte.log": OTHER,
    "two-mice.yml": (100, 0, 2, 1, 0, 0),
    "xxd-e.txt": (85, -21, 0, 0, 0, 0),
}
REFUSED = {
    "absolute-with-wheel.txt": "absolute .*/dev/input/mice",
    "debug-events.txt": "debug-events.*libinput record",
    "evemu-description.desc": "describes a device .*evemu-record",
    "hid-recorder.hid": "hid-recorder.*USB.*/dev/input/mice",
    "json-events.json": "JSON.*CSV",
    "qemu-interrupts.log": "dump of registers.*-trace 'ps2_",
    "registers.log": "line 1: .*dump of registers.*-trace 'ps2_",
    "reporting-off.log": "never sent F4",
    "signs.log": "line 2: .*signs seem to be printed apart",
    "touchpad-six.txt": "touchpad.*psmouse.proto",
    "usb-text.txt": "usbmon.*/dev/input/mice",
    "vmmouse.log": "VMware.*vmport=off",
}


def figures(info):
    return info["dx"], info["dy"], info["wheel"], *info["presses"].values()


@pytest.mark.parametrize("name", READ)
def test_read_with_no_option(name):
    info = info_of(FOLDER / name)
    assert (figures(info), info["anomalies"]) == (READ[name], [])


@pytest.mark.parametrize("name", REFUSED)
def test_refused_by_name_with_the_route_that_works(name):
    with pytest.raises(InputError, match=REFUSED[name]):
        info_of(FOLDER / name)


@pytest.mark.parametrize(("name", "cause"), [("mixed-radix.log", "two"), ("usb-as-ps2.log", "USB")])
def test_refused_with_a_pattern_that_reads_it(name, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        info_of(FOLDER / name)
    pattern = shlex.split(re.search("--pattern ('.*?')", str(refusal.value))[1])[0]
    assert figures(info_of(FOLDER / name, pattern=pattern)) == (92, -22, 0, 1, 1, 0)


@pytest.mark.parametrize(
    ("name", "cause", "expected"),
    [
        ("keys-in-stream.log", "keyboard bytes", (173, 157, 0, 1, 1, 0)),
        ("qemu-empty-reads.log", "empty port", QEMU),
        ("sign-bits-never-set.log", "sign bits", (1784, -50, 0, 1, 1, 0)),
        ("stalls.log", "unread packets", (30, 20, 0, 0, 0, 0)),
    ],
)
def test_diagnosed(name, cause, expected):
    info = info_of(FOLDER / name)
    assert (info["main_cause"], figures(info)) == (cause, expected)


def test_what_the_driver_made_of_the_empty_port():
    (anomaly,) = info_of(FOLDER / "qemu-empty-reads.log")["anomalies"]
    assert "40 packets and 20 presses" in anomaly["cause"]


@pytest.mark.parametrize(
    "stamp",
    [
        "[{s:5}.{us}] ",
        "kern  :debug : [{s:5}.{us}] ",
        "[{s:5}.{us} <    0.000068>] ",
        "7,345,{s}{us},-;",
        "<7>[{s:5}.{us}] ",
        "Jan 03 16:01:{s:02}.{us} host kernel: ",
        "Jan  3 16:01:45 host kernel: [{s:5}.{us}] ",
        "2027-01-03T16:01:{s:02},{us}+00:00 ",
    ],
)
def test_each_form_of_dmesg_keeps_its_times(tmp_path, stamp):
    def restamped(match):
        return stamp.format(s=int(match[1]), us=match[2])

    text = re.sub(r"\[ *(\d+)\.(\d+)\] ", restamped, (FOLDER / "linux-dmesg.txt").read_text())
    (tmp_path / "log").write_text(text)
    assert info_of(tmp_path / "log")["duration_s"] == 14.912682


def test_dmesg_through_a_pipe():
    result = run_wsbe("trace", "dump", "-", input=(FOLDER / "linux-dmesg.txt").read_text())
    assert (len(result.stdout.splitlines()), "skipped" in result.stdout) == (57, False)
    assert "i8042.unmask_kbd_data=1" in result.stderr


def test_two_devices_play_as_one_drag():
    with open_trace(FOLDER / "two-mice.yml") as trace:
        moves = [chunk.data[:2] for chunk in trace if chunk.data and chunk.data[1]]
    assert moves == [b"\x09\x0a"] * 10


def test_a_touchpad_beside_a_mouse_is_named():
    with open_trace(FOLDER / "mouse-and-pad.yml") as trace:
        assert "touchpad" in trace.source.notes[0]


def test_the_handshakes_settings_reach_the_header():
    with open_trace(FOLDER / "qemu-resolution.log") as trace:
        assert (trace.header.resolution, trace.header.scaling) == (3, None)
