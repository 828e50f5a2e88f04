"""The lines `NAME VALUE` with which a recording or a hash file keeps its header."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from fakeos.clock import MILLISECOND
from fakeos.errors import InputError
from fakeos.geometry import Rect
from fakeos.video import DEFAULT_MODE, Mode
from wsbe.traces.formats.chunk import Header


class Setting(NamedTuple):
    version: int
    """The first version of the `wsbe` format that has it."""
    pattern: str
    parse: Callable[[str], Any] = str
    show: Callable[[Any], str] = str


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"-?\d+", text)))


_FLAG = Setting(2, "yes|no", lambda text: text.lower() == "yes" or None, lambda _: "yes")
_AREA = r"\d{1,9} *, *\d{1,9}(?: *, *0*[1-9]\d{0,8}){2}"

SETTINGS = {
    "mode": Setting(1, ".+", lambda text: str(Mode.parse(text))),
    "pitch": Setting(1, r"\d{1,9}", int),
    "order": Setting(1, ".+", lambda text: Mode.parse(DEFAULT_MODE, order=text).order),
    "scene": Setting(1, ".+"),
    "pointer": Setting(1, r"-?\d{1,9}[\s,]+-?\d{1,9}", _numbers, lambda at: "{} {}".format(*at)),
    "theme": Setting(2, ".+"),
    "absolute": _FLAG,
    "resolution": Setting(2, "[0-3]", int),
    "scaling": Setting(2, "[12]", int),
    "clients": _FLAG,
    "settle": Setting(
        2,
        r"\d{1,9}(\.\d{1,3})?",
        lambda text: round(float(text) * MILLISECOND),
        lambda time: f"{time / MILLISECOND:.12g}",
    ),
    "ignore": Setting(
        2,
        rf"{_AREA}(\s+{_AREA})*",
        lambda text: tuple(Rect(*_numbers(area)) for area in re.findall(_AREA, text)),
        lambda areas: " ".join(",".join(map(str, area)) for area in areas),
    ),
    "qemu": Setting(2, ".+"),
    "machine": Setting(2, ".+"),
}
"""Each field of a `Header` has a setting."""


def parse_setting(name: str, text: str) -> Any:
    """The value of a setting, from the rest of its line, which may end in a comment."""
    value = re.sub(r"\s#.*", "", text).strip()
    if not re.fullmatch(SETTINGS[name].pattern, value, re.IGNORECASE):
        raise InputError(f"{value[:40]!r} is no {name}")
    return SETTINGS[name].parse(value)


def setting_lines(header: Header) -> dict[str, str]:
    """A line for each setting that the header has, by name."""
    values = {name: value for name, value in header._asdict().items() if value is not None}
    texts = {name: SETTINGS[name].show(value) for name, value in values.items()}
    return {name: f"{name} {' '.join(text.splitlines())}\n" for name, text in texts.items()}
