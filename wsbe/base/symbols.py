"""Names the code at an address of an ELF file, with the addr2line of binutils or of LLVM."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

UNKNOWN = "??"
_ADDRESS = re.compile(r"^0x[0-9a-f]+\n", re.MULTILINE)
_FUNCTION_AND_PLACE = re.compile(r"(.+)\n(.*):(\d*)[^:\n]*\n")
_RUST_HASH = re.compile(r"::h[0-9a-f]{16}\b.*")
_RUST_ESCAPE = re.compile(r"(?:(?<!\w)_)?\$(\w+)\$")
RUST_ESCAPES = {"LT": "<", "GT": ">", "LP": "(", "RP": ")", "RF": "&", "BP": "*", "C": ","}
_COMPILERS_COPY = re.compile(
    r"(\.(isra|part|constprop|cold|lto_priv|llvm)(\.\d+)?)+$| (\[clone |\(\.).*"
)
_PARAMETERS_END = re.compile(r"\)( const| volatile| &&?)*$")


class Call(NamedTuple):
    """A place in a function. Its line is 0 if the program has no debug information for it."""

    file: str
    line: int
    function: str


def calls_by_address(program: Path, addresses: Iterable[int]) -> dict[int, list[Call]]:
    """The known functions at each address that has any. An inlined one comes before its caller."""
    distinct = sorted(set(addresses))
    listed = "".join(f"{address:#x}\n" for address in distinct).encode()
    # The binutils of a host often cannot read the programs of another processor, but LLVM can.
    for tool in filter(shutil.which, ("addr2line", "llvm-addr2line")):
        options = ["--addresses", "--functions", "--inlines", "--demangle", f"--exe={program}"]
        output = subprocess.run([tool, *options], input=listed, capture_output=True).stdout
        answers = map(_calls_in, _ADDRESS.split(os.fsdecode(output))[1:])
        if found := {at: calls for at, calls in zip(distinct, answers, strict=False) if calls}:
            return found
    return {}


def calls_at(program: Path, addresses: Sequence[int]) -> list[Call]:
    """The known functions at each address in turn."""
    found = calls_by_address(program, addresses)
    return [call for address in addresses for call in found.get(address, ())]


def locate(program: Path, address: int) -> tuple[str | None, str | None]:
    """The function at an address and its "file:line". Each is None if the program does not tell."""
    for file, line, function in calls_at(program, [address]):
        return function, f"{file}:{line}" if line else None
    return None, None


def short_name(function: str) -> str:
    """The name as its source has it: with no C++ parameters, and no mark of a compiler's copy."""
    name = _COMPILERS_COPY.sub("", function)
    if end := _PARAMETERS_END.search(name):
        depth = 0
        for at in range(end.start(), 0, -1):
            depth += (name[at] == ")") - (name[at] == "(")
            if not depth:
                return name[:at]
    return name


def _calls_in(answer: str) -> list[Call]:
    return [
        Call(file, int(line or 0), _without_rusts_marks(name))
        for name, file, line in _FUNCTION_AND_PLACE.findall(answer)
        if name != UNKNOWN
    ]


def _without_rusts_marks(name: str) -> str:
    """LLVM takes Rust's older mangling for that of C++, which leaves a hash and escapes."""

    def unescape(match: re.Match[str]) -> str:
        is_code = re.fullmatch("u[0-9a-f]{2,4}", match[1])
        return chr(int(match[1][1:], 16)) if is_code else RUST_ESCAPES.get(match[1], match[0])

    plain = _RUST_HASH.sub("", name)
    return name if plain == name else _RUST_ESCAPE.sub(unescape, plain).replace("..", "::")
