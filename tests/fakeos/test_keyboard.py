import pytest

from fakeos.errors import InputError
from fakeos.keyboard import Keyboard
from tests.support.qemu_keys import TRANSCRIPTS, key_event
from tests.support.transcripts import drain, read_cases, replay

OF_COMMANDS = ("commands", "disabled")
"""No system can send this keyboard a command, so it takes none."""


def act(keyboard, words):
    key, down = key_event(words[0])
    (keyboard.press if down else keyboard.release)(key)


@pytest.mark.parametrize("translated", TRANSCRIPTS)
@pytest.mark.parametrize(
    "case", [case for case in read_cases(TRANSCRIPTS[True]) if case not in OF_COMMANDS]
)
def test_the_keyboard_says_what_qemus_does(case, translated):
    steps = [step for step in read_cases(TRANSCRIPTS[translated])[case] if step[0][0] != "kbd"]
    ours, qemus = replay(Keyboard(translated), steps, act)
    if case == "queue-full":
        assert ours[-1].startswith(qemus[-1])
        assert len(ours[-1].split()) == 10 * (2 if translated else 3)
    else:
        assert ours == qemus


def test_release_all_lets_go_of_each_key_once():
    keyboard = Keyboard()
    for key in ("shift", "up", "up"):
        keyboard.press(key)
    drain(keyboard)
    keyboard.release_all()
    keyboard.release("shift")
    assert drain(keyboard).hex(" ") == "e0 c8 aa"


@pytest.mark.parametrize("action", [Keyboard.press, Keyboard.release])
def test_an_unknown_key_is_named(action):
    with pytest.raises(InputError, match="'anykey'"):
        action(Keyboard(), "anykey")
