"""The compiled kernel. No other module touches cffi."""

from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

_extension: Any = import_module("wsbe.kernel._wk")
if _extension.lib.has_avx2():
    _extension = import_module("wsbe.kernel._wk_avx2")

_ffi = _extension.ffi
lib: Any = _extension.lib
NULL: Any = _ffi.NULL


def new(c_type: str, value: object = None) -> Any:
    """Zeroed C memory, freed with the object returned."""
    return _ffi.new(c_type, value)


def address_of(array: NDArray[Any], c_type: str = "void *") -> Any:
    """A pointer to an array's first item. The caller keeps the array alive."""
    return _ffi.cast(c_type, array.__array_interface__["data"][0])


def keeping(pointer: Any, *owners: object) -> Any:
    """The same pointer, which keeps alive what it leads to."""
    return _ffi.gc(pointer, lambda _: owners)


def copy_of(pointer: Any, size: int) -> NDArray[np.uint8]:
    """The bytes at a pointer."""
    return np.frombuffer(_ffi.buffer(pointer, size), np.uint8).copy()
