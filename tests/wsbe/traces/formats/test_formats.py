import codecs
import os
import subprocess
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fakeos.errors import InputError
from tests.support import trace_texts
from tests.support.hands import Report, hand, stream, totals
from tests.support.tools import DATA, need
from tests.support.trace_texts import TEXTS, info_of, kernel_log, summed
from wsbe.traces import open_trace
from wsbe.traces.formats.chunk import Device

HAND = hand(1, strokes=4)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("traces") / "trace"

    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def mouse_bytes(path, **options):
    with open_trace(path, **options) as trace:
        return b"".join(chunk.data for chunk in trace if chunk.device is Device.MOUSE)


def with_clicks(seed, protocol):
    random, reports = Random(seed), hand(seed, strokes=3)
    for button in (2, 4):
        reports += [Report(0, 0, button), Report(1, 0, button), Report(0, 0)]
    return reports + [Report(0, 0, 0, random.randint(-3, 3)) for _ in range(3) if protocol]


@pytest.mark.parametrize("format", ["raw", *TEXTS])
@settings(max_examples=20)
@given(st.integers(0, 10_000), st.sampled_from([0, 3, 4]))
def test_round_trip(saved, format, seed, protocol):
    reports = with_clicks(seed, protocol)
    info = info_of(saved(TEXTS.get(format, stream)(reports, protocol)))
    assert (info["format"], summed(info), info["anomalies"]) == (format, totals(reports), [])


@pytest.mark.parametrize("format", ["evemu", "evtest", "libinput", "csv"])
@settings(max_examples=20)
@given(
    st.lists(
        st.builds(Report, *[st.integers(-3000, 3000)] * 2, st.integers(0, 7), st.integers(-30, 30))
    )
)
def test_events_lose_no_motion_or_click_however_violent(saved, format, reports):
    reports = [Report(1, 0), *reports]
    assert summed(info_of(saved(TEXTS[format](reports)))) == totals(reports)


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


VARIANTS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "lf cr": lambda text: text.replace("\n", "\n\r"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "capitals": str.upper,
    "indented": each_line(lambda line: " \t " + line + "  "),
    "colours": each_line(lambda line: f"\x1b[1;32m{line[:6]}\x1b[0m{line[6:]}\x1b[K"),
    "pasted from a page": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
    "line noise first": lambda text: b"\xff\0\n" + text.encode(),
    "no last newline": str.rstrip,
    "a title in Latin-1": lambda text: b"# souris \xe9trange\n\n" + text.encode(),
}


