"""Our names for the keys that QEMU calls something else."""

# fmt: off
OUR_NAMES = {
    "esc": "escape", "ret": "enter", "spc": "space", "minus": "-", "equal": "=", "dot": ".",
    "bracket_left": "[", "bracket_right": "]", "backslash": "\\", "semicolon": ";", "comma": ",",
    "apostrophe": "'", "grave_accent": "`", "slash": "/", "less": "iso", "caps_lock": "capslock",
    "num_lock": "numlock", "scroll_lock": "scrolllock", "shift_r": "rshift", "ctrl_r": "rctrl",
    "alt_r": "ralt", "meta_l": "meta", "meta_r": "rmeta", "compose": "menu", "pgup": "pageup",
    "pgdn": "pagedown", "print": "printscreen",
}
# fmt: on
TRANSCRIPTS = {True: "keyboard_set1_translated.txt", False: "keyboard_set2_raw.txt"}
"""By whether the controller translates."""


def key_event(word):
    """The key and whether it goes down, for a word such as "+esc"."""
    return OUR_NAMES.get(word[1:], word[1:]), word[0] == "+"
