"""Output for a terminal: random, recorded from real programs, and as pyte shows it.

`python -m tests.support.terminals` records bash, less and vi again, into tests/data/terminal.
"""

import os
import select
import subprocess
import tempfile
import termios
from functools import partial
from pathlib import Path

import pyte
from pyte import graphics

from tests.support.tools import ROOT

RECORDINGS = ROOT / "tests" / "data" / "terminal"
STYLES = {
    "bold": "bold",
    "italic": "italics",
    "underlined": "underscore",
    "reversed": "reverse",
    "struck": "strikethrough",
}
_NAMED = [*list(graphics.FG_ANSI.values())[:8], *graphics.FG_AIXTERM.values()]
_IN_HEX = dict(zip(_NAMED, graphics.FG_BG_256, strict=False))
_IN_HEX["bfightmagenta"] = _IN_HEX["brightmagenta"]  # pyte spells that paper so.


class Reference:
    """pyte, behind the questions that the tests ask of a `wsbe.Terminal`."""

    def __init__(self, columns, rows):
        self.screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self.screen)

    def write(self, data):
        for y in range(self.screen.lines):  # pyte fails to move a row that it has not yet made.
            self.screen.buffer[y].pop(self.screen.columns, None)  # It also keeps a cell too many.
        self._stream.feed(data)

    @property
    def lines(self):
        return [line.rstrip() for line in self.screen.display]

    @property
    def caret(self):
        return min(self.screen.cursor.x, self.screen.columns - 1), self.screen.cursor.y


def assert_same(terminal, reference, note=""):
    """Blanks are left out of the colours, as pyte erases in other ones than xterm."""
    assert (terminal.lines, terminal.caret) == (reference.lines, reference.caret), note
    for y in range(terminal.rows):
        for x, theirs in reference.screen.buffer[y].items():
            if theirs.data.strip() and x < terminal.columns:
                ours = terminal.cell(x, y)
                colors = [_IN_HEX.get(color, color) for color in (theirs.fg, theirs.bg)]
                style = {name for name, field in STYLES.items() if getattr(theirs, field)}
                assert ([_hex(ours.ink), _hex(ours.paper)], ours.style) == (colors, style), note


def _hex(color):
    if isinstance(color, int):
        return graphics.FG_BG_256[color]
    return color[1:] if color else "default"


def random_command(random, screen):
    """A command that pyte does as xterm does, given the state that its screen is in."""
    number = random.choice(["", 0, 1, 2, 3, 5, 9, 40, 99999])
    other = random.choice(["", 1, 2, 4, 7, 300])
    top, bottom = screen.margins or (0, screen.lines - 1)
    in_region, at_margin = top <= screen.cursor.y <= bottom, screen.cursor.x == screen.columns
    first, last = sorted(random.sample(range(1, screen.lines + 1), 2))
    rgb = ";".join(str(random.randrange(256)) for _ in "rgb")
    styles = [0, 1, 3, 4, 7, 9, 22, 23, 24, 27, 29, 39, 49, *range(30, 38), *range(40, 48)]
    styles += [*range(90, 98), *range(100, 108), f"38;5;{random.randrange(256)}", f"48;2;{rgb}"]
    choices = [
        *("\r", "\b", "\t", "\a", "\0", "\x1b]0;a title\a", "\x1b]2;é\x1b\\"),
        *(f"\x1b[{number}{final}" for final in "CDGa"),
        f"\x1b[{random.choice(['', 0, 1, 2])}K",
        f"\x1b[{number};{other}H",
        f"\x1b[{random.randrange(3)}J",
        f"\x1b[{first};{last}r",
        f"\x1b[1;{screen.lines}r",
        f"\x1b[4{random.choice('hl')}",
        f"\x1b[?7{random.choice('hhl')}",
        f"\x1b[20{random.choice('hl')}",
        *[f"\x1b[{';'.join(map(str, random.sample(styles, 2)))}m"] * 4,
    ]
    if in_region:  # Outside it, pyte pulls the caret in.
        text = "".join(random.choices("abcXYZ09 é€λж─", k=random.choice([1, 3, 8, 30])))
        choices += [*[text] * 14, "\r\n", *(f"\x1b[{number}{final}" for final in "EFLM")]
    if not at_margin:  # There, pyte has the caret past the last cell, and xterm on it.
        choices += ["\x1bH", f"\x1b[{random.choice([0, 0, 3])}g"]
        choices += [f"\x1b[{number}{final}" for final in "@PXd"]
    if in_region and not at_margin:
        choices += ["\n", "\v", "\x1bD", "\x1bM", *(f"\x1b[{number}{final}" for final in "ABe")]
    return random.choice(choices).encode()


LONG = "echo " + "a line that is too long for one row " * 3
SESSIONS = {
    "bash": (
        ["bash", "--norc", "--noprofile"],
        [LONG, "\x01", "\x1bf", " é", "\x1b[3~\x1b[3~", "\r", "ls --color\r", "\x1b[A\x1b[A",
         "\x1b[D" * 40, "\x7f" * 9, "\x0b", "\r", "seq 30\r", "\x12ech", "\x03", "cat no\t", "\x15",
         "printf '日本語 \\e[1;31mred\\e[m\\n'\r", "\x0c"],
    ),
    "less": (["less", "notes.txt"], [" ", "jjj", "k", "b", "/line 7\r", "n", "G", "g", "-N\r"]),
    "vi": (
        ["vi", "-u", "NONE", "-i", "NONE", "-n", "-N", "notes.txt"],
        [":set number hlsearch\r", "\x04", "\x05\x05", "\x19", "3dd", "Onew text é\x1b",
         "/line 4\r", ":split\r", "\x06", "\x19\x19", "u", "G"],
    ),
}  # fmt: skip


def record(command, keys):
    """What a program writes to a terminal of 80 by 24 after each piece of typing."""
    with tempfile.TemporaryDirectory() as folder:
        notes = "".join(f"line {n}\tof the notes{' and more' * (n % 12)}\n" for n in range(120))
        Path(folder, "notes.txt").write_text(notes)
        Path(folder, "folder").mkdir()
        near, far = os.openpty()
        termios.tcsetwinsize(near, (24, 80))
        settings = {"TERM": "xterm-256color", "LANG": "C.UTF-8", "HOME": folder, "PS1": "$ "}
        login = partial(os.login_tty, far)
        with subprocess.Popen(command, cwd=folder, env=settings, preexec_fn=login) as program:
            for typed in ["", *keys]:
                os.write(near, typed.encode())
                output = b""
                while select.select([near], [], [], 0.4)[0]:
                    output += os.read(near, 1 << 16)
                yield output
            program.kill()


if __name__ == "__main__":
    for name, session in SESSIONS.items():
        lines = [piece.decode("latin-1").encode("unicode_escape") for piece in record(*session)]
        (RECORDINGS / f"{name}.txt").write_bytes(b"\n".join(lines) + b"\n")
