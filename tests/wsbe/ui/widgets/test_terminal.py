"""`wsbe.Terminal`, held to pyte; and to xterm's manual for what pyte lacks."""

import re
import unicodedata
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from wcwidth import wcwidth

import wsbe
from tests.support.terminals import RECORDINGS, Reference, assert_same, random_command


def after(text, columns=10, rows=4, **options):
    terminal = wsbe.Terminal(columns, rows, **options)
    terminal.write(text.encode() if isinstance(text, str) else text)
    return terminal


class Staged:
    """A terminal that fills a window, with the keys."""

    def __init__(self, columns=20, rows=5, **options):
        self.sim, self.sent, self.sizes = wsbe.Simulator("640x480x32", **options), bytearray(), []
        self.terminal = wsbe.Terminal(
            columns, rows, self.sent.extend, on_resize=lambda *size: self.sizes.append(size)
        )
        self.window = self.sim.desktop.create_window(0, 0, 9, 9, decorated=False)
        self.window.add(self.terminal).focus()
        self.window.resize(*self.terminal.natural_size())
        self.sim.mouse.move_to(639, 479)

    def resize(self, columns, rows):
        self.window.resize(8 * columns + 8, 13 * rows + 8)

    def colors(self):
        return self.sim.screenshot()[self.window.rect.slices].astype(int) @ (1 << 16, 1 << 8, 1)


@pytest.mark.parametrize("seeds", [range(40), pytest.param(range(40, 900), marks=pytest.mark.full)])
def test_random_commands_do_what_they_do_in_pyte(seeds):
    for seed in seeds:
        random = Random(seed)
        size = random.randint(2, 24), random.randint(2, 7)
        terminal, reference = wsbe.Terminal(*size), Reference(*size)
        for step in range(100):
            command = random_command(random, reference.screen)
            cut = random.randint(0, len(command))
            terminal.write(command[:cut])
            terminal.write(command[cut:])
            reference.write(command)
            assert_same(terminal, reference, (seed, step, command))


@pytest.mark.parametrize(
    ("program", "words"), [("bash", "日本語 red"), ("less", "line 119"), ("vi", "new text é")]
)
def test_real_programs_look_as_they_do_in_pyte(program, words):
    terminal, reference, seen = wsbe.Terminal(), Reference(80, 24), ""
    for line in (RECORDINGS / f"{program}.txt").read_bytes().splitlines():
        output = line.decode("unicode_escape").encode("latin-1")
        terminal.write(output)
        # pyte prints parts of these, which ask about the terminal or set its keys up.
        reference.write(re.sub(rb"\x1bP.*?\x1b\\|\x1b\[(0%m|[>?][\d;]*m)", b"", output))
        assert_same(terminal, reference, line)
        seen += "\n".join(terminal.lines)
    assert words in seen


@pytest.mark.parametrize(
    ("text", "lines", "caret"),
    [
        ("a\r\nb\r\nc\x1b[S", ["b", "c", "", ""], (1, 2)),
        ("a\r\nb\r\nc\x1b[2;3r\x1b[T", ["a", "", "b", ""], (0, 0)),
        ("x\x1b[3b", ["xxxx", "", "", ""], (4, 0)),
        ("\x1b[10G\x1b[Za\x1bEb", ["        a", "b", "", ""], (1, 1)),
        ("\x1b(0lqk\x1b(Bq\x1b)0\x0ex\x0fx", ["┌─┐q│x", "", "", ""], (6, 0)),
        ("a\x1b7\x1b[3;3Hb\x1b8c\x1b[4H\x1b8", ["ac", "", "  b", ""], (1, 0)),
        ("\x1b[2;3r\x1b[?6ha\x1b[9;2Hb", ["", "a", " b", ""], (2, 2)),
        ("\x1b[1;2r\x1b[4Ha\nb\x1b[Ac", ["", "", "  c", "ab"], (3, 2)),
        ("0123456789\nx", ["0123456789", "         x", "", ""], (9, 1)),
        ("a\x1b[2;3r\x1b[?1049hb\x1bcc", ["c", "", "", ""], (1, 0)),
        ("012345678日本", ["012345678", "日本", "", ""], (4, 1)),
        ("日本語\x1b[2Gx\x1b[5Gy", [" x本y", "", "", ""], (5, 0)),
        ("日本\x1b[2G\x1b[P", [" 本", "", "", ""], (1, 0)),
        ("e\u0301q\u0323\u200b!", ["éq\u0323!", "", "", ""], (3, 0)),
        ("a\x1b[1\x18b\x1bPq#0\x1b\\c\x1b[?1;2$pd\x1b[>4;2me", ["abcde", "", "", ""], (5, 0)),
        ("\x1b]0;never ended\r\nseen", ["", "seen", "", ""], (4, 1)),
        (b"\xff\xe2\x82a\xed\xa0\x80\xe0\x80\x80\xc2\x9b", ["��a��", "", "", ""], (5, 0)),
    ],
)
def test_what_pyte_lacks_is_as_in_xterm(text, lines, caret):
    terminal = after(text)
    assert (terminal.lines, terminal.caret) == (lines, caret)


