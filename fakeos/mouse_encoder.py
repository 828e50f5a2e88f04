"""The PS/2 mouse encoder: what the hand did, as packets."""

from fakeos.errors import InputError

MAX_COUNTS = 1_000_000
"""The most motion on an axis, or notches of a wheel, that one report may hold."""

ALWAYS_SET, X_SIGN, Y_SIGN = 0x08, 0x10, 0x20
MAIN_BUTTONS, SIDE_BUTTONS = 0x07, 0x18
SIDEWAYS = 0x40
"""In ID 4's fourth byte: the low six bits are the sideways wheel, and buttons 4 and 5 stay."""

MAX_PRESS_MOTION, MAX_PRESS_NOTCHES = 127, 4


def encode(
    dx: int, dy: int, buttons: int, wheel: int, hwheel: int, protocol: int, held: int = 0
) -> list[bytes]:
    """One packet or more for a report, after which `buttons` are down instead of `held`.

    `dy` counts down the screen, `wheel` toward the user and `hwheel` to the right. The motion comes
    first, in a straight line, then the wheels; the buttons change in the last packet. What a mouse
    of this `protocol` (device ID 0, 3 or 4) does not have is left out.
    """
    if buttons == held and not (wheel or hwheel) and -256 < dx < 256 and -256 < dy < 256:
        return [pack(dx, dy, buttons, 0, protocol)]
    if max(abs(dx), abs(dy), abs(wheel), abs(hwheel)) > MAX_COUNTS:
        raise InputError(f"mouse: one report moves or scrolls by at most {MAX_COUNTS:,} counts")

    count = max(1, _steps(dx, -256, 255), _steps(dy, -255, 256))
    steps = [(x, y, 0, 0) for x, y in zip(_share(dx, count), _share(dy, count), strict=True)]
    turns = [(turn, 0) for turn in _split(wheel if protocol else 0, 7 if protocol == 4 else 127)]
    turns += [(0, turn) for turn in _split(hwheel if protocol == 4 else 0, 31)]
    if turns:
        steps[-1] = (*steps[-1][:2], *turns[0])
        steps += [(0, 0, *turn) for turn in turns[1:]]

    if not _can_carry(*steps[-1], int(held), int(buttons)):
        steps.append((0, 0, 0, 0))
    states = [held] * (len(steps) - 1) + [buttons]
    return [
        pack(x, y, state, turn, protocol, sideways)
        for (x, y, turn, sideways), state in zip(steps, states, strict=True)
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


def _can_carry(dx: int, dy: int, wheel: int, hwheel: int, held: int, buttons: int) -> bool:
    """Whether a packet that does this much may also change the buttons.

    A press amid much else looks like a stream out of step, and the decoder would delay it.
    """
    changed = held ^ buttons
    if hwheel and changed & SIDE_BUTTONS:
        return False
    if not changed & buttons:
        return True
    if changed.bit_count() > 1:
        return not (dx or dy or wheel or hwheel)
    return max(abs(dx), abs(dy)) <= MAX_PRESS_MOTION and abs(wheel) <= MAX_PRESS_NOTCHES


def _steps(total: int, low: int, high: int) -> int:
    """How many values from `low` to `high` it takes to add up to `total`."""
    return -(-total // (high if total > 0 else low))


def _share(total: int, count: int) -> list[int]:
    """`count` nearly equal parts."""
    return [total * (i + 1) // count - total * i // count for i in range(count)]


def _split(total: int, most: int) -> list[int]:
    """Parts of ±`most`, then the rest."""
    sign = 1 if total > 0 else -1
    return [sign * min(left, most) for left in range(abs(total), 0, -most)]
