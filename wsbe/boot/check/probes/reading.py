"""Probes of how the driver gathers bytes into packets, when all of them are as they should be."""

from dataclasses import replace

from fakeos.clock import MILLISECOND
from wsbe.boot.check.probe import DoesNotApply, Fault, Probe, Subject, Verdict, compare, hexadecimal
from wsbe.boot.screen.trials import RIGHT_SHIFT, Crash, Send, wait
from wsbe.boot.screen.vectors import RIGHT
from wsbe.kernel.decoder import packet_size
from wsbe.traces.formats.chunk import Device

QUICK_GAP = 50
"""Microseconds. A port is read so quickly here that 1,000 polls last this long, and not 1 ms."""


def _wheel(subject: Subject) -> Fault | None:
    ready, trials = subject.ready, subject.trials
    if ready.protocol != trials.protocol:
        sends = [ready.packet(RIGHT.times(subject.cursor.appearance.step))] * 3
        size, read = packet_size(ready.protocol), packet_size(trials.protocol)
        sent = f"Three moves right, each of the {size} bytes that the OS has set the mouse to send."
        saw = f"The cursor does not follow them. It does follow packets of {read} bytes."
        return Fault(sent, saw, ready, sends)
    if not trials.protocol:
        raise DoesNotApply("the OS does not turn the wheel on")
    for notch in (trials.packet(wheel=-1), trials.packet(wheel=1)):
        sent = f"A notch of the wheel, {hexadecimal([notch])}, and three moves right."
        moves = subject.three_moves
        sends, twin = [notch, *moves], [trials.packet(), *moves]
        if fault := compare(subject, sent, sends, twin):
            # A scroll may take far longer to draw than a move, so the cursor may only be late.
            rest = [wait(1500), trials.packet()]
            if not subject.cursor.ends_alike([*sends, *rest], [*twin, *rest]):
                return fault
    return None


WHEEL = Probe(
    "wheel",
    "the wheel's fourth byte is read",
    Verdict.BUG,
    _wheel,
    cause="The driver and the mouse disagree on the size of a packet. The sample rates 200, 100, "
    "80 make it four bytes, until a reset.",
    fix="After setting the rates, ask for the ID with F2. Read four bytes if it is 3 or 4, "
    "else three.",
)


def _pacing(subject: Subject) -> Fault | None:
    move = subject.cursor.move(RIGHT)
    *first, last = (bytes([byte]) for byte in move.data)

    def at_gaps_of(gap: int) -> Fault | None:
        slowly = [*(Send(byte, gap) for byte in first), Send(last)]
        sent = "Three moves right, at a byte a millisecond, as a real mouse sends them."
        return compare(subject, sent, slowly * 3, [Send(b"", len(first) * gap), move] * 3)

    if (fault := at_gaps_of(MILLISECOND)) and not at_gaps_of(QUICK_GAP):
        cause = "The driver waits for a packet's further bytes, but only for so many polls. Those "
        cause += "last longer on a PC than here, so it may work there."
        return replace(fault, cause=cause, severity=Verdict.ADVICE)
    return fault


PACING = Probe(
    "pacing",
    "bytes may arrive one at a time",
    Verdict.BUG,
    _pacing,
    cause="The driver reads a whole packet at once. That works only in an emulator, where all its "
    "bytes are already waiting.",
    fix="Read one byte for each interrupt, and keep count of the bytes between interrupts.",
    tries_single_bytes=True,
)


def _keys(subject: Subject) -> Fault | None:
    try:
        state = subject.trials.outcome([*RIGHT_SHIFT, subject.trials.packet()]).controller
    except Crash as crash:
        if not crash.failure.is_deaf:
            raise
        raise DoesNotApply("the OS does not read the keyboard") from None
    if obstacle := state.obstacle(Device.KEYBOARD):
        raise DoesNotApply(f"the OS {obstacle.value}")
    move, *more = subject.three_moves
    head, tail = Send(move.data[:1], MILLISECOND), Send(move.data[1:])
    sends = [head, *RIGHT_SHIFT, tail, *more]
    pause = wait(1)
    # The key may change the picture, or even move the cursor, wherever it comes.
    if subject.cursor.ends_alike(sends, [*RIGHT_SHIFT, pause, move, *more]):
        return None
    sent = "Three moves right, with a tap of Shift after the first byte."
    return compare(subject, sent, sends, [wait(len(RIGHT_SHIFT)), pause, move, *more])


KEYS = Probe(
    "keys",
    "typing does not disturb the mouse",
    Verdict.BUG,
    _keys,
    cause="The keyboard and the mouse share port 0x60, and the key's bytes were taken for motion.",
    fix="Read port 0x64 first. The byte is the mouse's only if bit 5 is set there.",
    hidden_by=("pacing",),
    tries_single_bytes=True,
)
