"""The PS/2 mouse encoder: what the hand did, as packets."""

from math import ceil
from typing import NamedTuple

from fakeos.errors import InputError

MAX_COUNTS = 1_000_000
"""The most motion on an axis, or notches of a wheel, that one report may hold."""

ALWAYS_SET, X_SIGN, Y_SIGN = 0x08, 0x10, 0x20
MAIN_BUTTONS, SIDE_BUTTONS = 0x07, 0x18
SIDEWAYS = 0x40
"""In ID 4's fourth byte: the low six bits are the sideways wheel, and buttons 4 and 5 stay."""
REACH = 255
"""The most counts along an axis in one packet. -256 would fit too, but Linux reads it as 0."""


class Step(NamedTuple):
    """As much motion as fits in one packet."""

    dx: int = 0
    dy: int = 0
    wheel: int = 0
    hwheel: int = 0


def encode(
    dx: int, dy: int, buttons: int, wheel: int, hwheel: int, protocol: int, held: int = 0
) -> list[bytes]:
    """One packet or more for a report, after which `buttons` are down instead of `held`.

    `dy` counts down the screen, `wheel` toward the user and `hwheel` to the right. The motion comes
    first, in a straight line, then the wheels; the buttons change in the last packet. What a mouse
    of this `protocol` (device ID 0, 3 or 4) does not have is left out.
    """
    if not (wheel or hwheel) and -REACH <= dx <= REACH and -REACH <= dy <= REACH:
        return [pack(dx, dy, buttons, 0, protocol)]
    return pack_steps(split(dx, dy, wheel, hwheel, protocol), held, buttons, protocol)


def split(
    dx: int, dy: int, wheel: int, hwheel: int, protocol: int, negative_reach: int = REACH
) -> list[Step]:
    """A report's motion in as few steps as will hold it. The wire counts left and down negative."""
    if max(abs(dx), abs(dy), abs(wheel), abs(hwheel)) > MAX_COUNTS:
        raise InputError(f"mouse: one report moves or scrolls by at most {MAX_COUNTS:,} counts")
    across = ceil(abs(dx) / (negative_reach if dx < 0 else REACH))
    down = ceil(abs(dy) / (negative_reach if dy > 0 else REACH))
    count = max(1, across, down)
    steps = [Step(x, y) for x, y in zip(_share(dx, count), _share(dy, count), strict=True)]
    turns = [(turn, 0) for turn in _parts(wheel if protocol else 0, 7 if protocol == 4 else 127)]
    turns += [(0, turn) for turn in _parts(hwheel if protocol == 4 else 0, 31)]
    if turns:
        steps[-1] = Step(steps[-1].dx, steps[-1].dy, *turns[0])
        steps += [Step(0, 0, *turn) for turn in turns[1:]]
    return steps


def pack_steps(steps: list[Step], held: int, buttons: int, protocol: int) -> list[bytes]:
    """A packet for each step, with the buttons changing in the last."""
    # The sideways wheel takes the bits of buttons 4 and 5, so those need one more packet.
    if steps[-1].hwheel and (held ^ buttons) & SIDE_BUTTONS:
        steps = [*steps, Step()]
    states = [held] * (len(steps) - 1) + [buttons]
    return [
        pack(dx, dy, state, wheel, protocol, hwheel)
        for (dx, dy, wheel, hwheel), state in zip(steps, states, strict=True)
    ]


def pack(dx: int, dy: int, buttons: int, wheel: int, protocol: int, hwheel: int = 0) -> bytes:
    """Exactly one packet, of values that fit in it."""
    first = ALWAYS_SET | int(buttons) & MAIN_BUTTONS
    if dx < 0:
        first |= X_SIGN
    if dy > 0:
        first |= Y_SIGN
    if protocol == 0:
        return bytes((first, dx & 0xFF, -dy & 0xFF))
    if protocol == 3:
        fourth = wheel & 0xFF
    elif hwheel:
        fourth = SIDEWAYS | -hwheel & 0x3F
    else:
        fourth = (int(buttons) & SIDE_BUTTONS) << 1 | wheel & 0x0F
    return bytes((first, dx & 0xFF, -dy & 0xFF, fourth))


def _share(total: int, count: int) -> list[int]:
    """`count` nearly equal parts."""
    return [total * (i + 1) // count - total * i // count for i in range(count)]


def _parts(total: int, most: int) -> list[int]:
    """Parts of ±`most`, then the rest."""
    sign = 1 if total > 0 else -1
    return [sign * min(left, most) for left in range(abs(total), 0, -most)]