def test_characters_take_as_many_cells_as_wcwidth_says():
    blocks = [(0xA1, 0x600), (0x2000, 0x2028), (0x2500, 0x2630), (0x3041, 0x3100), (0xFF01, 0xFF9F)]
    terminal = wsbe.Terminal(10, 1)
    for code in [code for block in [*blocks, (0x1F600, 0x1F650)] for code in range(*block)]:
        if unicodedata.category(chr(code)) != "Cn" and code != 0xAD:
            terminal.write(f"\ra{chr(code)}".encode())
            assert terminal.caret[0] == 1 + wcwidth(chr(code)), hex(code)


def test_each_letter_of_latin_1_is_made_of_its_parts():
    for letter in map(chr, range(0xC0, 0x100)):
        assert after(unicodedata.normalize("NFD", letter)).cell(0, 0).text == letter


def test_erasing_and_scrolling_use_the_paper_and_nothing_else():
    terminal = after("abc\x1b[4;31;44m\x1b[2G\x1b[K\x1b[4H\n\x1b[m\x1b[2X")
    assert terminal.scrollback == ["a"]
    assert [terminal.cell(x, 3)[1:] for x in (1, 2)] == [(None, None, set()), (None, 4, set())]
    assert after("\x1b[38:2::1:2:3;4:3;58;5;1mx").cell(0, 0) == (
        "x",
        "#010203",
        None,
        {"underlined"},
    )


def test_the_alternate_screen_leaves_the_main_one_and_its_scrollback_alone():
    terminal = after("1\r\n2\r\n3\r\n4\r\n\x1b[32m5")
    before = terminal.lines, terminal.caret, terminal.scrollback
    terminal.write(b"\x1b[?1049h")
    assert terminal.lines == [""] * 4
    terminal.write(b"\x1b[m\x1b7" + b"other\r\n" * 9 + b"\x1b[?1049h\x1b[?1049l")
    assert (terminal.lines, terminal.caret, terminal.scrollback) == before
    terminal.write(b"x")
    assert terminal.cell(1, 3).ink == 2


def test_scrollback_keeps_the_latest_rows_that_left_the_top():
    terminal = after("".join(f"{n}\r\n" for n in range(20)), scrollback=5)
    assert (terminal.scrollback, terminal.lines[0]) == (["12", "13", "14", "15", "16"], "17")
    terminal.write(b"status\x1b[1;3r\x1b[3H\n")
    assert (terminal.scrollback[-1], terminal.lines) == ("17", ["18", "19", "", "status"])
    terminal.write(b"\x1b[3J")
    assert terminal.scrollback == []


def test_after_any_resizes_the_text_is_as_if_it_had_been_written_at_that_size():
    random, staged = Random(1), Staged()
    text = b"$"
    staged.terminal.write(text)
    for _ in range(60):
        more = "".join(random.choices("ab日é", k=random.randrange(30))) + random.choice(
            ["\r\n$", "$"]
        )
        staged.terminal.write(more.encode())
        text += more.encode()
        size = random.randint(3, 30), random.randint(1, 9)
        staged.resize(*size)
        fresh, terminal = after(text, *size), staged.terminal
        seen = [(each.scrollback, each.lines, each.caret) for each in (terminal, fresh)]
        assert (seen[0], staged.sizes[-1]) == (seen[1], size)


def test_a_resize_under_the_alternate_screen_reaches_the_main_one():
    staged = Staged(10, 3)
    staged.terminal.write(b"0123456789ab\x1b[?1049h\x1b[Hfull screen")
    staged.resize(6, 3)
    assert staged.terminal.lines == ["full s", "n", ""]
    staged.terminal.write(b"\x1b[?1049lc")
    assert staged.terminal.lines == ["012345", "6789ab", "c"]


KEYS = {
    "a": b"a", "shift+a": b"A", "enter": b"\r", "tab": b"\t", "shift+tab": b"\x1b[Z",
    "backspace": b"\x7f", "escape": b"\x1b", "ctrl+c": b"\x03", "ctrl+d": b"\x04",
    "ctrl+[": b"\x1b", "ctrl+\\": b"\x1c", "ctrl+space": b"\0", "ctrl+shift+-": b"\x1f",
    "alt+b": b"\x1bb", "alt+shift+.": b"\x1b>", "alt+backspace": b"\x1b\x7f", "up": b"\x1b[A",
    "down": b"\x1b[B", "right": b"\x1b[C", "left": b"\x1b[D", "ctrl+left": b"\x1b[1;5D",
    "home": b"\x1b[H", "end": b"\x1b[F", "delete": b"\x1b[3~", "pagedown": b"\x1b[6~",
    "f1": b"\x1bOP", "f5": b"\x1b[15~", "shift+f12": b"\x1b[24;2~", "kp_8": b"8", "ctrl": b"",
}  # fmt: skip


