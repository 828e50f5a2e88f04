"""Frees the pixels of closed windows and simulators soon after a script lets go of them.

A script may still read a canvas of a closed window, or take a closed simulator's screenshot, so
closing cannot free those. They lie in reference cycles, and Python looks for cycles by the number
of objects, however large those are. So it is also asked to look by the number of bytes.
"""

import gc

MOST_BYTES = 32 << 20

_bytes = 0


def note(size: int) -> None:
    """Count memory that is probably no longer needed."""
    global _bytes
    _bytes += size
    if _bytes > MOST_BYTES:
        _bytes = 0
        gc.collect()
