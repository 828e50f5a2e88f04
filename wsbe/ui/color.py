"""From the colours that users write to the ones that the kernel blends."""

from functools import lru_cache

from fakeos.errors import InputError

OPAQUE = 0xFF000000


def alpha_of(opacity: float) -> int:
    if not 0 <= opacity <= 1:
        raise InputError(f"opacity {opacity!r}: must be from 0 to 1")
    return round(opacity * 255)


@lru_cache(maxsize=1024)
def premultiplied(color: int, opacity: float = 1.0) -> int:
    """0xRRGGBB at an opacity, as 0xAARRGGBB. An alpha byte of FF in `color` does no harm."""
    if not hasattr(color, "__index__") or int(color) >> 24 not in (0, 0xFF):
        shown = hex(color) if isinstance(color, int) else repr(color)
        raise InputError(f"colour {shown}: write a number, 0xRRGGBB")
    alpha = alpha_of(opacity)
    channels = (round((int(color) >> at & 0xFF) * alpha / 255) << at for at in (16, 8, 0))
    return alpha << 24 | sum(channels)
