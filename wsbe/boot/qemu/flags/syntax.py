"""Reads and writes QEMU's flags, and the lists of properties that most of them take."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

Properties = dict[str, str]
ON = ("on", "yes", "true", "y")


class Unusable(Exception):
    """A flag cannot be made safe. The message is the reason, which follows the word "as"."""


@dataclass(frozen=True)
class Source:
    """Flags from one place."""

    name: str
    """What messages call that place."""
    words: Sequence[str]
    folder: Path
    """Where relative paths start."""
    is_whole: bool = False
    """True for an author's whole command, which is fitted to wsbe. Flags that the user adds by
    `--qemu-args` are meant for wsbe, so they change only where they would do harm."""


@dataclass(frozen=True)
class Flag:
    name: str
    """Without its dashes."""
    value: str
    source: Source

    def __str__(self) -> str:
        return f"-{self.name} {self.value}".rstrip()

    def properties(self, first: str = "") -> Properties:
        """`first` is the key that the first property may leave out."""
        if not self.value.startswith("{"):
            return read_properties(self.value, first)
        try:
            return dict(_flattened(json.loads(self.value)))
        except (ValueError, RecursionError):
            raise Unusable("its JSON is not valid") from None


def read_properties(text: str, first: str = "") -> Properties:
    """A doubled comma is part of a value. A key alone means on, or off if it starts with "no"."""
    properties = {}
    for number, part in enumerate(text.replace(",,", "\0").split(",")):
        key, equals, value = part.partition("=")
        if not equals and first and number == 0:
            key, value = first, key
        elif not equals:
            key, value = key.removeprefix("no"), "off" if key.startswith("no") else "on"
        if "\0" in key:
            raise Unusable("the name of a property has a doubled comma in it")
        if key:
            properties[key] = value.replace("\0", ",")
    return properties


def write_properties(properties: Properties) -> str:
    return ",".join(f"{key}={escaped(value)}" for key, value in properties.items())


def escaped(value: str | Path) -> str:
    """A comma would end the value of a property, unless it is doubled."""
    return str(value).replace(",", ",,")


def only(
    properties: Properties, kept: Collection[str], ignored: Collection[str] = ()
) -> Properties:
    """The properties that are `kept`. Any that is not `ignored` either is refused."""
    for key in properties:
        if key not in kept and key not in ignored:
            raise Unusable(f"wsbe does not know its property {key}")
    return {key: value for key, value in properties.items() if key in kept}


def _flattened(tree: dict[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    """JSON's `{"file": {"filename": "a"}}` means the same as `file.filename=a`."""
    for key, value in tree.items():
        if "," in key or "=" in key or "\\u0000" in json.dumps([key, value]):
            raise ValueError
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif isinstance(value, bool):
            yield prefix + key, "on" if value else "off"
        else:
            yield prefix + key, "" if value is None else str(value)
