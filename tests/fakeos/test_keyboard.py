import pytest

from fakeos.errors import InputError
from fakeos.keyboard import Keyboard
from tests.fakeos.qemu_keys import TRANSCRIPTS, key_event
from tests.fakeos.transcripts import departures, drain, read_cases, replay


def act(keyboard, words):
    key, down = key_event(words[0])
    (keyboard.press if down else keyboard.release)(key)


@pytest.mark.parametrize("translated", TRANSCRIPTS)
@pytest.mark.parametrize("case", read_cases(TRANSCRIPTS[True]))
def test_the_keyboard_says_what_qemus_does(case, translated):
    ours, qemus = replay(Keyboard(translated), read_cases(TRANSCRIPTS[translated])[case], act)
    if case == "queue-full":
        assert ours[-1].startswith(qemus[-1])
        assert len(ours[-1].split()) == 10 * (2 if translated else 3)
    else:
        resent = ["fa"] if case == "commands" else []
        assert departures(ours, qemus) == resent


def test_release_all_lets_go_of_each_key_once():
    keyboard = Keyboard()
    for key in ("shift", "up", "up"):
        keyboard.press(key)
    drain(keyboard)
    keyboard.release_all()
    keyboard.release("shift")
    assert drain(keyboard).hex(" ") == "e0 c8 aa"


def test_another_scancode_set_is_refused():
    keyboard = Keyboard(translated=False)
    keyboard.write(0xF0)
    keyboard.write(3)
    assert drain(keyboard).hex(" ") == "fa fe"


@pytest.mark.parametrize("action", [Keyboard.press, Keyboard.release])
def test_an_unknown_key_is_named(action):
    with pytest.raises(InputError, match="'anykey'"):
        action(Keyboard(), "anykey")
