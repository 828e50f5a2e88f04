"""Styles in which a plausible reading is a wrong one."""

import re
import shlex

import pytest

import wsbe
from fakeos.errors import InputError
from tests.support.hands import Report, hand, packet, totals
from tests.support.trace_texts import BOOT, info_of, summed

GESTURE = [Report(0, 0), *hand(2, strokes=4), Report(0, 0, 2), Report(0, 0)]
BUTTONS = ("LEFT", "RIGHT", "MIDDLE")


@pytest.fixture
def info(tmp_path):
    def of(style, before="", reports=GESTURE, **options):
        lines = []
        for report in reports:
            data, held = packet(report), "(held)" if report.buttons else ""
            letters = "".join(c if report.buttons >> at & 1 else "-" for at, c in enumerate("LRM"))
            fields = {"hex": data.hex(" "), "held": held, "letters": letters, **report._asdict()}
            fields |= {"word": " RIGHT" if report.buttons == 2 else "", "left": report.buttons & 1}
            fields |= {"echo": f"mouse: {data.hex(' ')} {held}\n" if held else ""}
            names = [name for at, name in enumerate(BUTTONS) if report.buttons >> at & 1]
            flags = [f"{name}_BUTTON" for name in names] + ["ALWAYS_ONE"]
            flags += ["Y_SIGN"] if report.dy > 0 else []
            states = (f"{name}={'down' if name in names else 'up'}" for name in BUTTONS)
            fields |= {"names": " ".join(names), "flags": " | ".join(flags), "up": -report.dy}
            fields |= {"states": " ".join(states), "number": int.from_bytes(data, "little")}
            fields |= {"click": "Left button pressed\n" if report.buttons & 1 else ""}
            fields |= {"right": report.buttons >> 1 & 1, "middle": report.buttons >> 2}
            fields |= {"dots": letters.replace("-", ".")}
            fields |= {"across": abs(report.dx), "along": abs(report.dy)}
            fields |= {"xs": int(report.dx < 0), "ys": int(report.dy > 0)}
            fields |= {"way": "west" if report.dx < 0 else "east", "case": "lL"[report.buttons & 1]}
            lines.append(style.format(*data, **fields))
        (tmp_path / "log").write_text(before + "".join(lines))
        return info_of(tmp_path / "log", **options)

    return of


@pytest.mark.parametrize(
    "style",
    [
        "MOUSE: {0}|MOUSE: {1}|MOUSE: {2}|",
        "mouse h={1:02x} v={2:02x} s={0:02x}\n",
        "mouse: flags={0:02x} dx={dx} dy={dy}\n",
        "mouse: dx={dx} dy={dy} [{letters}]\n",
        "mouse: {hex} {buttons}\n",
        "mouse: {0:03o} {1:03o} {2:03o}\n",
        "mouse: {hex} {held}\n",
        "mouse: {hex}\n{echo}",
        "mouse raw: {hex}\nmouse queued: {hex}\n",
        "in 64 -> 3d\nin 60 -> {0:02x}\nin 60 -> {1:02x}\nin 64 -> 3d\nin 60 -> {2:02x}\n",
        "mouse <- eb\nmouse -> fa\nmouse -> {0:02x}\nmouse -> {1:02x}\nmouse -> {2:02x}\n",
        "mouse: 0{0:o} 0{1:o} 0{2:o}\n",
        "flags {0:02x}\nx {1:02x}\ny {2:02x}\n",
        "st=3d {0:02x}\nst=1d 1e\nst=3d {1:02x}\nst=3d {2:02x}\n",
    ],
)
def test_read(info, style):
    assert summed(info(style)) == totals(GESTURE)