@pytest.mark.parametrize("format", TEXTS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_files_as_people_save_them(saved, format, variant):
    text = TEXTS[format](HAND, 0)
    clean, varied = info_of(saved(text)), info_of(saved(VARIANTS[variant](text)))
    assert varied.pop("example")["bytes"] == clean.pop("example")["bytes"]
    assert varied == clean


@pytest.mark.parametrize("format", ["wsbe", "hex", "qemu", "i8042", "sigrok", "ps2emu"])
def test_a_file_cut_anywhere_keeps_its_whole_packets_and_invents_none(saved, format):
    reports = [Report(17 + number, -18) for number in range(9)]
    text, data = TEXTS[format](reports, 0), stream(reports)
    for cut in range(1, 60):
        found = mouse_bytes(saved(text[:-cut]))
        assert data.startswith(found), text[:-cut][-40:]
        assert len(found) >= len(data) - 12


@pytest.mark.parametrize("format", ["hex", "evemu", "evtest", "csv"])
def test_a_line_feed_after_a_cut_last_line_changes_nothing(saved, format):
    reports = [Report(0, 0, 1), *(Report(17 + number, -18) for number in range(9))]
    text = TEXTS[format](reports, 0)
    for cut in range(2, 90):
        bare = mouse_bytes(saved(text[:-cut]))
        assert mouse_bytes(saved(text[:-cut] + "\n")) == bare, text[:-cut][-40:]


def test_a_live_pipe_whose_first_bytes_mislead_is_refused():
    data, (output, feed) = stream(HAND, 3), os.pipe()
    os.write(feed, data[:3])
    with open_trace(f"/dev/fd/{output}", follow=True) as trace:
        os.write(feed, data[3:])
        os.close(feed)
        with pytest.raises(InputError, match="4 bytes; give --protocol 3"):
            list(trace)
    os.close(output)


STYLES = [
    {"line": "[{time:10.6f}] psm0: {bytes}\n", "byte": "0x{:02X}"},
    {"line": "12:00:{time:06.3f} RX {bytes}\n"},
    {"line": "packet {number}: [{bytes}]\n", "between": ", "},
    {"line": "mouse #{number} {bytes} dx={report.dx} dy={report.dy}\n"},
    {"line": "mouse: {bytes} -> ({report.dx}, {report.dy})\n"},
    {"line": "[MOUSE] {bytes}\n", "byte": "{:x}"},
    {"line": "m {bytes}\n", "byte": "0x{:x}", "between": ","},
    {"line": "{bytes}\n"},
    {"line": "{bytes}\n", "between": "\n"},
    {"line": "irq12: data={bytes}\n", "byte": "0x{:02x}", "between": "\nirq12: data="},
    {"line": "IRQ 12 got {bytes}\n", "byte": "{:02X}h", "between": "\nIRQ 12 got "},
    {"line": "mouse {bytes}\n", "between": ""},
    {"line": "mouse {bytes}\n", "between": ":"},
    {"line": "mouse {bytes}\n", "byte": "[{:02x}]", "between": ""},
    {"line": "mouse {bytes}\n", "byte": "b={:02x}"},
    {"line": 'read "{bytes}"\n', "byte": "\\x{:02x}", "between": ""},
    {"line": "{number:08} {bytes}\n", "byte": "0x{:02x}"},
    {"line": "{number:08}: {bytes}\n"},
    {"line": "mouse: {bytes}\n", "byte": "0x{:08x}"},
    {"line": "mouse {bytes}\n", "byte": "${:02X}"},
    {"line": "irq 12 {bytes}\n", "between": "\nirq 12 "},
    {"line": "ps2: data={bytes} status=21\n", "between": " status=21\nps2: data="},
    {"line": "aux status: 3d\naux data: {bytes}\n", "between": "\naux status: 3d\naux data: "},
    {"line": "mouse: {bytes}\nmouse: {number} packets so far\n"},
]


@pytest.mark.parametrize("style", STYLES, ids=lambda style: kernel_log(HAND[:1], 0, **style)[-36:])
@pytest.mark.parametrize("protocol", [0, 3])
def test_hex_as_kernels_print_it(saved, style, protocol):
    assert mouse_bytes(saved(kernel_log(HAND, protocol, **style))) == stream(HAND, protocol)


@pytest.mark.parametrize("protocol", [0, 3])
@pytest.mark.parametrize(
    "line",
    [
        lambda number, data: f"{number} {data.hex(' ')}\n",
        lambda number, data: f"[{['idle', 'shell', 'idle'][number % 3]}] mouse: {data.hex(' ')}\n",
        lambda _, data: "".join(
            f"mouse {n}: {b:02x}\n" for n, b in zip("fxyz", data, strict=False)
        ),
    ],
    ids=["numbered", "under a task's name", "a label for each byte"],
)
def test_hex_whose_labels_vary(saved, line, protocol):
    reports = hand(2, strokes=8)
    text = "".join(line(at, stream([report], protocol)) for at, report in enumerate(reports))
    assert mouse_bytes(saved(text)) == stream(reports, protocol)


@pytest.mark.parametrize("protocol", [0, 3, 4])
@pytest.mark.parametrize("reports", [HAND[:2], with_clicks(1, 3)])
def test_the_mouse_side_of_a_handshake_is_no_noise_and_tells_the_id(saved, protocol, reports):
    reports = [report._replace(wheel=report.wheel * bool(protocol)) for report in reports]
    data = bytes.fromhex(f"fa aa 00 {'fa ' * 7} {protocol:02} fa") + stream(reports, protocol)
    for content in (data, "".join(f"irq12: {byte:02x}\n" for byte in data)):
        info = info_of(saved(content))
        assert (info["protocol"], summed(info), info["anomalies"]) == (
            protocol,
            totals(reports),
            [],
        )


def test_hex_of_signed_chars(saved):
    assert mouse_bytes(saved("mouse 38 fffffffe 0xffffffff\n")).hex() == "38feff"


def test_hex_on_one_endless_line(saved):
    data = stream(hand(2, strokes=200))
    assert mouse_bytes(saved("booting\nmouse: " + data.hex(" "))) == data


def test_hex_under_related_labels_and_among_other_messages(saved):
    text = "mouse move: 08 01 00\n" * 5 + "mouse click: 09 00 00\ntickmouse move: 08 02 00\n"
    assert mouse_bytes(saved(text)).hex() == "080100" * 5 + "090000" + "080200"


def test_two_labels_that_both_fit_are_refused(saved):
    with pytest.raises(
        InputError, match=r"line 1: .*line 2 .*'left: {b0:x}.* or else .*'right: {b0:x}"
    ):
        info_of(saved("left: 08 01 00\nright: 08 02 00\n" * 5))


DUMPS = [
    "xxd", "xxd -g1", "xxd -g4 -u", "xxd -c3 -g1", "xxd -p", "xxd -i", "hexdump", "hexdump -C",
    "hexdump -x", "hexdump -b", "od", "od -x", "od -b", "od -tx1", "od -Ax -tx1z", "od -Ad -tx1",
    "od -tx4", "od -v -An -tx1", "od -tx1 -w3", "xxd -a", "xxd -e", "od --endian=big -tx2",
    "od --endian=big -tx4",
]  # fmt: skip


@pytest.mark.parametrize("command", DUMPS)
@pytest.mark.parametrize("protocol", [0, 3])
def test_dumps_by_the_real_tools(saved, command, protocol):
    need("xxd", package="xxd")
    need("hexdump", package="bsdextrautils")
    folding = [*HAND, *[Report(1, 0)] * 41, Report(0x41, -0x42), Report(-2, 3)]
    for reports in (folding, folding[:-1], HAND[:7], HAND[:3]):
        data = stream(reports, protocol)
        text = subprocess.run(command.split(), input=data, capture_output=True, check=True).stdout
        assert mouse_bytes(saved(text)) == data
        assert mouse_bytes(saved(VARIANTS["capitals"](text.decode()))) == data


def test_powershell_format_hex(saved):
    text = (
        "   Label: C:\\m.bin\n\n          Offset Bytes          Ascii\n"
        "0000000000000000 08 01 00 08 02 00 08 03 00 08 04 00 08 05 00 08 .. 12 ...\n"
        "0000000000000010 06 00                                           ..\n"
    )
    assert mouse_bytes(saved(text)) == stream([Report(dx, 0) for dx in range(1, 7)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Trial 3\n\nT (ms);X;Y;Left;Right\n0;1,4;2;0;0\n8;3,6;2;1;0\n;;;;\n16;9;7;0;1\n",
            (8, 5, 1, 1),
        ),
        ('"timestamp"\t"dx"\t"dy"\t"buttons"\n0.5\t3\t4\tleft+right\n0.6\t-1\t\t\n', (2, 4, 1, 1)),
        (
            "time,button,state,x,y\n2024-01-01T10:00:00.5,Left,Pressed,5,5\n"
            "2024-01-01T10:00:00.6,NoButton,Drag,9,5\n2024-01-01T10:00:00.7,Left,Released,9,6\n",
            (4, 1, 1, 0),
        ),
        (
            "t,event,x,y,button,pressed\n0,click,1,1,Button.left,True\n0.1,move,2,1,,\n"
            "0.2,click,3,1,Button.left,False\n",
            (2, 0, 1, 0),
        ),
        ("t,x,y,type\n0,1,1,mousedown\n0.1,2,1,mouseup\n0.2,2,1,keydown\n", (1, 0, 1, 0)),
        ("t,x,y,event\n0,1,1,click\n0.1,1,1,click\n0.2,1,2,right click\n", (0, 1, 2, 1)),
        ("```\nt,x,y,LMB,RMB\n0,1,1,1.0,0.0\n0.1,1,1,0.0,1.0\n```\n", (0, 0, 1, 1)),
        ('x,y,left,note\npx,px,,\n1,1,0,"a\nb"\n3,1,1,\n', (2, 0, 1, 0)),
        ("event,x,y,t\nmove,1,1,0.5\ndown,3,1,\nTotal,4,2,0.5\n", (2, 0, 1, 0)),
        ("t,x,y,buttons\n0,1.250,500,0x00\n0.1,3.250,500,0x03\n", (2, 0, 1, 1)),
    ],
)
def test_csv_dialects(saved, text, expected):
    info = info_of(saved(text))
    assert (info["dx"], info["dy"], info["presses"]["left"], info["presses"]["right"]) == expected


