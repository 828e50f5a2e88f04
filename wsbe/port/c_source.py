"""Writes C: names, strings, comments, structs as initialisers, and their surfaces as arrays."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import chain, count
from textwrap import fill, indent

import numpy as np

from wsbe.kernel.surface import Format, Surface
from wsbe.kernel.text import utf8

C_TYPES = {Format.ARGB: "uint32_t", Format.INDEX: "uint16_t", Format.MASK: "uint8_t"}
INDENT = "    "


class Names:
    """The identifiers of one scope."""

    def __init__(self, *taken: str) -> None:
        self._taken = set(taken)

    def new(self, *choices: str) -> str:
        """The first choice that is free, or else the last with a number."""
        numbered = (f"{choices[-1]}_{number}" for number in count(2))
        name = next(each for each in chain(choices, numbered) if each not in self._taken)
        self._taken.add(name)
        return name


class InitializerWriter:
    """Collects the arrays that its initialisers point at. Equal pictures share one."""

    def __init__(self) -> None:
        self.arrays: list[str] = []
        self._names: dict[tuple[Format, bytes], str] = {}
        self._defined: dict[tuple[str, str], str] = {}
        self._scope = Names()

    def define(self, c_type: str, name: str, value: object, is_public: bool = False) -> str:
        """Add a constant, and return its name. Its type may end in []. Equal ones share one."""
        initializer = self.initializer(value, f"{name}_pixels" if c_type == "wk_surface" else name)
        if (c_type, initializer) not in self._defined:
            self._defined[c_type, initializer] = name = self._scope.new(name)
            storage = "" if is_public else "static "
            self.arrays.append(f"{storage}{self.declaration(c_type, name)} = {initializer};\n")
        return self._defined[c_type, initializer]

    @staticmethod
    def declaration(c_type: str, name: str) -> str:
        item = c_type.removesuffix("[]")
        return f"const {item} {name}{c_type.removeprefix(item)}"

    def initializer(self, value: object, path: str) -> str:
        """A string stands for itself. `path` leads to the value, and names its arrays."""
        match value:
            case Surface():
                return self._surface(value, path)
            case Mapping():
                fields = (f".{k} = {self.initializer(v, f'{path}_{k}')}" for k, v in value.items())
                return _braced(list(fields))
            case list() | tuple():
                return _braced([self.initializer(v, f"{path}_{k}") for k, v in enumerate(value)])
            case bool():
                return str(value).lower()
            case int() if value > 0xFFFF:
                return f"0x{value:08X}"
        return str(value)

    def _surface(self, surface: Surface, path: str) -> str:
        array, format = surface.array, surface.format
        if not array.size:
            return "{0}"
        height, width = array.shape
        pitch = width * array.itemsize
        if array.strides[0] == array.itemsize:
            # Each row of a gradient is the one above it shifted, so one line holds them all.
            array, pitch = np.concatenate([array[0], array[1:, -1]])[None], array.itemsize
        key = format, array.tobytes()
        if key not in self._names:
            self._names[key] = name = self._scope.new(path.removesuffix("_image"))
            spelling = "{:#x}," if format is Format.ARGB else "{},"
            rows = (" ".join(map(spelling.format, row)) for row in array.tolist())
            body = indent("\n".join(fill(row, 96) for row in rows), INDENT)
            self.arrays.append(f"static const {C_TYPES[format]} {name}[] = {{\n{body}\n}};\n")
        return f"{{(void *){self._names[key]}, {width}, {height}, {pitch}, WK_{format.name}}}"


def identifier(text: str, otherwise: str, words: int = 3) -> str:
    """The first words of a text, in lower case and without accents. It may start with a digit."""
    if len(text) == 1 and not text.isalnum():  # A sign, such as a calculator's "+".
        text = unicodedata.name(text, "")
    plain = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    return "_".join(re.findall(r"[a-z0-9]+", plain)[:words])[:48] or otherwise


def string_literal(text: str) -> str:
    """A second question mark is escaped, since two of them may start a trigraph."""
    named = {'"': '\\"', "\\": "\\\\", "\n": "\\n"}
    spelled = (
        named.get(each) or (each if each.isprintable() else _in_octal(each)) for each in text
    )
    return '"' + re.sub(r"(?<=\?)\?", r"\\?", "".join(spelled)) + '"'


def color(rgb: int) -> str:
    return f"WK_SOLID(0x{rgb & 0xFFFFFF:06X})"


def _in_octal(character: str) -> str:
    return "".join(f"\\{byte:03o}" for byte in utf8(character))


def comment(*paragraphs: str) -> str:
    """Whatever the text holds, it cannot end the comment, start another or join two lines."""
    text = "\n\n".join(fill(each, 94, break_on_hyphens=False) for each in paragraphs)
    for harmful, harmless in (("*/", "* /"), ("/*", "/ *"), ("\\", "/"), ("??", "? ?")):
        text = text.replace(harmful, harmless)
    lines = [f" * {line}".rstrip() for line in text.split("\n")]
    return "/" + "\n".join(lines)[1:] + " */\n"


def _braced(items: list[str]) -> str:
    on_one_line = ", ".join(items) or "{0}"
    if len(on_one_line) < 72 and "\n" not in on_one_line:
        return f"{{{on_one_line}}}"
    return "{\n" + indent(",\n".join(items), INDENT) + ",\n}"