@pytest.mark.parametrize(
    ("style", "message"),
    [
        ("mouse {0:02x} {2:02x} {1:02x}\n", "y comes before x.*{b0:x} {b2:x} {b1:x}"),
        ("mouse {1:02x} {2:02x} {0:02x}\n", "printed last.*{b1:x} {b2:x} {b0:x}"),
        ("mouse: dx={dx} dy={dy}\n", "no buttons"),
        ("mouse: dx={dx} dy={dy}\n{click}", "on lines of their own"),
        ("mouse: dx={dx} dy={up}\n", "{dy_up} for {dy} if y counts up"),
        ("mouse: dx={across} dy={along} p={xs} q={ys} btn={buttons}\n", "signs .* apart"),
        ("mouse: dx={across} dy={along} negative=0 btn={buttons}\n", "signs .* apart"),
        ("mouse: dx={across} {way} dy={along} btn={buttons}\n", "signs .* apart"),
        ("mouse: flags={0:#04x} dx={across} dy={along}\n", "sign bits disagree"),
        ("mouse: dx={dx} dy={dy} [{case}mr]\n", "case of their letters"),
    ],
)
def test_refused(info, style, message):
    with pytest.raises(InputError, match=message):
        info(style)


@pytest.mark.parametrize(
    "style",
    [
        "mouse {2:02x}{1:02x}{0:02x}\n",
        "mouse packet {number:#010x}\n",
        "mouse: {number}\n",
        "mouse: dx={dx} dy={up} xsign={xs} ysign={ys} btn={buttons}\n",
        "mouse: btn={buttons} dx={1} dy={2}\n",
        "mouse: dx={dx} dy={dy} left={left}{word}\n",
        "mouse: dx={dx} dy={dy} {names}\n",
        "mouse: dx={dx} dy={dy} {states}\n",
        "MouseState {{ flags: {flags}, x: {dx}, y: {up} }}\n",
        "mouse dx={dx} dy={dy} btn={dots}\n",
        "mouse dx={dx} dy={dy} buttons={left},{right},{middle}\n",
        "mouse flags {0:#x}\nmouse dx {dx} dy {up}\n",
        "st {0:02x}\nmx {dx}\nmy {up}\n",
        "mouse byte 0 = {0:08b}\nmouse byte 1 = {1}\ntick\nmouse byte 2 = {2}\n",
        "Mouse dx: {dx}\nMouse dy: {dy}\nMouse buttons: {buttons}\n",
    ],
)
def test_refused_with_a_pattern_that_reads_it(info, style):
    with pytest.raises(InputError) as refusal:
        info(style)
    pattern = shlex.split(re.search("--pattern ('.*?')", str(refusal.value))[1])[0]
    assert summed(info(style, pattern=pattern)) == totals(GESTURE)


