"""Names the code at an address of an ELF file, with the addr2line of binutils or of LLVM."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

UNKNOWN = "??"
_FUNCTION_AND_PLACE = re.compile(r"(.+)\n(.*):(\d*)[^:\n]*\n")


class Call(NamedTuple):
    """A place in a function. Its line is 0 if the program has no debug information for it."""

    file: str
    line: int
    function: str


def calls_at(program: Path, addresses: Sequence[int]) -> list[Call]:
    """The known functions at each address in turn. An inlined one comes before its caller."""
    # The binutils of a host often cannot read the programs of another processor, but LLVM can.
    for tool in filter(shutil.which, ("addr2line", "llvm-addr2line")):
        command = [tool, "--functions", "--inlines", "--demangle", f"--exe={program}"]
        listed = "".join(f"{address:#x}\n" for address in addresses).encode()
        output = os.fsdecode(subprocess.run(command, input=listed, capture_output=True).stdout)
        found = _FUNCTION_AND_PLACE.findall(output)
        if calls := [Call(file, int(n or 0), name) for name, file, n in found if name != UNKNOWN]:
            return calls
    return []


def locate(program: Path, address: int) -> tuple[str | None, str | None]:
    """The function at an address and its "file:line". Each is None if the program does not tell."""
    for file, line, function in calls_at(program, [address]):
        return function, f"{file}:{line}" if line else None
    return None, None
