"""Reasons not to trust the frames of a replay, in words for the user."""

from collections.abc import Sequence
from itertools import accumulate

from fakeos.clock import MILLISECOND, PACKET_INTERVAL
from fakeos.geometry import Rect
from wsbe.boot.qemu.machine import Machine, Snapshot
from wsbe.boot.ready.settling import packets
from wsbe.boot.screen.animation import Animation
from wsbe.boot.screen.picture import Mask, bounds, differences, is_large, patches, take_picture
from wsbe.boot.screen.vectors import WIGGLE
from wsbe.boot.trial import trial

WATCHED_TIMES = list(accumulate([0] + [1_700] * 16 + [97_000] * 12))
"""When to look at an OS that gets no input: often for flicker, and then seldom for clocks."""
SCRIBBLED_BYTES = 8 << 20
SLOWEST_REDRAW = 128 * MILLISECOND
MOST_AREAS = 8


def why_unrepeatable(machine: Machine, halts: bool) -> str | None:
    """What is known, by now, to make another run of the same image differ."""
    if not machine.timer.exact:
        return "the OS has stopped the HPET, by which wsbe keeps time, and did not then halt"
    if machine.drives.was_flushed() and not halts:
        return "the OS flushes a drive's cache, which takes the host's time, and never halts"
    if any(
        "base=utc" in word or "base=localtime" in word for word in machine.description.arguments
    ):
        return "-rtc gives the machine the host's date"
    return None


def repeats(machine: Machine, ready: Snapshot, settle: int) -> bool:
    """Whether the same move twice takes the same number of instructions to the same picture.

    A third run decides if they differ, as on a busy host about one stop in a thousand comes late.
    """
    move = packets(WIGGLE[:1], machine.controller.state.mouse_id)

    def run() -> tuple[int, list[bytes]]:
        outcome = trial(machine, ready, move, [settle], waits_for_driver=False)
        return outcome.instructions, [picture.tobytes() for picture in outcome.pictures]

    with machine.aside(ready):
        first, second = run(), run()
        return first == second or run() in (first, second)


def why_tied_to_this_build(
    machine: Machine, ready: Snapshot, halts: bool, ignored: Sequence[Rect]
) -> str | None:
    """What would make a faster or slower build of the OS give other frames."""
    with machine.aside(ready):
        if not halts and _keeps_redrawing(machine, ready):
            return "the OS never stops drawing, so frames may catch it halfway"
        pictures = trial(machine, ready, (), WATCHED_TIMES, waits_for_driver=False).pictures
    changes = _outside(Animation.in_pictures(pictures).changes, ignored)
    if not (areas := sorted(patches(changes, gap=16))):
        return None
    covered = sum(area.width * area.height for area in areas)
    if len(areas) > MOST_AREAS or covered > changes.size // 4:
        return "much of the screen changes without input"
    cover = " ".join(f"--ignore {','.join(map(str, area))}" for area in areas)
    return f"the screen changes without input; if that is a clock or a caret, cover it: {cover}"


def shows_input_outside(
    machine: Machine, ready: Snapshot, settle: int, ignored: Sequence[Rect]
) -> bool:
    """Whether the replay so far, or else a trial move, changes anything that is not ignored."""
    present = take_picture(machine)
    with machine.aside():
        machine.restore(ready)
        effects = [differences(take_picture(machine), present)]
        mouse_id, end = machine.controller.state.mouse_id, [len(WIGGLE) * PACKET_INTERVAL + settle]
        moved, stayed = (
            trial(machine, ready, packets(moves, mouse_id), end, waits_for_driver=False).pictures
            for moves in (WIGGLE, [(0, 0)] * len(WIGGLE))
        )
    effects += map(differences, moved, stayed)
    return any(_outside(effect, ignored).any() for effect in effects)


def _outside(changes: Mask, ignored: Sequence[Rect]) -> Mask:
    for area in ignored:
        changes[bounds(changes).intersect(area).slices] = False
    return changes


def _keeps_redrawing(machine: Machine, ready: Snapshot) -> bool:
    """Whether the OS, with no input, paints over much of a screen that has been scribbled on."""

    def scribble(machine: Machine) -> None:
        if address := machine.qemu.video_memory():
            machine.qemu.bus(f"memset {address} {SCRIBBLED_BYTES} 0x5A")

    times = [0, SLOWEST_REDRAW]
    outcome = trial(machine, ready, (), times, prepare=scribble, waits_for_driver=False)
    return is_large(Animation.in_pictures(outcome.pictures).changes, share=1 / 8)
