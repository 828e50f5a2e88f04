"""Each fault of the test OS is named, and nothing else is."""

import random
from itertools import combinations

import pytest

from tests.support.example import export_example, make

BUGS = "enabled first-move direction sign wheel pacing keys trails edges wrap lag keys-read"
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
    "first-move sign wheel keys trails overflow half-packet hot-plug",
    "enabled edges wrap stray-ack lost-byte",
    "direction pacing",
    "clear-on-move out-of-step lag keys-read",
]
STYLES = [
    *("", "polling", "clock", "acceleration", "half-speed", "with-wheel", "text", "loop"),
    *("shapes", "hover", "readout", "corner", "xor", "square", "small", "late-cursor"),
    *("speed-limit", "spinner", "text corner polling", "small corner shapes half-speed"),
    *("io-apic", "false-knock", "slow-frame", "five-a-second", "square camouflage", "late-desktop"),
]


def verdicts(probes):
    return {name: probe["verdict"] for name, probe in probes.items()}


def faults_in(words):
    """An OS that clears the screen at each move flickers too, and is quicker to check."""
    return words.replace("clear-on-move", "flicker").split()


def expected(faults):
    hidden = {name: "unknown" for fault in faults for name in HIDDEN.get(fault, ())}
    hidden |= {"keys": "skipped"} if "keys-read" in faults else {}
    status = int(any(FAULTS[fault] == "bug" for fault in faults))
    return status, hidden | {fault: FAULTS[fault] for fault in faults}


def triples():
    faults = [name for name in FAULTS if name not in ("lag", "keys-read")]
    possible = [t for t in combinations(faults, 3) if not any(c <= set(t) for c in CLASHES)]
    return [" ".join(triple) for triple in random.Random(1).sample(possible, 20)]


def test_many_healthy_styles_at_once_raise_no_alarm_on_another_machine(check):
    styles = "clock acceleration with-wheel shapes corner io-apic"
    assert check(styles, "--qemu-args", "-machine q35") == (0, {})


def test_a_few_systems_have_every_fault_between_them():
    assert sorted(faults_in(" ".join(EVERY_FAULT))) == sorted(FAULTS)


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
    assert (status, verdicts(probes)) == expected(faults_in(faults))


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
        ("wrap-left", "wrap", "Moves to the left edge", set()),
        ("unsigned-x", "edges", "At the left edge, the cursor jumped", None),
        ("narrow", "edges", "short of the right edge", set()),
        ("wide", "edges", "beyond the right edge", None),
        ("dropped-move", "edges", "is dropped", set()),
        ("no-clip panics", "edges", "not clipped at the bottom edge", set()),
        ("no-clip panic-idles", "edges", "no longer moves its cursor", set()),
        ("plain-erase", "trails", "one colour", set()),
        ("unread-ack stray-ack half-packet", "first-move", "first input", set()),
        (
            "late-cursor unread-ack stray-ack half-packet overflow",
            "first-move",
            "first input",
            set(),
        ),
        ("stray-ack panic-at-ack panics", "stray-ack", "invalid opcode", set()),
        ("stray-ack panic-at-ack panic-idles", "stray-ack", "mouse.c", set()),
        ("crash-in-time", "soak", "triple fault", None),
        ("hang-in-time", "soak", "unread for 5 s", None),
        ("crash-later panic-idles", "soak", "invalid opcode", None),
    ],
)
def test_one_bug_in_another_guise_is_still_one_bug(check, words, bug, told, unknown):
    status, probes = check(words)
    found = verdicts(probes)
    assert (status, [name for name in found if found[name] == "bug"]) == (1, [bug])
    assert told in " ".join(probes[bug].values())
    assert unknown in (None, {name for name in found if found[name] == "unknown"})


@pytest.mark.full
def test_it_is_flicker_too_if_only_the_cursor_comes_and_goes(check):
    status, probes = check("blinking")
    assert (status, verdicts(probes)) == (0, {"flicker": "advice"})


def test_a_cursor_that_stops_for_good_is_one_bug(check):
    status, probes = check("soak")
    assert (status, [name for name in probes if probes[name]["verdict"] == "bug"]) == (1, ["soak"])
    assert "no longer moves its cursor" in probes["soak"]["saw"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("irq-off cascade-masked no-eoi", "bit 1 of its configuration is clear. IRQ 2 is masked"),
        ("mouse-a7 polling", "The mouse's port is off"),
        *(
            pytest.param(*row, marks=pytest.mark.full)
            for row in [
                ("irq-masked", "IRQ 12 is masked at the second PIC."),
                ("no-eoi", "IRQ 12 is still in service"),
                ("irq-masked io-apic", "I/O APIC, where the mouse's pin, 12, is masked"),
                ("reply-stolen", "its own interrupt handler has taken"),
            ]
        ),
    ],
)
def test_a_dead_mouse_gets_its_cause_and_no_other(check, words, cause):
    status, probes = check(words, *([] if words == "reply-stolen" else ["--ready-after", "0.3"]))
    assert (status, [name for name in probes if probes[name]["verdict"] == "bug"]) == (
        1,
        ["delivery"],
    )
    assert cause in probes["delivery"]["cause"]
    assert probes["delivery"]["cause"].count(". ") == cause.count(". ")


@pytest.mark.full
@pytest.mark.parametrize(
    ("words", "status", "told"), [("", 2, "unknown"), ("no-controller", 1, "polls port 0x64")]
)
def test_a_machine_without_a_controller_ends_the_check(check, words, status, told):
    result, probes = check(words, "--qemu-args", "-machine i8042=off")
    assert result == status and told in " ".join(probes["delivery"].values())


@pytest.mark.full
@pytest.mark.parametrize(
    ("words", "probes"),
    [
        ("short-wait", {"pacing": "advice"}),
        ("hot-plug repeats-f4", {"hot-plug": "unknown"}),
        ("keyboard-ad", {"keys": "skipped", "keys-read": "skipped"}),
    ],
)
def test_what_would_work_on_a_pc_or_proves_nothing_is_no_bug(check, words, probes):
    status, found = check(words)
    assert status == 0 and verdicts(found).items() >= probes.items()


@pytest.mark.full
def test_the_exported_example_passes(check, tmp_path):
    image = make(export_example(tmp_path), "desktop", "CC=clang")
    assert check("", image=image, only="") == (0, {})