def test_keys_send_what_xterm_sends():
    staged, sent = Staged(), {}
    for keys in KEYS:
        staged.sim.keyboard.tap(*keys.split("+"))
        sent[keys], staged.sent[:] = bytes(staged.sent), b""
    assert sent == KEYS
    staged.terminal.write(b"\x1b[?1h")
    for key in ("up", "numlock", "kp_4"):
        staged.sim.keyboard.tap(key)
    assert staged.sent == b"\x1bOA\x1bOD"


def test_the_wheel_scrolls_back_and_a_key_returns():
    staged = Staged()
    staged.terminal.write(b"\x1b[?25l" + b"".join(b"%d\r\n" % n for n in range(6)) + b"6")
    earlier = staged.colors()
    staged.terminal.write(b"\r\n7\r\n8\r\n9")
    staged.sim.mouse.move_to(167, 72)
    staged.sim.mouse.scroll(-1)
    staged.terminal.write(b"\r\n10")
    assert np.array_equal(staged.colors()[:70, :150], earlier[:70, :150])
    staged.sim.keyboard.tap("x")
    assert not np.array_equal(staged.colors()[:70, :150], earlier[:70, :150])
    staged.sim.keyboard.tap("shift", "pageup")
    assert np.array_equal(staged.colors()[:70, :150], earlier[:70, :150])
    staged.terminal.write(b"\x1b[?1049h")
    staged.sim.mouse.scroll(1)
    assert staged.sent == b"x" + b"\x1b[B" * 3


def test_no_output_is_answered():
    staged = Staged()
    finals = [bytes([final]) for final in range(0x40, 0x7F)]
    for start in (b"[", b"[0", b"[5", b"[6", b"[21", b"[>", b"[?6", b"[?1$", b""):
        staged.terminal.write(b"".join(b"\x1b" + start + final for final in finals))
    staged.terminal.write(b"\x05\x1b]10;?\a\x1b]52;c;?\a\x1bP$qm\x1b\\\x1bP+q6b75\x1b\\")
    staged.sim.screenshot()
    assert staged.sent == b""


def test_cells_are_drawn_in_the_font_and_their_colours():
    staged, font = Staged(), wsbe.theme.console_font
    staged.terminal.write("\x1b[2;3H\x1b[38;2;1;2;3;48;5;196mж\x1b[m".encode())
    glyph, expected = font.glyph("ж"), np.full((73, 168), wsbe.theme.CONSOLE)
    expected[17:30, 20:28] = 0xFF0000
    ink = np.frombuffer(glyph.coverage, np.uint8).reshape(glyph.height, -1) > 0
    expected[17 + glyph.top :, 20 + glyph.left :][: len(ink), : ink.shape[1]][ink] = 0x010203
    expected[17:30, 28:36] = wsbe.theme.CONSOLE_TEXT
    assert np.array_equal(staged.colors(), expected)


@pytest.mark.parametrize("font", [wsbe.fixed_font(), wsbe.font(11)])
def test_repainting_what_changed_gives_the_pixels_of_a_whole_repaint(font):
    random, reference = Random(2), Reference(20, 5)
    staged = Staged(theme=replace(wsbe.theme, console_font=font))
    extras = [b"\x1b[?1049h", b"\x1b[?1049l", b"\x1b[?25l", b"\x1b[?25h", "日e\u0301".encode()]
    for step in range(250):
        command = random_command(random, reference.screen)
        staged.terminal.write(command + (random.choice(extras) if step % 7 == 0 else b""))
        partly = staged.sim.framebuffer.pixels[:100].copy()
        staged.terminal.invalidate()
        assert np.array_equal(partly, staged.sim.framebuffer.pixels[:100]), command


def test_a_typed_letter_repaints_a_few_cells():
    staged = Staged(70, 24)
    staged.terminal.write(b"$ ")
    before = staged.sim.pixels_written
    staged.terminal.write(b"x")
    assert 0 < staged.sim.pixels_written - before <= 4 * 8 * 13


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: wsbe.Terminal(1, 24), "from 2x1 to 1024x1024"),
        (lambda: wsbe.Terminal(80, 10**30), "from 2x1 to 1024x1024"),
        (lambda: wsbe.Terminal(scrollback=-1), "from 0 to 100,000"),
        (lambda: wsbe.Terminal().write("text"), "takes bytes, not str"),
        (lambda: wsbe.Terminal().cell(80, 0), "not in a terminal of 80x24"),
    ],
)
def test_bad_arguments_are_named(call, words):
    with pytest.raises(wsbe.InputError, match=words):
        call()
