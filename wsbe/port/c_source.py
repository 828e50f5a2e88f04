"""Writes structs as C initialisers, and their surfaces as arrays."""

from collections.abc import Mapping
from textwrap import fill, indent

from wsbe.kernel.surface import Format, Surface

C_TYPES = {Format.ARGB: "uint32_t", Format.INDEX: "uint16_t", Format.MASK: "uint8_t"}
INDENT = "    "


class InitializerWriter:
    """Collects the arrays that its initialisers point at. Equal pictures share one."""

    def __init__(self) -> None:
        self.arrays: list[str] = []
        self._names: dict[tuple[Format, bytes], str] = {}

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
        key = format, array.tobytes()
        if key not in self._names:
            self._names[key] = name = path.removesuffix("_image")
            spelling = "{:#x}," if format is Format.ARGB else "{},"
            rows = (" ".join(map(spelling.format, row)) for row in array.tolist())
            body = indent("\n".join(fill(row, 96) for row in rows), INDENT)
            self.arrays.append(f"static const {C_TYPES[format]} {name}[] = {{\n{body}\n}};\n")
        height, width = array.shape
        pitch = width * array.itemsize
        return f"{{(void *){self._names[key]}, {width}, {height}, {pitch}, WK_{format.name}}}"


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
