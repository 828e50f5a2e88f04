"""The compiled kernel, and the C types shared with guests. No other module touches cffi.

A call keeps the GIL, so two threads are never inside the kernel at once.
"""

from importlib import import_module
from mmap import mmap
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fakeos.geometry import Rect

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


def bytes_at(pointer: Any, size: int) -> bytes:
    """So many bytes of a C array."""
    return bytes(_ffi.buffer(pointer, size))


def view_of(data: bytes, c_type: str = "char[]") -> Any:
    """The same bytes as a C array, which keeps them alive."""
    return _ffi.from_buffer(c_type, data)


def copy_of(pointer: Any, size: int) -> NDArray[np.uint8]:
    """The bytes at a pointer."""
    return np.frombuffer(_ffi.buffer(pointer, size), np.uint8).copy()


def text_at(characters: Any, errors: str = "strict") -> str:
    """A C string in UTF-8."""
    return str(_ffi.string(characters), "utf-8", errors)


def rect_from(c_rect: Any) -> Rect:
    """A `wk_rect` as a `Rect`."""
    return Rect(c_rect.x, c_rect.y, c_rect.width, c_rect.height)


def function_pointer(name: str) -> Any:
    """One of the extension's functions, for a struct that C calls it through."""
    return _ffi.addressof(lib, name)


def fields_before(struct: Any, field: str) -> Any:
    """A live view of the start of a struct. Slicing it gives the bytes."""
    return _ffi.buffer(struct, _ffi.offsetof(_ffi.typeof(struct).item, field))


def struct_in(memory: mmap, c_type: str) -> Any:
    """The C struct at the start of some memory, which it keeps alive."""
    return _ffi.from_buffer(f"{c_type} *", memory)


def size_of(c_type: str) -> int:
    return int(_ffi.sizeof(c_type))


def array_at(array: Any) -> NDArray[Any]:
    """A live view of a C array of integers, or of structs of them. The caller keeps it alive."""

    def dtype(c_type: Any) -> Any:
        if c_type.kind == "struct":
            return np.dtype(
                [(name, dtype(field.type)) for name, field in c_type.fields], align=True
            )
        return np.dtype(f"{'i' if c_type.cname.startswith('int') else 'u'}{_ffi.sizeof(c_type)}")

    return np.frombuffer(_ffi.buffer(array), dtype(_ffi.typeof(array).item))


def packer(c_type: str) -> Struct:
    """Packs the fields of a struct of unsigned integers, in order. It is quicker than `new`."""
    codes = {1: "B", 2: "H", 4: "I", 8: "Q"}
    fields = "".join(codes[_ffi.sizeof(field.type)] for _, field in _ffi.typeof(c_type).fields)
    padding = _ffi.sizeof(c_type) - Struct(fields).size
    return Struct(f"{fields}{padding}x")
