"""The host's C compiler, and the flags for each of its jobs."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fakeos.errors import InputError
from wsbe.base.native_sources import KERNEL, NATIVE
from wsbe.base.workspace import Workspace

CommandLine = Sequence[str | Path]

USE_BOOT = "`wsbe boot` runs such code: build it into your kernel, and boot that"

INCLUDES = (f"-I{NATIVE / 'example'}", f"-I{KERNEL}")
SANITIZE = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-fno-omit-frame-pointer")
# A char is signed, as on a PC, and the guest's own malloc or read is not offered to libc.
DEFAULTS = ("-O0", "-g", "-fsigned-char", "-fvisibility=hidden")
# Only warnings when the tutorial was written, and errors since gcc 14 and clang 16.
LENIENT = tuple(
    f"-Wno-error={warning}"
    for warning in (
        "implicit-function-declaration",
        "implicit-int",
        "incompatible-pointer-types",
        "int-conversion",
        "return-type",
    )
)
OLD_C = ("-std=gnu17", "-fpermissive")
"""For a file that fails without them. In C23 `f()` takes no arguments, and `bool` is a keyword."""
FOR_THE_LINKER = ("-l", "-L", "-Wl,", "-fuse-ld=")
FOR_THE_TARGET = ("-m32", "--target=", "--sysroot=")
# The guest may do without libc, but the process that it runs in cannot.
BARE_METAL = ("-nostdlib", "-nostartfiles", "-nodefaultlibs", "-static")


@dataclass(frozen=True)
class Toolchain:
    cc: tuple[str, ...]
    cflags: tuple[str, ...] = ()
    sanitize: bool = False

    @classmethod
    def find(cls, cflags: Sequence[str] = (), sanitize: bool = False) -> "Toolchain":
        """The compiler that `CC` names, or `cc`. Each of `cflags` is split as a shell would."""
        if sys.platform != "linux":
            raise InputError("guests run on Linux only")
        name = os.environ.get("CC", "").strip() or "cc"
        cc = [name] if shutil.which(name) else _split("CC", name)
        if not shutil.which(cc[0]):
            raise InputError(f"no C compiler {cc[0]!r}: install gcc or clang, or name yours in CC")
        flags = [flag for text in cflags for flag in _split("--cflags", text)]
        return cls(tuple(cc), tuple(f for f in flags if f not in BARE_METAL), sanitize)

    @property
    def for_runtime(self) -> list[str]:
        """Our own C takes only those of the user's flags that choose the target."""
        target = [flag for flag in self.cflags if flag.startswith(FOR_THE_TARGET)]
        return [*self.cc, *target, "-O2", "-fPIC", *INCLUDES]

    @property
    def for_kernel(self) -> list[str]:
        return [*self.for_runtime, "-g", *(("-O0", *SANITIZE) if self.sanitize else ())]

    @property
    def for_guest(self) -> list[str]:
        own = [flag for flag in self.cflags if not flag.startswith(FOR_THE_LINKER)]
        # AddressSanitizer cannot watch a common variable, so the builder merges those by itself.
        checks = (*SANITIZE, "-fno-common") if self.sanitize else ("-fcommon",)
        lenient = () if "-Werror" in own else LENIENT
        colors = ["-fdiagnostics-color"] if sys.stderr.isatty() else []
        return [*self.cc, *DEFAULTS, *checks, *lenient, *colors, *own, *INCLUDES]

    @property
    def has_chosen_a_dialect(self) -> bool:
        flags = (*self.cc, *self.cflags)
        return any(flag in ("-Werror", "-ansi") or flag.startswith("-std=") for flag in flags)

    def to_link(self, inputs: Sequence[Path], output: Path) -> CommandLine:
        """At a fixed address, as a kernel is: its code may be built with -fno-pic."""
        flags = ["-no-pie", *self.cflags, *(SANITIZE if self.sanitize else ())]
        return [*self.cc, *inputs, *flags, "-Wl,--wrap=main", "-lm", "-o", output]


class ToolResult(NamedTuple):
    succeeded: bool
    output: bytes

    def show(self) -> None:
        sys.stderr.buffer.write(self.output)
        sys.stderr.flush()


def run_all(workspace: Workspace, commands: Sequence[CommandLine]) -> list[ToolResult]:
    """Run commands side by side."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [ToolResult(*result) for result in pool.map(workspace.run, commands)]


def _split(what: str, text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise InputError(f"{what} {text!r}: {str(error).lower()}") from None
