"""The fixture `wsbe_pc`: the user's OS is booted once, and each test gets it from a snapshot.

pytest loads this file in every project of an environment that has wsbe. So it imports the rest of
wsbe only when a test asks for the fixture.
"""

from __future__ import annotations

import os
import re
import shlex
import zlib
from collections.abc import Generator, Iterator
from contextlib import chdir, closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from wsbe.boot.player import BootedOS

SETTINGS = {
    "wsbe_image": "the image that wsbe_pc boots: a kernel, an ISO or a disk",
    "wsbe_command": "or the command that runs your OS in QEMU, such as: make run",
    "wsbe_failures": "the folder for what a failed test leaves (default: wsbe-failures)",
}
SCREEN, SERIAL, TRACE = "screen.png", "serial.log", "input.wsbe"
LONGEST_NAME = 100

_PC = pytest.StashKey["BootedOS"]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("wsbe", "your own OS in QEMU")
    for name, meaning in SETTINGS.items():
        parser.addini(name, meaning)
        group.addoption(f"--{name.replace('_', '-')}", help=meaning)


@pytest.fixture(scope="session")
def wsbe_options() -> dict[str, Any]:
    """More keywords for `wsbe.BootedOS`. Override it in your conftest.py."""
    return {}


@pytest.fixture(scope="session")
def wsbe_booted(pytestconfig: pytest.Config, wsbe_options: dict[str, Any]) -> Iterator[BootedOS]:
    """The one `wsbe.BootedOS` of all tests. Override it to log in and take a `snapshot`."""
    from fakeos.errors import InputError
    from wsbe.boot.player import BootedOS

    folder, system = _system(pytestconfig)
    if not (system or wsbe_options.keys() & {"image", "command"}):
        cure = "set wsbe_image or wsbe_command in pytest's configuration, or pass --wsbe-image"
        pytest.fail(f"wsbe does not know what to boot: {cure}", pytrace=False)
    options = dict(wsbe_options)
    if system:
        options |= {"image": system.get("image"), "command": system.get("command", ())}
    for name in ("image", "before", "symbols"):
        if options.get(name):
            options[name] = folder / options[name]
    try:
        with _taking_turns(folder), chdir(folder):
            booted = BootedOS(**options)
    except (InputError, OSError) as error:
        raise pytest.fail.Exception(f"wsbe: {error}", pytrace=False) from None
    with closing(booted):
        yield booted


@pytest.fixture
def wsbe_pc(wsbe_booted: BootedOS, request: pytest.FixtureRequest) -> Iterator[BootedOS]:
    """Your OS in QEMU, as it was when it had booted. A crash fails the test."""
    _remove_evidence(_evidence_folder(request.node))
    wsbe_booted.start_over()
    request.node.stash[_PC] = wsbe_booted
    with wsbe_booted.keeping_start():
        yield wsbe_booted


@pytest.hookimpl(trylast=True)
def pytest_runtest_call(item: pytest.Item) -> None:
    """This follows a test that has passed, whose last click may yet have crashed the OS."""
    if pc := item.stash.get(_PC, None):
        pc.judge()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report: pytest.TestReport = (yield).get_result()
    if report.failed and report.when != "teardown" and (pc := item.stash.get(_PC, None)):
        report.sections.append(("wsbe", _leave_evidence(pc, item)))


def _system(config: pytest.Config) -> tuple[Path, dict[str, str]]:
    """The folder to boot in, and the image or command: of the command line, or else of the file."""
    names = ("image", "command")
    if given := {name: value for name in names if (value := config.getoption(f"wsbe_{name}"))}:
        return config.invocation_params.dir, given
    return config.rootpath, {n: value for n in names if (value := config.getini(f"wsbe_{n}"))}


@contextmanager
def _taking_turns(folder: Path) -> Iterator[None]:
    """Workers of xdist must not build the OS at once. The later ones find its boot in the cache."""
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # Some network file systems have no such locks.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _evidence_folder(item: pytest.Item) -> Path:
    """Tests may differ only in what a file's name cannot hold, so a checksum tells them apart."""
    config = item.config
    words = re.sub(r"[^A-Za-z0-9_]+", "-", item.name).strip("-")[:LONGEST_NAME]
    name = f"{words}-{zlib.crc32(item.nodeid.encode(errors='replace')):08x}"
    given = config.getoption("wsbe_failures")
    # With no file of settings, pytest takes its root from the arguments, among them the image.
    home = config.rootpath if config.inipath and not given else config.invocation_params.dir
    return Path(home, given or config.getini("wsbe_failures") or "wsbe-failures", name)


def _remove_evidence(folder: Path) -> None:
    """What an earlier run has left would be taken for this one's."""
    with suppress(OSError):
        for name in (SCREEN, SERIAL, TRACE):
            (folder / name).unlink(missing_ok=True)
        folder.rmdir()


def _leave_evidence(pc: BootedOS, item: pytest.Item) -> str:
    """Returns the lines that tell the user of it. Trouble here must not hide the test's failure."""
    from fakeos.errors import InputError
    from wsbe.boot.failure import OSFailed
    from wsbe.cli.booting import boot_command
    from wsbe.play.pictures import write_png

    folder, lines = _evidence_folder(item), []
    try:
        try:
            pc.screenshot()  # The last input gets its time, and may yet crash the OS.
        except OSFailed as failure:
            lines.append(f"{failure}{failure.place}")
        folder.mkdir(parents=True, exist_ok=True)
        pc.save_trace(folder / TRACE)
        (folder / SERIAL).write_bytes(pc.system.machine.serial)
        with (folder / SCREEN).open("wb") as file:
            write_png(pc.screenshot(), file)
    except (InputError, OSError) as error:
        return "\n".join([*lines, f"cannot save the screen, the log and the trace: {error}"])
    replay = boot_command(pc.options, "--replay", str(folder / TRACE))
    if (home := _system(item.config)[0]) != item.config.invocation_params.dir:
        replay = f"cd {shlex.quote(str(home))} && {replay}"
    lines += [f"screen: {folder / SCREEN}", f"serial: {folder / SERIAL}", f"replay: {replay}"]
    return "\n".join(lines)
