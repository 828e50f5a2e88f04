"""Prints gestures as kernels do, in a random style."""

from random import Random
from typing import NamedTuple

from tests.support.hands import Report, hand, packet

LABELS = ["mouse: ", "[PS2] Mouse packet: ", "aux ", "irq12 ", "psm0: ", "ps2: got ", "", "M> "]
PREFIXES = [
    "", "", "", "[{time:12.6f}] ", "{number} ", "#{number} ", "t={ticks}ms ", "[cpu{cpu}] ",
    "[DEBUG] drivers/ps2.c:142: ", "[{task}] ", "10:20:{time:06.3f} ", "[{ticks:8}] ",
]  # fmt: skip
RADIXES = ["{:02x}", "{:02X}", "{:x}", "0x{:x}", "{:#04x}", "0x{:08X}", "{:d}", "{:3d}", "{:08b}"]
NAMES = [
    ("b0", "b1", "b2", "b3"), ("byte1", "byte2", "byte3", "byte4"), ("flags", "x", "y", "z"),
    ("status", "dx", "dy", "dz"), ("p[0]", "p[1]", "p[2]", "p[3]"),
    ("hdr", "rel_x", "rel_y", "wheel"),
]  # fmt: skip
EXTRAS = [
    " seq={number}", " left={left} right={right}", " pos=({x}, {y})", " -> ({dx}, {dy})",
    " ctl=0x3d", " btn={buttons}", " L={is_left}", " ok", " irq=12", "{pressed}",
]  # fmt: skip
BYTE_LINES = ["{0}", "data={0}", "st=3d data={0}", "data={0} cycle={cycle}", "byte {cycle}: {0}"]
OTHER_LINES = [
    "timer: tick {ticks}", "kbd: scancode 0x1e", "sched: switch to pid {cpu}", "",
    "heap: alloc 64 bytes at 0x{ticks:08x}", "wm: redraw 3 windows",
]  # fmt: skip
BOOT = "MyOS 0.3 booting\nmem: 639 KB low\npci: 00:01.0 8086:7000 class 06\nps2: mouse id 0\n"


class Log(NamedTuple):
    text: str
    reports: list[Report]
    has_bytes: bool
    """Whether all the raw bytes are printed, and not just what the driver made of them."""


def gesture(random, protocol):
    reports = hand(random.random(), strokes=random.randint(1, 5))
    if random.random() < 0.15:  # A violent hand, with counts of up to 255.
        reports = [Report(*(max(-255, min(255, 9 * n)) for n in r[:2]), r[2]) for r in reports]
    for button in random.sample([1, 2, 4], random.randint(0, 3)):
        reports += [Report(0, 0, button), Report(random.randint(-2, 2), 1, button), Report(0, 0)]
    return reports + [Report(0, 0, 0, random.choice((-1, 1, 1))) for _ in range(3) if protocol]


def random_log(seed):
    random = Random(seed)
    protocol = random.choice((0, 0, 3))
    reports = gesture(random, protocol)
    kind = random.choice([_listed, _listed, _named, _named, _bytewise, _decoded])
    start, body = random.choice(PREFIXES) + random.choice(LABELS), kind(random, protocol)
    noise = random.choice((0, 0, 0.1, 0.5))
    lines, x, y = [], 512, 384
    for report in reports:
        x, y = min(max(x + report.dx, 0), 1023), min(max(y + report.dy, 0), 767)
        values = report._asdict() | {"x": x, "y": y}
        values |= {"left": report.buttons & 1, "right": report.buttons >> 1 & 1}
        values |= {"is_left": str(bool(report.buttons & 1)).lower()}
        values |= {"pressed": " LEFT" if report.buttons & 1 else ""}
        for line in body(packet(report, protocol), report):
            values |= {
                "number": len(lines),
                "ticks": 4000 + 3 * len(lines),
                "time": len(lines) / 500,
            }
            values |= {"cpu": random.randrange(2), "task": random.choice(("idle", "shell"))}
            lines.append((start + line).format(**values))
            if random.random() < noise:
                lines.append(random.choice(OTHER_LINES).format(**values))
    text = random.choice(("", BOOT)) + "".join(line + "\n" for line in lines)
    return Log(text, reports, kind is not _decoded)


def _radixes(random):
    """A function from a packet to its printed numbers."""
    first = counts = random.choice(RADIXES)
    if random.random() < 0.3:
        first, counts = random.choice(RADIXES[:5]), random.choice(("{:d}", "{:4d}"))
    is_signed = counts.endswith("d}") and random.random() < 0.5

    def printed(data):
        signs = [data[0] & 0x10, data[0] & 0x20, data[-1] & 0x80]
        rest = [b - 256 if is_signed and s else b for b, s in zip(data[1:], signs, strict=False)]
        return [first.format(data[0]), *map(counts.format, rest)]

    return printed


def _extras(random):
    return "".join(random.sample(EXTRAS, random.choice((0, 0, 1, 2))))


def _listed(random, protocol):
    printed, extras = _radixes(random), _extras(random)
    between, around = random.choice((" ", ", ", "\t", " | ")), random.choice(("%s", "%s", "[%s]"))
    return lambda data, _: [around % between.join(printed(data)) + extras]


def _named(random, protocol):
    printed, extras, names = _radixes(random), _extras(random), random.choice(NAMES)
    order = list(range(4 if protocol else 3))
    if random.random() < 0.5:
        random.shuffle(order)
    between, sign = random.choice((" ", ", ")), random.choice(("=", ": ", " = "))
    return lambda data, _: [
        between.join(names[i] + sign + printed(data)[i] for i in order) + extras
    ]


def _bytewise(random, protocol):
    radix, line = random.choice(RADIXES), random.choice(BYTE_LINES)
    return lambda data, _: [line.format(radix.format(b), cycle=at) for at, b in enumerate(data)]


def _decoded(random, protocol):
    fields = ["dx={dx}", "dy={dy}", random.choice(("buttons={buttons}", "btn=0x{buttons:02x}"))]
    fields += ["wheel={wheel}"] if protocol else []
    random.shuffle(fields)
    return lambda *_: [" ".join(fields)]
