"""Linux's nameless shared memory. Pythons built on an old libc, as conda's are, lack its calls."""

import ctypes
import os

CLOSE_ON_EXEC, ALLOW_SEALING = 1, 2
ADD_SEALS, GET_SEALS = 1033, 1034
SEAL_SHRINK, SEAL_GROW = 2, 4

_libc = ctypes.CDLL(None, use_errno=True)


def create(name: str, flags: int = 0) -> int:
    """`memfd_create`: the descriptor of a new, empty file."""
    descriptor: int = _libc.memfd_create(name.encode(), flags | CLOSE_ON_EXEC)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor
