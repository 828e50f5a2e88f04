"""Mapping a client's memory, so that nothing the client does to it can crash the server."""

import fcntl
import mmap
import os
from functools import cache

from fakeos.errors import InputError
from wsbe.base import memfd
from wsbe.kernel.protocol import ProtocolError

FIXED_SIZE = memfd.SEAL_SHRINK | memfd.SEAL_GROW


def map_memory(descriptor: int | None, size: int) -> mmap.mmap:
    """The memory behind a descriptor; or, without one, the server's own for Write to fill."""
    try:
        if descriptor is None:
            return mmap.mmap(-1, size)
        _seal(descriptor, size)
        return mmap.mmap(descriptor, size)
    except OSError as error:
        raise InputError(f"the server cannot map this memory: {error.strerror}") from None


def _seal(descriptor: int, size: int) -> None:
    """Reading past the end of a file that has shrunk is a SIGBUS, so its size is sealed first."""
    try:
        if fcntl.fcntl(descriptor, memfd.GET_SEALS) & FIXED_SIZE != FIXED_SIZE:
            fcntl.fcntl(descriptor, memfd.ADD_SEALS, FIXED_SIZE)
    except OSError:
        raise ProtocolError(
            "its shared memory could shrink: use memfd_create with MFD_ALLOW_SEALING"
        ) from None
    status = os.fstat(descriptor)
    if status.st_size != size:
        raise ProtocolError(
            f"its shared memory has {status.st_size:,} bytes, and the window takes {size:,}"
        )
    if status.st_dev != _ordinary_memory():  # Huge pages can run out, which is a SIGBUS too.
        raise ProtocolError("its shared memory is not an ordinary memfd")


@cache
def _ordinary_memory() -> int:
    with os.fdopen(memfd.create("wsbe"), "rb") as sample:
        return os.fstat(sample.fileno()).st_dev