def test_csv_starts_the_pointer_and_says_what_it_guessed(saved):
    with open_trace(saved("time,x,y,buttons,note\n1000,30,40,0,a\n1016,31,40,0,b\n")) as trace:
        assert [chunk.time for chunk in trace] == [0, 16_000]
        assert trace.header.pointer == (30, 40)
        assert "milliseconds" in trace.source.notes[1]


@pytest.mark.parametrize(
    ("start", "step"), [(0.0, 0.008), (1234.5, 8), (0, 8000), (17 * 10**17, 8 * 10**6)]
)
def test_csv_times_in_any_unit(saved, start, step):
    text = "time,x,y\n" + "".join(f"{start + at * step},{at},0\n" for at in range(26))
    assert info_of(saved(text))["duration_s"] == pytest.approx(0.2, abs=1e-5)


def test_csv_deltas_beside_positions_are_no_wheel(saved):
    info = info_of(saved("x,y,dx,dy,left\n5,5,0,0,0\n5,0,0,-5,0\n5,0,0,-3,0\n"))
    assert (info["dy"], info["wheel"]) == (-5, 0)


def test_events_are_encoded_for_the_id_that_is_asked_for(saved):
    assert mouse_bytes(saved("dx,dy\n5,0\n"), protocol=0) == b"\x08\x05\x00"


