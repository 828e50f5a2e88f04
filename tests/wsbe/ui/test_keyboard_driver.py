import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakeos.errors import InputError
from fakeos.keyboard import Keyboard
from fakeos.keymap import keystrokes
from tests.support.qemu_keys import TRANSCRIPTS, key_event
from tests.support.transcripts import read_cases
from wsbe.ui.events import KeyboardDriver, KeyDown, KeyUp, Modifier


class Typist:
    def __init__(self):
        self.keyboard, self.events = Keyboard(), []
        self.driver = KeyboardDriver(self.events.append)
        self.keyboard.port.listen(self.driver.receive)

    def strike(self, chords):
        """Press and release each chord, and return the text that came of them."""
        self.events.clear()
        for chord in chords:
            for key in chord:
                self.keyboard.press(key)
            self.keyboard.release_all()
        return "".join(event.text for event in self.events if isinstance(event, KeyDown))


@pytest.mark.parametrize("case", ["keys", "shift-up", "ctrl-pause", "shift-print", "repeat"])
def test_qemus_bytes_one_at_a_time_give_qemus_keys(case):
    typist, expected = Typist(), []
    for (kind, word), reply in read_cases(TRANSCRIPTS[True])[case]:
        if kind == "key":
            expected.append(key_event(word))
            for byte in reply:
                typist.driver.receive(bytes([byte]))
    assert [(event.key, isinstance(event, KeyDown)) for event in typist.events] == expected


@pytest.mark.parametrize(
    ("chords", "text"),
    [
        ("a shift+a rshift+2 shift+/ space ' e", "aA@? 'e"),
        ("capslock a shift+a 1 ralt+e ralt+s capslock a", "Aa1Éßa"),
        ("ctrl+c alt+f meta+l rctrl+shift+z enter tab escape f1 left", ""),
        ("kp_1 kp_decimal kp_add numlock kp_1 kp_divide", "1.+/"),
        ("ralt+e ralt+n ralt+, ralt+s ralt+l ralt+shift+w", "éñçßøÅ"),
        ("ralt+' a ralt+` shift+e ralt+6 o ralt+shift+' u ralt+shift+` o", "áÈôüõ"),
        ("ralt+6 space ralt+' q ralt+` ralt+` ralt+' backspace e", "^'q`e"),
    ],
)
def test_text(chords, text):
    assert Typist().strike(chord.split("+") for chord in chords.split()) == text


def test_latin_text_can_be_typed():
    text = string.printable[:95] + "àâäçéèêëîïôùûÿœÀÉßñ¿¡ãõåøæšžčřőűąęż€£"
    chords = [chord for character in text for chord in keystrokes(character)]
    assert Typist().strike(chords) == text


def test_keystrokes_are_the_simplest():
    assert [keystrokes(character) for character in "A+\n"] == [
        [("shift", "a")], [("shift", "=")], [("enter",)],
    ]  # fmt: skip


@pytest.mark.parametrize("character", ["字", "\x00", "\u0301", "ł"])
def test_an_untypable_character_is_refused(character):
    with pytest.raises(InputError, match="no keys type"):
        keystrokes(character)


def test_a_modifier_lasts_while_either_of_its_keys_is_held():
    typist = Typist()
    for key in ("shift", "rshift", "ctrl"):
        typist.keyboard.press(key)
    typist.keyboard.release("shift")
    assert typist.events[-1] == KeyUp("shift", "", Modifier.SHIFT | Modifier.CTRL)


def test_a_held_key_repeats_but_caps_lock_switches_once():
    typist = Typist()
    assert typist.strike([["capslock", "capslock"], ["a", "a"]]) == "AA"
    assert [event.repeat for event in typist.events] == [False, True, False] * 2


@given(st.binary())
def test_the_driver_recovers_from_noise(noise):
    typist = Typist()
    typist.driver.receive(noise)
    typist.strike([["f1"], ["f1"], ["a"]])
    assert [(type(event), event.key) for event in typist.events[-2:]] == [
        (KeyDown, "a"), (KeyUp, "a"),
    ]  # fmt: skip


def test_print_screen_comes_up_although_alt_has_changed_its_code():
    typist = Typist()
    typist.driver.receive(bytes.fromhex("38 54 b8 e0 b7"))
    assert typist.events[-1] == KeyUp("printscreen", "", Modifier.NONE)
