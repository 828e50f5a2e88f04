"""From the colours that users write to the ones that the kernel blends."""

import operator

from fakeos.errors import InputError
from wsbe.base.arguments import real
from wsbe.kernel.surface import with_opacity

OPAQUE = 0xFF000000


def alpha_of(opacity: float) -> int:
    if not 0 <= (checked := real(opacity)) <= 1:
        raise InputError(f"opacity {opacity!r}: must be from 0 to 1")
    return round(checked * 255)


def premultiplied(color: int, opacity: float = 1.0) -> int:
    """0xRRGGBB at an opacity, as 0xAARRGGBB. An alpha byte of FF in `color` does no harm."""
    if type(color) is not int:
        try:
            color = operator.index(color)
        except TypeError:
            raise InputError(f"colour {color!r}: write a number, 0xRRGGBB") from None
    if 0 <= color <= 0xFFFFFF:
        color += OPAQUE
    elif not OPAQUE <= color <= 0xFFFFFFFF:
        raise InputError(f"colour {color:#x}: write 0xRRGGBB, and give any opacity apart")
    return color if opacity == 1.0 else with_opacity(color, alpha_of(opacity))
