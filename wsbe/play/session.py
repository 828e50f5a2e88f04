"""One run of a command: a player, its input from a trace or a window, and its outputs."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from fakeos.errors import InputError
from wsbe.base.output_files import appearing, replacing
from wsbe.base.terminal import counted, printable, warn
from wsbe.play.frame_outputs import FrameOutputs
from wsbe.play.monitor import Monitor, Overlay
from wsbe.play.outputs import Outputs
from wsbe.play.pictures import save_png
from wsbe.play.player import Player
from wsbe.play.recorder import recording
from wsbe.play.system import SystemFailure
from wsbe.play.watch import Reloader
from wsbe.traces import Trace
from wsbe.traces.formats.chunk import Chunk, Header
from wsbe.traces.formats.recording import CLIENTS_MISSING


@dataclass
class Session:
    """Every command that plays builds one of these, so each option works for every system."""

    player: Player
    outputs: Outputs
    header: Header = Header()  # noqa: RUF009 (it is a tuple, so it cannot change)
    """The settings for a recording."""
    trace: Trace | None = None
    faults: str | None = None
    live: bool = False
    """Whether a person takes over in a window, once any trace has been played."""
    captures: bool | None = None
    """Whether a click captures the host's mouse, if the system needs that. None: where it can."""
    overlay: Overlay | None = None
    title: str = "wsbe"
    name: str = "wsbe"
    """What the picture of a failure is named after."""
    reloader: Reloader | None = None
    watch: Sequence[int] = ()
    """File descriptors that wake the window when they are readable."""
    rasterizer: Callable[[], str | None] = lambda: None
    """Names the library that has drawn the system's text so far, as the hashes depend on it."""
    shows_input: Callable[[], bool] = lambda: True
    """Whether any input can show in the hashes. It is asked only if they are all the same."""

    def run(self) -> bool:
        """Play, and return False, having said why, if the system failed or a frame was wrong.

        Bad input raises InputError, and leaves all files as they were.
        """
        monitor = Monitor(self.player, self.overlay)
        self.header = self.header._replace(ignore=self.outputs.settled(self.header).ignore)
        with ExitStack() as drafts:
            frames = FrameOutputs(monitor, self.outputs, self.header, drafts)
            try:
                with ExitStack() as cleanup, suppress(SystemFailure):
                    is_whole = self._play(monitor, cleanup)
            except (Exception, SystemExit) as error:
                if not isinstance(error, InputError | OSError):
                    frames.save_pictures()  # A handler raised it, and they show what led there.
                raise
            rasterizer = self.rasterizer()
            frames.save_pictures()
            if len(frames.distinct_hashes) == 1 and self.player.frames:
                self._refuse_blind_hashes()
            # Hashes that stop short must not take the place of good ones.
            if failure := self.player.system.failure:
                self._report(failure)
            elif is_whole:
                frames.save_hashes(rasterizer)
            elif self.outputs.frame_hashes:
                warn(f"{self.outputs.frame_hashes}: not written, as the replay was stopped early")
        if self.outputs.json:
            print(json.dumps(self.player.summary()))
        if failure or (frames.expectation and not frames.expectation.judge(rasterizer)):
            return False
        self._print_summary()
        return True

    def _refuse_blind_hashes(self) -> None:
        system, ignored = self.player.system, self.header.ignore or ()
        screen = system.screen().mode.bounds
        is_covered = any(screen.intersect(area) == screen for area in ignored)
        if not system.failure and (is_covered or not self.shows_input()):
            cause = "only ignored areas change" if ignored else "the screen stays as it is"
            path = self.outputs.frame_hashes or self.outputs.expect
            raise InputError(f"{path}: these hashes could never fail, as with any input {cause}")

    def _play(self, monitor: Monitor, cleanup: ExitStack) -> bool:
        """Returns False if the person closed the window before the trace's end."""
        player, outputs = self.player, self.outputs
        show = self._open_window(monitor, cleanup) if self.live or outputs.show else None
        if outputs.record:
            # Input that is not from a file cannot be had again, so it goes straight to the disk.
            is_from_file = self.trace and self.trace.source.size is not None and not self.live
            file = cleanup.enter_context((replacing if is_from_file else appearing)(outputs.record))
            cleanup.enter_context(recording(player, file, self.header._replace(machine=None)))
            if self.live and self.header.clients:
                warn(f"{outputs.record}: {CLIENTS_MISSING}")
        is_paced = outputs.show and not self.live
        chunks = player.chunks_of(self.trace, self.faults, is_paced) if self.trace else ()
        if not is_paced:
            for chunk in chunks:
                player.play(chunk)
        is_whole = show(chunks) if show else True
        player.finish()
        return is_whole

    def _open_window(
        self, monitor: Monitor, cleanup: ExitStack
    ) -> Callable[[Iterable[Chunk]], bool]:
        # Loading SDL would double the time of a short replay that has no window.
        from fakeos.host.sdl_display import SdlDisplay
        from wsbe.play.host_input import HostInput, can_capture
        from wsbe.play.playback import Playback
        from wsbe.play.window import LiveWindow

        height, width, _ = monitor.screen().shape
        display = cleanup.enter_context(SdlDisplay(width, height, self.title, self.outputs.scale))

        def show(chunks: Iterable[Chunk]) -> bool:
            window = LiveWindow(monitor, display, self.title)
            if self.live:
                captures = can_capture() if self.captures is None else self.captures
                with _quitting():
                    window.run(HostInput(window, self.reloader, captures), self.watch)
                return True
            is_live = bool(self.trace and self.trace.source.live)
            playback = Playback(window, chunks, self.outputs.paused, is_live)
            window.run(playback)
            return is_live or playback.has_ended

        return show

    def _report(self, failure: SystemFailure) -> None:
        failure.report()
        path, problem = self.outputs.screenshot, None
        if not path:
            path = Path(f"{self.name}-last-frame.png")
            problem = save_png(self.player.system.screen().to_rgb(), path)
        warn(problem or f"the last frame is in {path}")

    def _print_summary(self) -> None:
        """Nothing is printed if an output goes to standard output, which the line would spoil."""
        player, outputs = self.player, self.outputs
        if self.live or outputs.takes_standard_output:
            return
        if self.trace:
            line = f"{counted(player.packets, 'packet')}, {counted(player.bytes_skipped, 'byte')}"
            where = f", pointer at {player.system.pointer}" if player.system.pointer else ""
            print(f"{line} skipped{where}", flush=True)
        elif outputs.screenshot:
            print(printable(f"The screen is in {outputs.screenshot}"), flush=True)


@contextmanager
def _quitting() -> Iterator[None]:
    """A Quit button that calls `sys.exit()` ends a live session as closing its window does."""
    try:
        yield
    except SystemExit as exit:
        if exit.code:
            raise
