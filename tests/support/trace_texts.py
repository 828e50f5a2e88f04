"""Writes reports in each format as its own tool would, and reads the result back."""

from itertools import accumulate

from tests.support.hands import packet
from wsbe.traces import open_trace
from wsbe.traces.diagnosing.listing import examine

BOOT = """\
MyOS 0.3 booting
mem: 639 KB low, 31616 KB high
e820: 00000000 0009fc00 00000001
pci: 00:01.0 8086:7000 class 06
pci: 00:02.0 1234:1111 class 08
mac 08:00:27:1c:0a:3b
ps2: mouse reset -> fa aa 00
packets are flags, dx, dy
kbd: 1c
"""


def info_of(path, **options):
    with open_trace(path, **options) as trace:
        return examine(trace)[0]


def summed(info):
    return {key: info[key] for key in ("dx", "dy", "wheel", "presses")}


def kernel_log(reports, protocol, line="mouse: {bytes}\n", byte="{:02x}", between=" "):
    lines = [BOOT]
    for number, report in enumerate(reports):
        data = between.join(byte.format(value) for value in packet(report, protocol))
        lines.append(line.format(bytes=data, number=number, time=number / 100, report=report))
        if number % 7 == 3:
            lines.append("kbd: 9c\ntimer: tick 18\n")
    return "".join(lines)


def wire(reports, protocol):
    """(whether the host sent it, byte), from power-on."""
    rates = {0: [], 3: [200, 100, 80], 4: [200, 100, 80, 200, 200, 80]}[protocol]
    talk = [(0xFF, [0xFA, 0xAA, 0])]
    talk += [(byte, [0xFA]) for rate in rates for byte in (0xF3, rate)]
    talk += [(0xF2, [0xFA, protocol]), (0xE9, [0xFA, 0x08, 2, 100]), (0xF4, [0xFA])]
    for command, reply in talk:
        yield True, command
        yield from ((False, byte) for byte in reply)
    yield from ((False, byte) for report in reports for byte in packet(report, protocol))


def qemu(reports, protocol, stamp="{:d}@1700000000.{:06}:"):
    lines = ["ps2_mouse_reset 0x55aa10"]
    for number, (from_host, byte) in enumerate(wire(reports, protocol)):
        if from_host:
            lines += ["pckbd_kbd_write_command 0xd4", f"ps2_write_mouse 0x55aa10 val {byte}"]
        else:
            lines += ["ps2_read_data 0x55aa10", f"pckbd_kbd_read_data 0x{byte:02x}"]
        if number % 5 == 0:
            lines += ["pckbd_kbd_read_status 0x1d", "ps2_read_data 0x55bb20"]
            lines += ["pckbd_kbd_read_data 0x1e"]
    return "".join(f"{stamp.format(77, at)}{line}\n" for at, line in enumerate(lines))


def i8042(reports, protocol):
    lines = ["usb 1-1: new device 08 01 00"]
    for number, (from_host, byte) in enumerate(wire(reports, protocol)):
        if from_host:
            lines += ["d4 -> i8042 (command)", f"{byte:02x} -> i8042 (parameter)"]
        else:
            lines += [f"{byte:02x} <- i8042 (interrupt, 1, 12)"]
        if number % 5 == 0:
            lines += ["1e <- i8042 (interrupt, 0, 1)", "** <- i8042 (interrupt, 0, 1)"]
    return "".join(
        f"[{9 + at / 1000:12.6f}] i8042: [{at}] {line}\n" for at, line in enumerate(lines)
    )


def sigrok(reports, protocol):
    lines = []
    for from_host, byte in [(False, 0xAA), (False, 0), *wire(reports, protocol)]:
        lines += ['req: "Host RTS" "HRTS" "H"'] * from_host
        lines += ['bit: "1"', f'word: "Data: {byte:02x}" "D: {byte:02x}" "{byte:02x}"']
    return "".join(f"{at}0-{at}9 ps2: {line}\n" for at, line in enumerate(lines))


def ps2emu(reports, protocol):
    lines = enumerate(wire(reports, protocol))
    return "# ps2emu-record V1\nT: A\n" + "".join(
        f"E: {at * 1200:<10} {'RS'[from_host]} {byte:02x}\n" for at, (from_host, byte) in lines
    )


def events(reports):
    """(microseconds, type, code, value)"""
    held = 0
    for number, (dx, dy, buttons, wheel) in enumerate(reports):
        frame = [(2, 0, dx), (2, 1, dy), (2, 8, -wheel), (2, 11, -wheel * 120)]
        frame = [event for event in frame if event[2]]
        for bit in range(3):
            if (buttons | held) >> bit & 1:
                frame.append((1, 0x110 + bit, (buttons >> bit & 1) * (1 + (held >> bit & 1))))
        held = buttons
        yield from ((number * 8000, *event) for event in [*frame, (0, 0, 0)])


def evemu(reports, protocol=None):
    return "# EVEMU 1.3\nN: Mouse\nB: 00 0b 00 00 00 00 00 00 00\n" + "".join(
        f"E: {time / 1e6:.6f} {kind:04x} {code:04x} {value:04d}\t# comment\n"
        for time, kind, code, value in events(reports)
    )


def evtest(reports, protocol=None):
    lines = ["Testing ... (interrupt to exit)"]
    for time, kind, code, value in events(reports):
        start = f"Event: time {1750000000 + time // 10**6}.{time % 10**6:06}, "
        if kind:
            lines += [start + "type 4 (EV_MSC), code 4 (MSC_SCAN), value 9000a"] * (kind == 1)
            lines += [start + f"type {kind} (EV), code {code} (CODE), value {value}"]
        else:
            lines += [start + "-------------- SYN_REPORT ------------"]
    return "\n".join(lines) + "\n"


def libinput(reports, protocol=None):
    return "version: 1\ndevices:\n- node: /dev/input/event1\n  events:\n  - evdev:\n" + "".join(
        f"    - [{time // 10**6:3}, {time % 10**6:6}, {kind:3}, {code:3}, {value:7}] # event\n"
        for time, kind, code, value in events(reports)
    )


def csv(reports, protocol=None):
    xs = accumulate((report.dx for report in reports), initial=500)
    ys = accumulate((report.dy for report in reports), initial=400)
    rest = [(0, 0)] + [(report.buttons, report.wheel) for report in reports]
    return "time,x,y,buttons,wheel\n" + "".join(
        f"{number * 0.008:.3f},{x},{y},{buttons},{wheel}\n"
        for number, (x, y, (buttons, wheel)) in enumerate(zip(xs, ys, rest, strict=True))
    )


def recording(reports, protocol):
    return f"wsbe-trace 1\nprotocol {protocol}\n" + "".join(
        f"{number / 100} mouse {packet(report, protocol).hex(' ')}\n"
        for number, report in enumerate(reports)
    )


TEXTS = {
    "wsbe": recording,
    "hex": kernel_log,
    "qemu": qemu,
    "i8042": i8042,
    "sigrok": sigrok,
    "ps2emu": ps2emu,
    "evemu": evemu,
    "evtest": evtest,
    "libinput": libinput,
    "csv": csv,
}
