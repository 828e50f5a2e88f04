"""The exported key table and its decoder type what the desktop's keyboard driver types."""

import random
import subprocess

from fakeos.scancodes import SCANCODES
from tests.support.toolchains import STRICT, run
from tests.support.tools import need
from wsbe import KeyDown
from wsbe.base.native_sources import KERNEL, NATIVE, WM
from wsbe.port.key_table import key_table
from wsbe.ui.events import KeyboardDriver

PAUSE, FAKE_SHIFT, ACKNOWLEDGE = b"\xe1\x1d\x45\xe1\x9d\xc5", b"\xe0\x2a\xe0\xaa", b"\xfa"


def scancodes(key, down):
    code = SCANCODES[key][0] | (0 if down else 0x80)
    return code.to_bytes(2 if code > 0xFF else 1)


def random_typing(chance):
    for _ in range(10_000):
        held = chance.choice([[], [], ["shift"], ["ralt"], ["ralt", "rshift"]])
        held = held + chance.choices(list(SCANCODES), k=chance.choice([1, 1, 2]))
        yield from (scancodes(key, True) for key in held + held[-1:] * chance.randrange(2))
        yield from (scancodes(key, False) for key in held)
        yield chance.choice([b""] * 30 + [PAUSE, FAKE_SHIFT, ACKNOWLEDGE])


def test_random_typing_gives_the_same_events(tmp_path):
    need("gcc", package="gcc")
    (tmp_path / "keymap.c").write_text(key_table())
    sources = [NATIVE / "tests" / "wm" / "keys.c", WM / "wm_keys.c", "keymap.c"]
    run("gcc", *STRICT, f"-I{KERNEL}", f"-I{WM}", *sources, cwd=tmp_path)
    typed, events = b"".join(random_typing(random.Random(1))), []
    KeyboardDriver(events.append).receive(typed)

    expected = []
    for event in events:
        down = isinstance(event, KeyDown)
        text = event.text if down else ""
        expected.append(f"{down:d} {event.repeat:d} {event.modifiers.value} [{text}]")
    in_c = subprocess.check_output(tmp_path / "a.out", input=typed).decode().splitlines()
    assert in_c == expected
    assert len({event.text for event in events}) > 200
