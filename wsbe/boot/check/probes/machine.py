"""Probes that boot the OS again on odd hardware, and compare that boot with the plain one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from wsbe.boot.check.boots import Boot
from wsbe.boot.check.probe import CannotTell, DoesNotApply, Fault, Probe, Subject, Verdict
from wsbe.boot.description import NO_24_BITS
from wsbe.boot.hardware import OF_THE_MODE, Oddity
from wsbe.boot.qemu.controller import STATUS
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.qemu.oddities import DIRT
from wsbe.boot.qemu.vbe import PADDING
from wsbe.boot.ready.loaders import has_taken_the_interrupts
from wsbe.boot.screen.likeness import Comparison, is_blank, shared_colors
from wsbe.boot.screen.picture import Picture, take_picture
from wsbe.boot.screen.vectors import NUDGE
from wsbe.boot.whereabouts import Whereabouts, whereabouts
from wsbe.traces.formats.chunk import Device

ALIKE_COLORS, UNLIKE_COLORS = 0.7, 0.4
MUCH_OF_THE_CONTENT, MANY_STRIPES = 0.3, 0.05
FIRMWARES_LAST_WORDS = "Booting from"
SETS_ITS_OWN_MODE = "the OS sets its mode at the card's ports, which only an emulator has"

SENT = {
    Oddity.PITCH: f"A boot in which {PADDING} hidden pixels follow each row of the screen.",
    Oddity.DEPTH_24: "A boot in which the modes of 32 bits a pixel have 24.",
    Oddity.SWAPPED_COLORS: "A boot in which red is in a pixel's lowest bits, and blue above.",
    Oddity.ADDRESS: "A boot with the framebuffer at another address.",
    Oddity.DIRTY_RAM: f"A boot in which each byte of RAM starts as {DIRT:02X}.",
    Oddity.NO_CONTROLLER: "A boot with no PS/2 controller.",
    Oddity.EARLY_INPUT: "A boot during which keys and small moves came, one at a time.",
}


def _sheared(picture: Picture) -> Picture:
    height, width = picture.shape
    memory = np.pad(picture.ravel(), (0, height * PADDING))
    return memory.reshape(height, width + PADDING)[:, :width]


def _swapped(picture: Picture) -> Picture:
    return picture.byteswap() >> np.uint32(8)


def _soiled(picture: Picture) -> Picture:
    return np.full_like(picture, DIRT * 0x010101)


def _striped(boot: Boot) -> float:
    """The share of pixels in stripes that repeat after four: 12 bytes, or three wider pixels."""
    rows = boot.pictures[0]
    return float(((rows[:, 4:] == rows[:, :-4]) & (rows[:, 2:-2] != rows[:, :-4])).mean())


MISTAKES: dict[Oddity, tuple[Callable[[Picture], Picture], str]] = {
    Oddity.PITCH: (_sheared, "are sheared, just as if the rows had no padding"),
    Oddity.SWAPPED_COLORS: (_swapped, "have red and blue swapped"),
    Oddity.DIRTY_RAM: (_soiled, "show RAM that was never written"),
}
"""What the usual mistake makes of the right picture, and words for the pixels that it spoils."""


def _fault(subject: Subject, oddity: Oddity, odd: Boot, saw: str) -> Fault:
    trials, plain = subject.ready, subject.boots.plain.pictures[0]
    sends = [trials.packet(NUDGE)] * 2 if odd.controller.reporting else []
    return Fault(SENT[oddity], saw, trials, sends, screen=odd.pictures[0], beside=plain)


def _crash(plain: Boot, odd: Boot) -> str | None:
    """Words for a crash, a halt or an endless wait that the plain boot has not had."""
    if failure := odd.failure or (None if plain.input_failure else odd.input_failure):
        return f"The OS {failure.cause}{failure.place}."
    if odd.is_halted:
        return "The OS halted with interrupts off, and with no exception."
    if odd.is_stuck and odd.doing and _is_at_a_new_place(plain, odd.doing):
        return f"Without end, the OS {odd.doing}."
    return None


def _is_at_a_new_place(plain: Boot, doing: Whereabouts) -> bool:
    """A main loop that polls is no hang, and the plain boot ends in that too."""
    return not (plain.doing and doing.addresses & plain.doing.addresses)


def _last_words(plain: Boot, odd: Boot) -> str | None:
    """What an OS that has stopped with no crash has said about it, if anything."""
    lines = odd.serial.strip().splitlines()
    if lines and lines[-1].strip() not in plain.serial:
        return f'It wrote "{lines[-1].decode(errors="replace").strip()}".'
    if odd.text:
        is_own = FIRMWARES_LAST_WORDS not in odd.text[-1]
        return f'It showed "{odd.text[-1]}".' if is_own else None
    return None if is_blank(odd.pictures[0]) else "The picture shows what it left on the screen."


def _the_usual_mistake(oddity: Oddity, plain: Boot, odd: Boot) -> str | None:
    """Words for a picture that is wrong in just the way that this oddity is known to cause."""
    # A loader may choose another size for another depth, so this needs no pixel to match.
    if oddity is Oddity.DEPTH_24 and _striped(odd) > _striped(plain) + MANY_STRIPES:
        return "Flat colours are striped, just as if each pixel were written as four bytes."
    if oddity not in MISTAKES or odd.pictures[0].shape != plain.pictures[0].shape:
        return None
    (mistaken, words), comparison = MISTAKES[oddity], Comparison.of(plain.pictures, odd.pictures)
    if comparison.is_explained_by(mistaken(comparison.expected)):
        return f"{np.count_nonzero(comparison.wrong):,} pixels {words}."
    return None


def _wrong_picture(right: Sequence[Boot], odd: Boot) -> str | None:
    """Words for how a boot looks unlike the right ones. None if it was seen to be like them."""
    pieces = [boot.cursor_pieces for boot in right]
    expected, seen = right[0].pictures[0], odd.pictures[0]
    if all(map(is_blank, odd.pictures)) and not is_blank(expected):
        return "The screen stayed blank."
    if all(pieces) and not odd.cursor_pieces:
        return "No cursor followed the mouse."
    if all(pieces) and odd.cursor_pieces > 2 * max(pieces) + 4:
        return f"The cursor was scattered over {odd.cursor_pieces} places."
    if seen.shape != expected.shape:
        if (shared := shared_colors(expected, seen)) < UNLIKE_COLORS:
            return "The screen has another size, and quite other colours."
        if shared < ALIKE_COLORS:
            raise CannotTell("the screen has another size, so there is nothing to compare it with")
        return None
    comparison = Comparison.of([p for boot in right for p in boot.pictures], odd.pictures)
    if comparison.has_solid_patch:
        return f"{comparison.wrong.mean():.1%} of the screen differs from the plain boot's."
    if comparison.share_of_the_content > MUCH_OF_THE_CONTENT:
        raise CannotTell("much of its text differs from the plain boot's, as a log's may")
    if not all(pieces) and (is_blank(expected) or comparison.steady.mean() < 1 / 2):
        raise CannotTell("the screen has neither a cursor nor a steady picture to compare")
    return None


def _looks_the_same(oddity: Oddity, subject: Subject) -> Fault | None:
    """The judge of each oddity that a sound OS does not show."""
    boots, plain = subject.boots, subject.boots.plain
    _skip_if_out_of_reach(oddity, subject)
    odd = boots.odd(oddity)
    has_reached = _has_reached(oddity, plain, odd)
    if odd.card and oddity in OF_THE_MODE and not has_reached:
        raise DoesNotApply(SETS_ITS_OWN_MODE)
    crash = _crash(plain, odd)
    if not crash and (saw := _the_usual_mistake(oddity, plain, odd)):
        return _fault(subject, oddity, odd, saw)
    if not (crash or _wrong_picture([plain], odd)):
        if not has_reached:
            raise DoesNotApply("the framebuffer of this machine's card cannot be moved")
        if oddity is Oddity.SWAPPED_COLORS and (_swapped(p := plain.pictures[0]) == p).all():
            raise CannotTell("the screen has no colour in which red and blue differ")
        return None

    # Whatever else differs between the two boots may be the cause, so that is tried alone.
    control = boots.control(oddity)
    if _crash(plain, control) or (plain.card and not control.card):
        raise DoesNotApply("the OS needs QEMU's standard card, whose modes it does not ask for")
    if crash:
        return _stopped(subject, oddity, odd, crash)
    saw = _wrong_picture([control, plain], odd)
    return _fault(subject, oddity, odd, saw) if saw else None


def _stopped(subject: Subject, oddity: Oddity, odd: Boot, saw: str) -> Fault:
    words = _last_words(subject.boots.plain, odd) if odd.is_halted and not odd.failure else None
    if words and oddity in OF_THE_MODE:
        return _fault(subject, oddity, odd, f"The OS declined the mode, and halted. {words}")
    fault = _fault(subject, oddity, odd, f"{saw} {words}" if words else saw)
    return replace(fault, severity=Verdict.BUG)


def _skip_if_out_of_reach(oddity: Oddity, subject: Subject) -> None:
    card, description = subject.boots.plain.card, subject.boots.description
    if oddity is Oddity.DIRTY_RAM:
        return
    if not card:
        raise DoesNotApply("the OS uses text, or a mode with a palette")
    if oddity is Oddity.DEPTH_24 and description.is_uefi:
        raise DoesNotApply(NO_24_BITS)
    if oddity is Oddity.DEPTH_24 and card.mode.depth != 32:
        raise DoesNotApply(f"the OS uses {card.mode.depth} bits a pixel, not 32")


def _has_reached(oddity: Oddity, plain: Boot, odd: Boot) -> bool:
    if oddity in OF_THE_MODE:
        return bool(odd.card and oddity in odd.card.oddities)
    return oddity is not Oddity.ADDRESS or odd.framebuffer_address != plain.framebuffer_address


def _doubt_unless_started(plain: Boot, odd: Boot) -> None:
    """A loader that waits for a key, or has taken one amiss, is no fault of the OS."""
    if plain.has_left_the_firmware and not (odd.has_left_the_firmware or odd.controller.reporting):
        raise CannotTell(f"the OS may not have started, as the boot {odd.doing}")


def _no_controller(subject: Subject) -> Fault | None:
    boots, plain, oddity = subject.boots, subject.boots.plain, Oddity.NO_CONTROLLER
    if boots.options.before:
        raise DoesNotApply("the OS needs the keys of --before to start")

    def shows_its_desktop(picture: Picture) -> bool:
        return shared_colors(plain.pictures[0], picture) >= ALIKE_COLORS

    def waits_for_a_reply(doing: Whereabouts) -> bool:
        return doing.polled_port == STATUS and _is_at_a_new_place(plain, doing)

    def is_ready(machine: Machine) -> bool:
        """No move can tell, so the OS must look as it does otherwise, and wait for no reply."""
        if machine.now < plain.ready_at or not shows_its_desktop(take_picture(machine)):
            return False
        if plain.has_left_the_firmware and not has_taken_the_interrupts(machine):
            return False
        return not waits_for_a_reply(whereabouts(machine))

    odd = boots.odd(oddity, is_ready)
    if odd.doing and waits_for_a_reply(odd.doing):  # Only a timeout can have ended the boot so.
        odd = replace(odd, is_stuck=True)
    if crash := _crash(plain, odd):
        return _stopped(subject, oddity, odd, crash)
    _doubt_unless_started(plain, odd)
    if any(map(shows_its_desktop, odd.pictures)):
        return None
    return _fault(subject, oddity, odd, f"The OS never showed its usual screen, but {odd.doing}.")


def _early_input(subject: Subject) -> Fault | None:
    plain, oddity = subject.boots.plain, Oddity.EARLY_INPUT
    if not (plain.cursor_pieces or plain.reads_keys):
        raise CannotTell("the OS takes no input after a plain boot either")
    odd = subject.boots.odd(oddity)
    if crash := _crash(plain, odd):
        return _stopped(subject, oddity, odd, crash)
    _doubt_unless_started(plain, odd)
    if saw := _spoilt_input(plain, odd):
        return _fault(subject, oddity, odd, saw)
    if plain.cursor_pieces and not odd.cursor_pieces:
        raise CannotTell("the OS reads the mouse, but the keys have left it with no cursor")
    return None


def _spoilt_input(plain: Boot, odd: Boot) -> str | None:
    state = odd.controller
    for device, works in ((Device.KEYBOARD, plain.reads_keys), (Device.MOUSE, plain.cursor_pieces)):
        if works and (obstacle := state.obstacle(device)):
            return f"The {device.value} is dead: the OS {obstacle.value}."
    if plain.reads_keys and not odd.reads_keys:
        return "The keyboard is dead: the OS no longer reads its bytes."
    if plain.reads_keys and state.sends_set_1 != plain.controller.sends_set_1:
        return (
            "Keys will be misread, which the picture does not show. They come in another scancode "
            "set, as bit 6 of the controller's configuration byte has changed."
        )
    if odd.drifts and not plain.drifts:
        return "The mouse's driver is out of step for good: packets without motion move the cursor."
    return None


def _probe(
    oddity: Oddity,
    claim: str,
    severity: Verdict,
    cause: str,
    fix: str,
    judge: Callable[[Subject], Fault | None] | None = None,
) -> Probe:
    judge = judge or partial(_looks_the_same, oddity)
    return Probe(oddity.value, claim, severity, judge, cause, fix, is_repeated=False)


PITCH = _probe(
    Oddity.PITCH,
    "rows may be padded",
    Verdict.BUG,
    cause="The width is taken for the length of a row in memory. Most real cards pad their rows.",
    fix="Take the pitch from the loader, or PixelsPerScanLine from UEFI. A pixel is at "
    "framebuffer + y * pitch + x * 4, and the framebuffer has pitch * height bytes.",
)
DEPTH_24 = _probe(
    Oddity.DEPTH_24,
    "a pixel may have three bytes",
    Verdict.ADVICE,
    cause="Each pixel is taken to have 32 bits. Older cards and some emulators have only 24.",
    fix="Read the depth from the loader. Write that many bytes, or say that it will not do.",
)
SWAPPED_COLORS = _probe(
    Oddity.SWAPPED_COLORS,
    "red and blue may change places",
    Verdict.ADVICE,
    cause="Colours are written as 0xRRGGBB, whatever the mode says. A few cards have red lowest.",
    fix="Shift each colour to the position that the loader gives, or heed UEFI's PixelFormat.",
)
ADDRESS = _probe(
    Oddity.ADDRESS,
    "the framebuffer may lie anywhere",
    Verdict.BUG,
    cause="QEMU's address, such as 0xFD000000, is written into the code or the page tables.",
    fix="Take the address from the loader, or from the card's first BAR, and map that.",
)
DIRTY_RAM = _probe(
    Oddity.DIRTY_RAM,
    "RAM need not start as zeros",
    Verdict.BUG,
    cause="Memory is used before it is cleared: the .bss, a page table, a bitmap or the heap. Only "
    "an emulator's RAM starts as zeros.",
    fix="Have your loader clear each segment from p_filesz to p_memsz. Clear each page table and "
    "each allocation that you read before you write it.",
)
NO_CONTROLLER = _probe(
    Oddity.NO_CONTROLLER,
    "the OS starts with no PS/2 controller",
    Verdict.BUG,
    cause="Many PCs have none, and there port 0x64 reads FF. So a wait for bit 1 to clear never "
    "ends, nor does a loop that reads port 0x60 while bit 0 is set.",
    fix="If port 0x64 reads FF, go on without the controller. Give each wait and flush a limit.",
    judge=_no_controller,
)
EARLY_INPUT = _probe(
    Oddity.EARLY_INPUT,
    "keys and moves may come during the boot",
    Verdict.BUG,
    cause="A key or a packet was waiting as the controller was set up. It was taken for a reply, "
    "such as the configuration, or reached a handler that was not ready.",
    fix="First turn both ports off with AD and A7, and read port 0x60 until bit 0 of port 0x64 is "
    "clear. Turn them on last, once the handlers are ready, and empty the port once more.",
    judge=_early_input,
)
