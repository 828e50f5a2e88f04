"""The three ways in which `wsbe guest` runs a program. Each returns whether all went well."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from fakeos.errors import InputError
from fakeos.formats.chunk import Chunk, Header
from fakeos.video import DEFAULT_MODE, Mode
from wsbe.base.output_files import replacing
from wsbe.base.terminal import printable, warn
from wsbe.cli.replay_options import overrule, playing
from wsbe.cli.summary import print_summary
from wsbe.guest.build import Builder, Program
from wsbe.guest.failure import GuestFailed
from wsbe.guest.process import Settings
from wsbe.guest.system import Guest
from wsbe.guest.watch import WatchedGuest, Watcher
from wsbe.play.monitor import Monitor
from wsbe.play.outputs import Outputs, replay
from wsbe.play.pictures import save_png, write_png
from wsbe.play.recorder import record
from wsbe.traces import open_trace

TUTORIAL_ORDER = "rgb"


@dataclass(frozen=True)
class Job:
    """What the command line asks for, the build aside."""

    name: str
    video: tuple[str | None, int | None, str | None]
    """The mode, pitch and order."""
    trace: str | None
    reading: tuple[str | None, int | None]
    """The trace's format and protocol."""
    faults: str | None
    record: Path | None
    force: bool
    outputs: Outputs
    settings: Settings


@dataclass(frozen=True)
class _Input:
    mode: Mode
    pointer: tuple[int, int] | None
    chunks: Iterable[Chunk] = ()
    is_live: bool = False


def run_replay(job: Job, build: Callable[[], Program]) -> bool:
    """With no trace, the guest draws its first frame and no more."""
    with (
        _opened(job) as given,
        Guest(build(), given.mode, job.settings, given.pointer) as guest,
    ):
        passed = _replay(guest, job, given.chunks, job.outputs, given.is_live)
    outputs = job.outputs
    if passed and not outputs.json:
        files = outputs.screenshot, outputs.frame_hashes, outputs.gif, job.record
        print_summary(guest.summary(), *files)
    return passed


def run_in_window(job: Job, source: Builder | Watcher) -> bool:
    """Any trace is played at once, and the user goes on from where it ends."""
    from fakeos.host.sdl_display import NoDisplay, require_display
    from wsbe.play.live import run_live

    with ExitStack() as cleanup:
        given = cleanup.enter_context(_opened(job))
        machine = given.mode, job.settings, given.pointer
        guest = cleanup.enter_context(
            WatchedGuest(source, *machine)
            if isinstance(source, Watcher)
            else Guest(source.build(), *machine)
        )
        with suppress(GuestFailed):
            for chunk in given.chunks:
                guest.play(chunk)
            guest.run_until(0)
            try:
                require_display()
            except NoDisplay as error:
                raise InputError(f"{error}; --replay and --screenshot need none") from None
            if job.record:
                cleanup.enter_context(
                    record(job.record, guest.machine, None, guest.pointer, job.force)
                )
            run_live(Monitor(guest), title=f"wsbe guest: {job.name}", scale=job.outputs.scale)
        passed = _replay(guest, job, (), replace(job.outputs, show=False))
        return passed and not guest.failure


def run_all_modes(job: Job, build: Callable[[], Program]) -> bool:
    from wsbe.guest.contact_sheet import contact_sheet
    from wsbe.guest.modes import compare_modes, every_mode

    with _opened(job) as given:
        chunks = list(given.chunks)
    path = job.outputs.screenshot or Path(f"{job.name}-modes.png")
    with replacing(path) as sheet:
        modes = every_mode(given.mode)
        outcomes = []
        for outcome in compare_modes(build(), modes, chunks, job.settings, given.pointer):
            outcomes.append(outcome)
            if not job.outputs.json:
                print(f"{outcome.name:39} {printable(outcome.verdict)}", flush=True)
        write_png(contact_sheet(outcomes), sheet)
    wrong = sum(not outcome.passed for outcome in outcomes)
    if job.outputs.json:
        print(json.dumps({"modes": [each.summary() for each in outcomes], "sheet": str(path)}))
    else:
        print(printable(f"{len(modes) - wrong} of {len(modes)} modes pass; contact sheet: {path}"))
    return not wrong


@contextmanager
def _opened(job: Job) -> Iterator[_Input]:
    if not job.trace:
        yield _Input(_mode(_header(job, Header())), None)
        return
    with open_trace(job.trace, *job.reading, follow=job.outputs.show) as trace:
        header = _header(job, trace.header)
        with playing(trace, job.faults, job.record, header, job.force) as chunks:
            yield _Input(_mode(header), header.pointer, chunks, trace.source.live)


def _header(job: Job, said: Header) -> Header:
    """From a recording of the Desktop only the size is taken: its pixels are not the guest's."""
    if said.scene:
        mode = Mode.parse(said.mode or DEFAULT_MODE)
        said = Header(f"{mode.width}x{mode.height}", pointer=said.pointer)
    return overrule(said._replace(order=said.order or TUTORIAL_ORDER), *job.video)


def _mode(header: Header) -> Mode:
    return Mode.parse(header.mode or DEFAULT_MODE, header.pitch, header.order or TUTORIAL_ORDER)


def _replay(
    guest: Guest, job: Job, chunks: Iterable[Chunk], outputs: Outputs, is_live: bool = False
) -> bool:
    try:
        passed = replay(guest, chunks, outputs, live=is_live)
    except GuestFailed as failure:
        passed = False
        failure.report()
        _keep_last_frame(guest, outputs.screenshot, Path(f"{job.name}-last-frame.png"))
        if outputs.json:
            print(json.dumps(guest.summary()))
    if lost := guest.packets_lost:
        warn(f"packets missed while the guest's mouse was off (0xF4 enables it): {lost:,}")
    if passed and guest.packets < (job.settings.break_at or 0):
        warn(f"--break-at {job.settings.break_at}: the input ended after {guest.packets} packets")
    return passed


def _keep_last_frame(guest: Guest, screenshot: Path | None, otherwise: Path) -> None:
    try:
        if not screenshot:
            save_png(guest.machine.framebuffer.to_rgb(), otherwise)
        warn(f"the last frame is in {screenshot or otherwise}")
    except OSError as error:
        warn(f"cannot save the last frame as {otherwise}: {error.strerror}")
