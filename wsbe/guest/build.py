"""Compiles and links the user's files."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from fakeos.errors import InputError
from wsbe.base.terminal import warn
from wsbe.base.workspace import Workspace
from wsbe.guest import bare_metal, libraries
from wsbe.guest.toolchain import OLD_C, USE_BOOT, CommandLine, Toolchain, ToolResult, run_all

CPLUSPLUS = (".cc", ".cpp")
SOURCES = (".c", ".s", ".S", *CPLUSPLUS)
HEADERS = (".h", ".hh", ".hpp")
OBJECTS = (".o", ".a")
INPUT_CALL = re.compile(rb"fake_os_(installMouse|waitForMouse|readMouse|readScancode)")
DEFINITION = re.compile(r"^(\S+) ([BDR]) ", re.MULTILINE)
"""A variable in the output of `nm`: B starts as zero, D has a value and R is constant."""
VOID_MAIN = re.compile(rb"^\s*void\s+main\s*\(", re.MULTILINE)


class BuildFailed(InputError):
    """The compiler has said why."""


class Program(NamedTuple):
    path: Path
    workspace: Workspace
    main_is_void: bool
    """Then what it seems to return means nothing."""
    reads_input: bool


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
        objects = self._compile(sources)
        if toolchain.sanitize and len(objects) > 1:
            self._merge_common_variables(objects)
        objects += [file for file in self.files if file.suffix in OBJECTS]
        code = [file.read_bytes() for file in objects]
        if any(b"wk_" in each for each in code):
            objects.append(libraries.kernel(toolchain, workspace))
        objects += libraries.runtime(toolchain, workspace)
        # The last build may still be running, or in a debugger.
        program = workspace.folder / f"guest-{next(self._builds)}"
        link = [*toolchain.to_link(objects, program)]
        if any(file.suffix in CPLUSPLUS for file in sources):
            link.append("-lstdc++")
        (linked,) = run_all(workspace, [link])
        linked.show()
        if not linked.succeeded:
            raise BuildFailed(f"the guest did not link{bare_metal.link_advice(linked.output)}")
        bare_metal.refuse_if_foreign(program, toolchain.cc[0])
        main_is_void = any(VOID_MAIN.search(source.read_bytes()) for source in sources)
        self._latest = Program(program, workspace, main_is_void, any(map(INPUT_CALL.search, code)))
        return self._latest

    def _compile(self, sources: list[Path]) -> list[Path]:
        folder = self._workspace.folder
        objects = [folder / f"{number}-{c.stem[:100]}.o" for number, c in enumerate(sources)]
        commands: list[CommandLine] = [
            [*self._toolchain.for_guest, "-MMD", "-MT", "it", "-c", _argument(source), "-o", output]
            for source, output in zip(sources, objects, strict=True)
        ]
        results = run_all(self._workspace, commands)
        failure = None
        for source, command, result in zip(sources, commands, results, strict=True):
            if not result.succeeded and source.suffix == ".c":
                result = self._try_as_old_c(command, result)
            result.show()
            if not result.succeeded and not failure:
                advice = bare_metal.compile_advice(source, result.output)
                failure = BuildFailed(f"{source}: did not compile{advice}")
        for output in objects:
            with suppress(FileNotFoundError):
                self.headers.update(_prerequisites(output.with_suffix(".d")))
        if failure:
            raise failure
        return objects

    def _try_as_old_c(self, command: CommandLine, failed: ToolResult) -> ToolResult:
        """If that fails too, the dialect with fewer errors is the one that the file is in."""
        if self._toolchain.has_chosen_a_dialect:
            return failed
        (old,) = run_all(self._workspace, [[*command, *OLD_C]])
        is_better = old.succeeded or old.output.count(b"error") < failed.output.count(b"error")
        return old if is_better else failed

    def _merge_common_variables(self, objects: list[Path]) -> None:
        """Make `int shared;` weak if several files define it, so that the linker picks one."""
        listings = run_all(self._workspace, [["nm", "-Pg", file] for file in objects])
        defined = [dict(DEFINITION.findall(os.fsdecode(each.output))) for each in listings]
        definers = Counter(name for symbols in defined for name in symbols)
        commands: list[CommandLine] = []
        for file, symbols in zip(objects, defined, strict=True):
            shared = [name for name, kind in symbols.items() if kind == "B" and definers[name] > 1]
            if shared:
                commands.append(["objcopy", *(f"--weaken-symbol={name}" for name in shared), file])
        run_all(self._workspace, commands)


def _worth_building(paths: Iterable[Path]) -> list[Path]:
    """A glob brings headers, the same file twice, and the tutorial's fake_os.c for Emscripten."""
    files: dict[Path, Path] = {}
    for path in paths:
        path.open("rb").close()
        if path.name == "fake_os.c":
            warn(f"{path}: left out, since wsbe provides fake_os")
        elif path.suffix in SOURCES + OBJECTS:
            files.setdefault(path.resolve(), path)
        elif path.suffix.lower() in bare_metal.NASM:
            raise InputError(f"{path}: a guest cannot have NASM files; {USE_BOOT}")
        elif path.suffix not in HEADERS:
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
