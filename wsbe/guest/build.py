"""Compiles and links the user's files."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from fakeos.errors import InputError
from wsbe.base.terminal import warn
from wsbe.base.workspace import Workspace
from wsbe.guest import libraries
from wsbe.guest.toolchain import Command, Toolchain, run_all

CPLUSPLUS = (".cc", ".cpp")
SOURCES = (".c", ".s", ".S", *CPLUSPLUS)
OBJECTS = (".o", ".a")
VOID_MAIN = re.compile(rb"^\s*void\s+main\s*\(", re.MULTILINE)


class BuildFailed(InputError):
    """The compiler has said why."""


class Program(NamedTuple):
    path: Path
    workspace: Workspace
    main_is_void: bool
    """Then what it seems to return means nothing."""


class Builder:
    """Builds the same files as often as asked."""

    def __init__(self, paths: Iterable[Path], toolchain: Toolchain, workspace: Workspace) -> None:
        self.files = _worth_building(paths)
        self.headers: set[Path] = set()
        """What the files were seen to include, the system's headers aside."""
        self._toolchain = toolchain
        self._workspace = workspace
        self._builds = count(1)

    def latest(self) -> Program:
        """The last program that was built."""
        return self._latest

    def build(self) -> Program:
        toolchain, workspace = self._toolchain, self._workspace
        sources = [file for file in self.files if file.suffix in SOURCES]
        objects = self._compile(sources) + [f for f in self.files if f.suffix in OBJECTS]
        uses_kernel = any(b"wk_" in file.read_bytes() for file in objects)
        objects += [libraries.kernel(toolchain, workspace)] if uses_kernel else []
        objects += libraries.runtime(toolchain, workspace)
        # The last build may still be running, or in a debugger.
        program = workspace.folder / f"guest-{next(self._builds)}"
        link = [*toolchain.to_link(objects, program)]
        link += ["-lstdc++"] * any(file.suffix in CPLUSPLUS for file in sources)
        if run_all(workspace, [link]) != [True]:
            raise BuildFailed("the guest did not link")
        main_is_void = any(VOID_MAIN.search(source.read_bytes()) for source in sources)
        self._latest = Program(program, workspace, main_is_void)
        return self._latest

    def _compile(self, sources: list[Path]) -> list[Path]:
        folder = self._workspace.folder
        objects = [folder / f"{number}-{c.stem[:100]}.o" for number, c in enumerate(sources)]
        commands: list[Command] = [
            [*self._toolchain.for_guest, "-MMD", "-MT", "it", "-c", _argument(source), "-o", output]
            for source, output in zip(sources, objects, strict=True)
        ]
        results = run_all(self._workspace, commands)
        for output in objects:
            with suppress(FileNotFoundError):
                self.headers.update(_prerequisites(output.with_suffix(".d")))
        if not all(results):
            raise BuildFailed(f"{sources[results.index(False)]}: did not compile")
        return objects


def _worth_building(paths: Iterable[Path]) -> list[Path]:
    """A glob brings headers, the same file twice, and the tutorial's fake_os.c for Emscripten."""
    files: dict[Path, Path] = {}
    for path in paths:
        path.open("rb").close()
        if path.name == "fake_os.c":
            warn(f"{path}: left out, since wsbe provides fake_os")
        elif path.suffix in SOURCES + OBJECTS:
            files.setdefault(path.resolve(), path)
        elif path.suffix != ".h":
            raise InputError(f"{path}: not a C file; a trace goes after --replay")
    if not files:
        raise InputError("no C file to build")
    return list(files.values())


def _argument(path: Path) -> str:
    """A name that the compiler cannot take for an option."""
    return f"./{path}" if str(path).startswith(("-", "@")) else str(path)


def _prerequisites(rule: Path) -> list[Path]:
    """The files of a rule written for make."""
    words = re.findall(r"(?:\\.|[^\s\\])+", os.fsdecode(rule.read_bytes()))
    return [Path(re.sub(r"\\([ #])|\$(\$)", r"\1\2", word)) for word in words[1:]]
