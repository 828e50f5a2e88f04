"""Each fault of the test OS is named, and nothing else is."""

import random
from itertools import combinations

import pytest

from tests.support.example import export_example, make

BUGS = "enabled first-move direction sign wheel pacing keys trails edges wrap"
ADVICE = "flicker out-of-step lost-byte stray-ack overflow half-packet hot-plug"
FAULTS = dict.fromkeys(BUGS.split(), "bug") | dict.fromkeys(ADVICE.split(), "advice")
HIDDEN = {"enabled": ["hot-plug"], "pacing": ["keys", "half-packet"]}
"""The probes that cannot tell while a fault is there."""
CLASHES = [
    *({fault, other} for fault in HIDDEN for other in HIDDEN[fault]),
    # These switches change the same lines of the driver, or one makes up for the other.
    *({"out-of-step", other} for other in ("lost-byte", "half-packet", "wheel")),
    {"wheel", "lost-byte"},
    {"flicker", "trails"},
]
EVERY_FAULT = [
    "first-move sign keys trails lost-byte overflow half-packet hot-plug",
    "enabled direction wheel pacing edges wrap stray-ack",
    "flicker out-of-step",
]
STYLES = [
    *("", "polling", "clock", "acceleration", "half-speed", "with-wheel", "text", "loop"),
    *("shapes", "hover", "readout", "corner", "xor", "square", "small", "late-cursor"),
    *("speed-limit", "spinner", "text corner polling", "small corner shapes half-speed"),
]


def verdicts(probes):
    return {name: probe["verdict"] for name, probe in probes.items()}


def expected(faults):
    hidden = {name: "unknown" for fault in faults for name in HIDDEN.get(fault, ())}
    status = int(any(FAULTS[fault] == "bug" for fault in faults))
    return status, hidden | {fault: FAULTS[fault] for fault in faults}


def triples():
    possible = [t for t in combinations(FAULTS, 3) if not any(c <= set(t) for c in CLASHES)]
    return [" ".join(triple) for triple in random.Random(1).sample(possible, 20)]


def test_many_healthy_styles_at_once_raise_no_alarm_on_another_machine(check):
    styles = "clock acceleration with-wheel shapes corner"
    assert check(styles, "--qemu-args", "-machine q35") == (0, {})


def test_a_few_systems_have_every_fault_between_them():
    assert sorted(" ".join(EVERY_FAULT).split()) == sorted(FAULTS)


@pytest.mark.full
@pytest.mark.parametrize("style", STYLES)
def test_a_healthy_style_raises_no_alarm(check, style):
    assert check(style) == (0, {})


@pytest.mark.parametrize(
    "faults",
    [*EVERY_FAULT, *(pytest.param(f, marks=pytest.mark.full) for f in (*FAULTS, *triples()))],
)
def test_just_the_faults_are_named(check, faults):
    status, probes = check(faults)
    assert (status, verdicts(probes)) == expected(faults.split())


@pytest.mark.full
@pytest.mark.parametrize(
    ("words", "bug", "told", "unknown"),
    [
        ("unsigned", "direction", "unsigned", {"edges"}),
        ("swapped", "direction", "mixed up", set()),
        ("late-y", "direction", "only at the empty packet", None),
        ("smear", "trails", "1×1 px", set()),
        ("crash-at-edge", "edges", "triple fault", set()),
        ("four-bytes", "wheel", "follow packets of 4 bytes", set()),
        ("no-checks wheel", "wheel", "follow packets of 3 bytes", set()),
        ("no-checks unread-ack", "first-move", "2 extra bytes", set()),
        ("text trails", "trails", "9×16 px", set()),
        ("text sign", "sign", "nine bits", set()),
        ("corner direction clock", "direction", "y -= dy", set()),
        ("acceleration edges", "edges", "clamp", None),
        ("square small wrap", "wrap", "left edge", set()),
    ],
)
def test_one_bug_in_another_guise_is_still_one_bug(check, words, bug, told, unknown):
    # Some of these ignore a single packet, so `boot` would wait long for a sign of a cursor.
    status, probes = check(words, "--ready-after", "0.5")
    found = verdicts(probes)
    assert (status, [name for name in found if found[name] == "bug"]) == (1, [bug])
    assert told in " ".join(probes[bug].values())
    assert unknown in (None, {name for name in found if found[name] == "unknown"})


@pytest.mark.full
def test_it_is_flicker_too_if_only_the_cursor_comes_and_goes(check):
    status, probes = check("blinking")
    assert (status, verdicts(probes)) == (0, {"flicker": "advice"})


@pytest.mark.full
def test_keys_do_not_apply_without_a_keyboard_driver(check):
    status, probes = check("no-keyboard")
    assert (status, verdicts(probes)) == (0, {"keys": "skipped"})


@pytest.mark.full
def test_the_exported_example_passes(check, tmp_path):
    image = make(export_example(tmp_path), "desktop", "CC=clang")
    assert check("", image=image) == (0, {})
