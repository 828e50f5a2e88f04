"""Feeds the trace readers damaged files: `python -m tests.fuzz.traces [SECONDS] [SEED]`.

Anything but a result or a one-line InputError fails, as does a file that takes seconds to read.
"""

import faulthandler
import io
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from fakeos.errors import InputError
from tests.support.hands import hand, stream
from tests.support.print_styles import random_log
from tests.support.tools import DATA
from tests.support.trace_texts import TEXTS
from wsbe.traces import open_trace
from wsbe.traces.diagnosing.dump import dump_lines
from wsbe.traces.diagnosing.listing import examine, info_lines
from wsbe.traces.formats.faults import FaultPlan, inject
from wsbe.traces.formats.recognition import FORMATS
from wsbe.traces.formats.writers import write_recording
from wsbe.traces.preparing import one_by_one

HANG_S = 30
PATTERNS = [
    "{byte:x}",
    "{time:f}{}{b0:x} {b1:x} {b2:x}",
    "{dx:d},{dy:d},{buttons:d}",
    "{x:f} {y:f}",
]
WORDS = [
    *b'\n \r \0 * " , ; : . - # 0x fa aa ff nan inf 1e999 -1 999999999999 \x1b[ \xff\xfe'.split(
        b" "
    ),
    *(word.encode() for word in ("٣", "²", "İ", "\x85", " ", "\t", "wait", "protocol 3\n")),
]


def seeds():
    reports = hand(1, strokes=2)
    data = stream(reports)
    rows = [(at, data[at : at + 16]) for at in range(0, len(data), 16)]
    texts = [write(reports, protocol) for write in TEXTS.values() for protocol in (0, 4)]
    texts += [
        "".join(f"{at:08x}: {row.hex(' ', -2)}  ....\n" for at, row in rows),
        "".join(f"{2 * at:07o} {row.hex(' ')}\n*\n" for at, row in rows),
        "wsbe-trace 1\nmode 640x480\npitch 4096\norder rgb\npointer 1 2\n1 keyboard 1e\n2 wait\n",
        "time;button;state;x;y\n2024-01-01T10:00:00;left;down;1;2\n10:00:01.5;scroll;up;3,5;4\n",
    ]
    texts += [random_log(seed).text[:3000] for seed in range(12)]
    texts += [path.read_text()[-6000:] for path in sorted((DATA / "misread").iterdir())]
    return [data, stream(reports, 3), *(text.encode() for text in texts)]


def damaged(random, originals):
    data = bytearray(random.choice(originals))
    for _ in range(random.choice((1, 1, 2, 5, 20))):
        at = random.randrange(min(len(data), random.choice((100, 10**6))) + 1)
        other = random.choice(originals)
        start = random.randrange(len(other))
        patch = random.choice(
            [
                b"",
                random.randbytes(random.randint(1, 4)),
                random.choice(WORDS),
                random.choice(WORDS) * random.choice((2, 30, 5000)),
                other[start : start + random.randint(1, 200)],
                other[start : start + random.randint(1, 6)] * 1000,
            ]
        )
        data[at : at + random.choice((0, 0, 1, 3, 40, 10**6))] = patch
    return data.decode("latin-1").encode("utf-16") if random.random() < 0.05 else bytes(data)


def exercise(path, random):
    """Returns the format that the file was read in."""
    options = {}
    if random.random() < 0.3:
        options = {"format": random.choice([*FORMATS]), "protocol": random.choice((None, 0, 3, 4))}
    elif random.random() < 0.1:
        options = {"pattern": random.choice(PATTERNS)}
    with open_trace(path, **options) as trace:
        info = examine(trace)[0]
        list(info_lines(info))
    with open_trace(path, **options) as trace:
        if random.random() < 0.5:
            list(inject(one_by_one(trace), FaultPlan(1, every=3), []))
        else:
            list(dump_lines(trace))
    with open_trace(path, **options) as trace:
        copy = io.BytesIO()
        write_recording(copy, trace.header, one_by_one(trace))
    converted = path.with_suffix(".converted")
    converted.write_bytes(copy.getvalue())
    try:
        with open_trace(converted) as trace:
            again = examine(trace)[0]
    except InputError as error:
        raise AssertionError("convert wrote what cannot be read") from error
    for key in ("packets", "dx", "dy", "wheel", "presses"):
        assert again["replay"][key] == info["replay"][key], f"converting changed {key}"
    return info["format"]


def fuzz(seed, more, folder):
    """Try files for as long as `more(count)`. The one that fails stays in `folder`."""
    originals, outcomes, path = seeds(), Counter(), folder / "input"
    while more(count := outcomes.total()):
        random = Random(f"{seed} {count}")
        path.write_bytes(damaged(random, originals))
        try:
            outcomes[exercise(path, random)] += 1
        except InputError as error:
            assert "\n" not in str(error)
            outcomes["refused"] += 1
    return outcomes


def main(seconds=60, seed=None):
    seed, deadline = seed or time.time_ns(), time.monotonic() + float(seconds)
    folder = Path(tempfile.mkdtemp(prefix="wsbe-fuzz-"))
    print(f"seed {seed}; a file that fails is left in {folder}", flush=True)

    def more(count):
        faulthandler.dump_traceback_later(HANG_S, exit=True)
        return time.monotonic() < deadline

    print(dict(fuzz(seed, more, folder).most_common()))
    for path in folder.iterdir():
        path.unlink()
    folder.rmdir()


if __name__ == "__main__":
    main(*sys.argv[1:])