def test_a_click_within_one_evdev_frame_is_kept(saved):
    text = "E: 0.1 0001 0110 1\nE: 0.1 0001 0110 0\nE: 0.1 0000 0000 0\nE: 0.2 0002 0000 5\n"
    info = info_of(saved(text))
    assert (info["presses"]["left"], info["packets"], info["dx"]) == (1, 3, 5)


def test_times_start_at_zero_never_go_back_and_never_leap(saved):
    text = "".join(
        f"[{time}] mouse: 08 01 00\n" for time in ("50.25", "50.50", "0.10", "99999999.00")
    )
    with open_trace(saved(text)) as trace:
        assert [chunk.time for chunk in trace] == [0, 250_000, 250_000, 3_600_250_000]


@pytest.mark.parametrize("stamp", ["", "2025-01-02T03:04:05.{1:06}Z "])
def test_qemu_with_other_time_stamps(saved, stamp):
    assert mouse_bytes(saved(trace_texts.qemu(HAND, 3, stamp))) == stream(HAND, 3)


def test_qemu_with_the_controller_events_alone(saved):
    path = DATA / "traces" / "qemu-trace.log"
    lines = [line for line in path.read_text().splitlines(True) if line.startswith("pckbd")]
    assert mouse_bytes(saved("".join(lines))) == mouse_bytes(path)


def test_a_hot_plug_and_the_new_handshake_after_it(saved):
    scroll = [Report(1, 0, 0, -1)] * 3
    text = trace_texts.ps2emu(scroll, 3) + "E: 99000 R aa\nE: 99001 R 00\n"
    info = info_of(saved(text + trace_texts.ps2emu(scroll, 3)))
    assert (info["packets"], info["wheel"], info["bytes_skipped"]) == (6, -6, 0)
    assert [anomaly["fault"] for anomaly in info["anomalies"]] == ["hot plug"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("serial.log", (25, -154, 37, 1, 1, 1)), ("qemu-trace.log", (23, 191, 58, 1, 1, 0))],
)
def test_real_recordings(name, expected):
    info = info_of(DATA / "traces" / name)
    assert (info["packets"], info["dx"], info["dy"], *info["presses"].values()) == expected


