"""Probes of keys that a first driver forgets. They need no cursor, only an OS that goes on."""

from collections.abc import Mapping
from contextlib import suppress

from fakeos.clock import MILLISECOND
from fakeos.scancodes import PAUSE_SEQUENCE, SCANCODES, sequence, translate
from wsbe.boot.check.probe import DoesNotApply, Fault, Probe, Subject, Verdict
from wsbe.boot.health import READ_TIMEOUT, Failure
from wsbe.boot.qemu.timer import OSStopped
from wsbe.boot.screen.trials import RIGHT_SHIFT, Crash, Send, Trials, wait
from wsbe.boot.screen.vectors import RIGHT
from wsbe.traces.formats.chunk import Device

REPEAT_GAP, REPEATS = 33 * MILLISECOND, 30
"""A held key repeats 30 times a second."""
READS_NO_KEYS = "no longer reads the keyboard"
EXTENDED_KEYS = "up down left right home end pageup pagedown insert delete kp_divide rctrl ralt"
EXTENDED_KEYS += " meta rmeta menu"
PRINT_SCREEN = bytes.fromhex("E0 2A E0 37"), bytes.fromhex("E0 B7 E0 AA")


def _send(data: bytes) -> Send:
    return Send(data, REPEAT_GAP, Device.KEYBOARD)


def _held(name: str, repeats: int = 0) -> list[Send]:
    press, release = (translate(sequence(SCANCODES[name][1], down)) for down in (True, False))
    return [_send(press)] * (1 + repeats) + [_send(release)]


def _skip_unless_keys_are_read(ready: Trials) -> None:
    if not ready.reads_keys():
        raise DoesNotApply("the OS does not read the keyboard")


def _has_a_mouse(ready: Trials) -> bool:
    with suppress(Crash):
        return ready.outcome([]).controller.reporting and ready.shows_moves()
    return False


def _refuse_frozen_for_good(ready: Trials, sends: list[Send]) -> None:
    """A key may open a menu that has no use for the mouse, and that Escape closes."""
    try:
        ready.refuse_frozen(sends)
    except Crash as crash:
        if not crash.failure.is_frozen:
            raise
        ready.refuse_frozen([*sends, *_held("escape"), wait(1000)])


def _refuse_unread(ready: Trials, sends: list[Send]) -> None:
    """With no mouse to watch, a hang shows only in that keys are no longer read."""
    sends = [*sends, Send(b"", READ_TIMEOUT)]
    if ready.outcome(sends).controller.key_bytes_waiting:
        raise Crash(Failure.of(ready.machine, OSStopped(READS_NO_KEYS)), ready, sends)


def _survives(subject: Subject, keys: Mapping[str, list[Send]]) -> Fault | None:
    """`keys` has the input for each key, by the words for it. All are tried in one trial first."""
    ready = subject.ready
    _skip_unless_keys_are_read(ready)
    has_a_mouse = _has_a_mouse(ready)

    def try_keys(sends: list[Send]) -> None:
        sends = [*sends, *RIGHT_SHIFT, wait(200)]
        if has_a_mouse:
            _refuse_frozen_for_good(ready, sends)
        elif ready.outcome([*sends, wait(1000)]).controller.key_bytes_waiting:
            _refuse_unread(ready, sends)

    # None of these keys asks an OS to shut down, so a halt is a panic.
    try:
        try_keys([send for sends in keys.values() for send in sends])
    except Crash as crash_of_all:
        for words, sends in keys.items():
            try:
                try_keys(sends)
            except Crash as crash:
                return Fault.of_use(crash, f"{words}: {_scancodes(sends)}.", may_halt=False)
        return Fault.of_use(
            crash_of_all, "All the keys of this probe, one after another.", may_halt=False
        )
    return None


def _scancodes(sends: list[Send]) -> str:
    return ", ".join(dict.fromkeys(send.data.hex(" ").upper() for send in sends))


def _extended_keys(subject: Subject) -> Fault | None:
    keys = {f"A tap of the key {name}": _held(name) for name in EXTENDED_KEYS.split()}
    keys["A tap of Print Screen"] = [*map(_send, PRINT_SCREEN)]
    keys["A tap of Pause"] = [_send(translate(PAUSE_SEQUENCE))]
    for name in ("left", "x", "shift"):
        keys[f"The key {name}, held for a second"] = _held(name, REPEATS)
    return _survives(subject, keys)


EXTENDED = Probe(
    "extended-keys",
    "arrows, Pause and held keys do no harm",
    Verdict.BUG,
    _extended_keys,
    cause="A scancode is an index into a table that is too short for it, or the prefix E0 or E1 is "
    "taken for a key. Or a held key's repeats overrun a buffer.",
    fix="Check each index against the table's size. After E0, look the next byte up in a table of "
    "its own; after E1, drop two bytes. Drop a key when its buffer is full.",
    is_repeated=False,
)


def _lock_keys(subject: Subject) -> Fault | None:
    keys = {}
    for name, label in (("capslock", "Caps"), ("numlock", "Num"), ("scrolllock", "Scroll")):
        keys[f"{label} Lock, on and off"] = _held(name) * 2
        keys[f"{label} Lock, held and then tapped"] = [*_held(name, 3), *_held(name)]
    return _survives(subject, keys)


LOCKS = Probe(
    "lock-keys",
    "the lock keys do no harm",
    Verdict.BUG,
    _lock_keys,
    cause="The handler sends ED to set the lights, and waits for an FA that only it could read. Or "
    "that FA, or the key's own scancode, is an index past a table's end.",
    fix="Send ED and return. Send the lights' byte when FA comes, in the next interrupt. Check "
    "each index against the table's size.",
    is_repeated=False,
)


def _keys_read(subject: Subject) -> Fault | None:
    ready = subject.ready
    sends = [*RIGHT_SHIFT, *[ready.packet(RIGHT.times(2))] * 3]
    state = ready.outcome([]).controller
    if obstacle := state.obstacle(Device.KEYBOARD):
        raise DoesNotApply(f"the OS {obstacle.value}")
    try:
        ready.outcome(sends[len(RIGHT_SHIFT) :])
    except Crash:
        _skip_unless_keys_are_read(ready)  # There is no mouse that a key could block.
        return None
    try:
        ready.outcome(sends)
    except Crash as crash:
        if not crash.failure.is_deaf:
            raise
        saw = "The OS left the key unread. That blocks port 0x60 for the mouse too, so the cursor "
        saw += "stood still for good."
        return Fault("A tap of Shift, and three moves right.", saw, ready, sends)
    return None


KEYS_READ = Probe(
    "keys-read",
    "a key does not block the mouse",
    Verdict.BUG,
    _keys_read,
    cause="The keyboard's port is on, but IRQ 1 is off or masked, or its handler reads nothing.",
    fix="Read port 0x60 on each IRQ 1, even to throw the key away. Or turn the port off with AD.",
    is_repeated=False,
)
