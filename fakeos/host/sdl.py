"""The SDL2 library, loaded quietly."""

import warnings

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Using SDL2 binaries from pysdl2-dll")
    import sdl2

__all__ = ["last_error", "sdl2"]


def last_error() -> str:
    """Why the latest call into SDL failed."""
    return str(sdl2.SDL_GetError().decode(errors="replace"))