FULL_ROW = " 0108 0800 0001 0108 0800 0001 0108 0800\n"
REFUSALS = {
    "empty": (b"", "empty"),
    "blank": ("\n \n", "empty"),
    "half a packet": (b"\x08\x05", "no whole packet"),
    "prose": ("Dear reader,\nthis is a letter of 28 words.\n", "line [12]: not a mouse trace"),
    "a boot log": (trace_texts.BOOT, "line .*not a mouse trace"),
    "source code": ((DATA.parent / "support" / "tools.py").read_text(), "line .*not a mouse trace"),
    "a page": ('<p>\n<a href="x">\nhello\n' * 60, "line 1: not a mouse trace"),
    "random bytes": (Random(1).randbytes(5000), "not a mouse trace"),
    "a picture": ((DATA / "reference" / "drag.png").read_bytes(), "not a mouse trace"),
    "hashes": ((DATA / "reference" / "drag.crc32").read_text(), "line 1: not a mouse trace"),
    "both sizes": (b"\x08" * 120, "both 3-byte and 4-byte"),
    "a touchpad": ("pad: 90 4b 2f c0 11 d2\n" * 9, "line 1: a Synaptics"),
    "a tablet": ("E: 0.1 0001 0110 1\nE: 0.1 0003 0000 812\n", "line 2: absolute"),
    "a keyboard": ("E: 0.1 0001 001e 1\nE: 0.1 0000 0000 0\n", "no mouse input"),
    "a damaged event": ("E: 0.1 0002 0000 1\nE: 0.2 0002 x\n", "line 2: cannot read"),
    "a cut event before others": ("E: 0.1 0002 00\nE: 0.2 0002 0000 1\n", "line 1: cannot read"),
    "a stray quote": ('t,x,y,note\n0,1,1,"a\n1,2,2,"b"\n2,5,5,b\n', "line 2: a quote"),
    "a long row": (f"t,x,y,note\n0,1,1,{'word ' * 3000}\n1,2,2,b\n", "line 2: .*longer than"),
    "a vast motion": ("E: 0.1 0002 0000 2000000000\n", "line 1: .*at most"),
    "half of QEMU's": ("ps2_write_mouse 0x5 val 244\n", "pckbd"),
    "a cell": ("t,x,y\n0,1,1\n1,one,1\n", "line 3: 'one' is not a number"),
    "fractions of a screen": ("t,x,y\n0,0.5,0.25\n1,0.51,1\n", "line 2: .*0 to 1"),
    "thousands": ('t,x,y\n0,"1,200",1\n', "line 2: '1,200' may be"),
    "thousands with a point": ("t;x;y\n0;990;1\n1;1.200;1\n", "line 3: '1.200' may be"),
    "a button's number": ("t,x,y,event,button\n0,1,1,down,0\n", "line 2: .*button's name"),
    "times of day": ("08:12:33\n08:15:01\n" * 9, "line 1: "),
    "a few random bytes": (Random(3).randbytes(60), "not a mouse trace"),
    "clicks under another name": ("t,x,y,what\n0,1,1,click\n", "line 1: .*'what'.*buttons"),
    "od -c": ("0000000  \\b 001  \\0  \\b 002  \\0   (   A 377  \\b 001  \\0\n", "od -v -tx1"),
    "a short row": ("t,x,y\n0,1,1\n1,2\n2,3,3\n", "line 3: 2 cells"),
    "a missing row": (f"0000000{FULL_ROW}0000010{FULL_ROW}0000030{FULL_ROW}", "line 3: offset"),
    "a fold of no radix": (f"0000000{FULL_ROW}*\n0000100\n", "line 2: .*octal or hex"),
    "a fold of no offsets": (" 08 01 00 00\n*\n 08 02 00 00\n", r"line 2: .*'\*'"),
    "a later version": ("wsbe-trace 3\n", "line 1: this version"),
    "a bad setting": ("wsbe-trace 1\nmode big\n", "line 2: mode"),
    "a bad line": ("wsbe-trace 1\n0.1 mouse 08 0x\n", "line 2: expected"),
    "time going back": ("wsbe-trace 1\n2 wait\n1 wait\n", "line 3: the time goes back"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_refusals_name_the_cause_and_the_line(saved, case):
    content, message = REFUSALS[case]
    with pytest.raises(InputError, match=message):
        info_of(saved(content))


def test_the_format_can_be_overruled(saved):
    path = saved(b"8 0")
    assert mouse_bytes(path, format="RAW", protocol=0) == b"8 0"
    with pytest.raises(InputError, match="one of wsbe, raw"):
        info_of(path, format="pcap")
