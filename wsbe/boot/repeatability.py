"""Reasons not to trust the frames of a replay, in words for the user."""

from collections.abc import Sequence

from fakeos.clock import SECOND
from fakeos.geometry import Rect
from wsbe.base.terminal import counted
from wsbe.boot.rest import LONGEST_WORK
from wsbe.boot.settling import is_repeatable, keeps_redrawing, restless_area
from wsbe.boot.system import BootedSystem


def why_unrepeatable(system: BootedSystem) -> str | None:
    """What is known, by now, to make another run of the same image differ."""
    machine = system.machine
    if system.break_at:
        return "gdb stops the machine at other moments each time"
    if not machine.timer.exact:
        return "the OS has stopped the HPET, by which wsbe keeps time, and did not then halt"
    if machine.drives.was_flushed() and not system.halts:
        return "the OS flushes a drive's cache, which takes the host's time, and never halts"
    if any("base=utc" in word or "base=localtime" in word for word in machine.options.qemu_args):
        return "-rtc gives the machine the host's date"
    return None


def try_repeating(system: BootedSystem) -> str | None:
    """As `why_unrepeatable`, but before a replay, and also by trying. It restarts the system."""
    is_alike = is_repeatable(system.machine, system.start, system.settle)
    system.restart()
    return why_unrepeatable(system) if is_alike else "two runs from one snapshot went apart"


def why_tied_to_this_build(system: BootedSystem, ignored: Sequence[Rect]) -> str | None:
    """What would make a faster or slower build of the OS give other frames. It restarts it."""
    never_stops = not system.halts and keeps_redrawing(system.machine, system.start)
    area = None if never_stops else restless_area(system.machine, system.start, ignored)
    system.restart()
    if never_stops:
        return "the OS never stops drawing, so frames may catch it halfway"
    if not area:
        return None
    cause = "the screen changes without input"
    return f"{cause}; if that is a clock or a caret, cover it: --ignore {','.join(map(str, area))}"


def input_warnings(system: BootedSystem) -> list[str]:
    """What went amiss in a replay that did not fail."""
    warnings = []
    if lost := system.lost_packets:
        warnings.append(
            f"{counted(lost, 'packet')} never arrived, as the mouse's reporting was off"
        )
    if unread := system.unread_key_bytes:
        warnings.append(f"the OS left {counted(unread, 'byte')} from the keyboard unread")
    if late := system.unfinished_frames:
        warnings.append(
            f"{counted(late, 'frame')} found the OS still at work {LONGEST_WORK // SECOND} s after "
            "the input, and may differ in another build"
        )
    return warnings