@pytest.mark.parametrize("lag", [2, 5])
@pytest.mark.parametrize("length", [40, 2000])
def test_packets_that_a_queue_prints_again_later(tmp_path, lag, length):
    reports = [Report(at % 23 - 9, at % 7, at // 10 % 2) for at in range(length)]
    lines = []
    for start in range(0, length, lag):
        batch = [packet(report).hex(" ") for report in reports[start : start + lag]]
        lines += [f"mouse {label}: {data}\n" for label in ("in", "out") for data in batch]
    (tmp_path / "log").write_text("".join(lines))
    assert summed(info_of(tmp_path / "log")) == totals(reports)


def test_positions_that_fit_in_a_byte_are_not_counts(tmp_path):
    reports = [Report(at % 5 - 3, at % 3, at // 10 % 2) for at in range(30)]
    x, y, beside, alone = 90, 40, "", ""
    for report in reports:
        x, y, data = x + report.dx, y + report.dy, packet(report)
        beside += f"mouse {data.hex(' ')} -> {x},{y}\n"
        alone += f"mouse flags={data[0]:#04x} x={x} y={y}\n"
    (tmp_path / "beside").write_text(beside)
    (tmp_path / "alone").write_text(alone)
    assert summed(info_of(tmp_path / "beside")) == totals(reports)
    with pytest.raises(InputError, match="motion or positions"):
        info_of(tmp_path / "alone")


def test_a_boot_message_of_the_same_shape(info):
    assert summed(info("{hex}\n", "100000 7fe0000 1\n")) == totals(GESTURE)


def test_any_number_of_other_lines_may_come_first(info):
    setup = "".join(f"mouse: sent {command} got 0xfa\n" for command in ("0xff", "0xf6", "0xf4"))
    ticks = "".join(f"timer: tick {number}\n" for number in range(60_000))
    assert summed(info("mouse: {hex}\n", setup + ticks)) == totals(GESTURE)


def test_a_radix_that_only_a_late_line_shows(info):
    slow = [Report(1, -1)] * 2000
    assert info("mouse: {0:x} {1:x} {2:x}\n", reports=[*slow, Report(26, 0)])["dx"] == 2026
    with pytest.raises(InputError, match=r"line 2001: .*two ways"):
        info("mouse: {0:x} {1:x} {2:x}\n", reports=[*slow, Report(18, 0)])


@pytest.mark.parametrize(
    ("style", "message"),
    [
        ("mouse: dx={dx} dy={dy} left={left}{word}\n", "line 2001: .*buttons in words"),
        ("mouse: dx={dx} dy={dy} right={right}\n{click}", "line 2003: .*lines of their own"),
    ],
)
def test_a_click_in_words_that_only_a_late_line_shows(info, style, message):
    reports = [*[Report(-1, 1)] * 2000, Report(0, 0, 2), Report(0, 0, 1)]
    with pytest.raises(InputError, match=message):
        info(style, reports=reports)


@pytest.mark.parametrize(
    "style", ["mouse: {hex}\n", "{hex}\n", "m {0:02x}\nm {1:02x}\nm {2:02x}\n"]
)
@pytest.mark.parametrize("reports", [[(5, 0, 0), (64, 0, 0), (130, 0, 1)], [(144, -129, 0)] * 2])
def test_padded_pairs_with_no_letter_are_hex_however_far_they_move(info, style, reports):
    reports = [Report(*report) for report in reports]
    assert summed(info(style, reports=reports)) == totals(reports)


def test_a_guessed_direction_is_said_with_the_pattern_for_the_other(info, tmp_path):
    info("mouse: dx={dx} dy={up} btn={buttons}\n")
    with pytest.warns(UserWarning, match="taking dy to count down") as warnings:
        wsbe.Simulator().replay(tmp_path / "log")
    pattern = shlex.split(re.search("--pattern ('.*?')", str(warnings[0].message))[1])[0]
    assert summed(info_of(tmp_path / "log", pattern=pattern)) == totals(GESTURE)


PROSE = "The driver reads each byte from the port, and then it waits for the next one.\n\n" * 9
CODE = "def main():\n    screen = open_screen()\n    screen.fill(BLACK)\n    return screen\n" * 5


@pytest.mark.parametrize(
    "page",
    [
        PROSE + "The mouse sent 08 05 00 once.\n" + PROSE,
        "# Cases\n| case | bytes |\n|---|---|\n| a mouse | `08 01 00` |\n| a key | none |\n"
        + PROSE,
        CODE + "sim.mouse.drag((10, 10), (50, 10))\n" * 3,
        CODE + '{0: "fa 09 05 00 aa 00 fa 08 01 00"}, ["105 100 1", "sent f4", "105 100 0"]\n',
    ],
    ids=["prose", "Markdown", "code", "a name before a first byte"],
)
def test_a_page_in_which_a_line_has_numbers_is_no_log(tmp_path, page):
    (tmp_path / "page").write_text(page)
    with pytest.raises(InputError, match="not a mouse trace"):
        info_of(tmp_path / "page")


def test_one_packet_after_a_boot_log_is_read(info):
    assert info("mouse: {hex}\n", BOOT, reports=[Report(5, 0)])["dx"] == 5
