"""One run of a command: a player, its input from a trace or a window, and its outputs."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from fakeos.errors import InputError
from fakeos.formats.chunk import Chunk, Header
from wsbe.base.output_files import appearing, is_standard_output, refuse_existing, replacing
from wsbe.base.terminal import counted, warn
from wsbe.play.monitor import Monitor, Overlay
from wsbe.play.outputs import Camera, Outputs
from wsbe.play.pictures import save_png
from wsbe.play.player import Player
from wsbe.play.recorder import recording
from wsbe.play.system import SystemFailure
from wsbe.play.watch import Reloader
from wsbe.traces import Trace
from wsbe.traces.cutting import with_faults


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
    overlay: Overlay | None = None
    title: str = "wsbe"
    name: str = "wsbe"
    """What the picture of a failure is named after."""
    reloader: Reloader | None = None
    watch: Sequence[int] = ()
    """File descriptors that wake the window when they are readable."""

    def run(self) -> bool:
        """Play, and return False, having said why, if the system failed or a frame was wrong.

        Bad input raises InputError, and leaves all files as they were.
        """
        monitor = Monitor(self.player, self.overlay)
        users_error = None
        with ExitStack() as files:
            camera = Camera(monitor, self.outputs, files)
            try:
                with ExitStack() as cleanup, suppress(SystemFailure):
                    self._play(monitor, cleanup)
            except (InputError, OSError):
                raise
            except Exception as error:
                users_error = error  # A handler raised it, and the pictures show what led there.
            camera.finish()
        if users_error:
            raise users_error
        if failure := self.player.system.failure:
            self._report(failure)
        if self.outputs.json:
            print(json.dumps(self.player.summary()))
        if failure:
            return False
        if camera.expectation and (verdict := camera.expectation.verdict()):
            warn(verdict)
            return False
        self._print_summary()
        return True

    def _play(self, monitor: Monitor, cleanup: ExitStack) -> None:
        player, outputs = self.player, self.outputs
        show = self._open_window(monitor, cleanup) if self.live or outputs.show else None
        if outputs.record:
            self._record(outputs.record, cleanup)
        chunks = self._chunks()
        if not show or self.live:
            for chunk in chunks:
                player.play(chunk)
        if show:
            show(chunks)
        player.finish()

    def _chunks(self) -> Iterable[Chunk]:
        if not self.trace:
            return ()
        if self.faults:
            return with_faults(self.trace, self.faults)
        return self.player.chunks_of(self.trace)

    def _record(self, path: Path, cleanup: ExitStack) -> None:
        if not self.outputs.force:
            refuse_existing(path)
        # Live input cannot be had again, so each line goes straight to the disk.
        is_live = self.live or not self.trace or self.trace.source.live
        file = cleanup.enter_context(appearing(path, buffering=0) if is_live else replacing(path))
        cleanup.enter_context(recording(self.player, file, self.header))

    def _open_window(
        self, monitor: Monitor, cleanup: ExitStack
    ) -> Callable[[Iterable[Chunk]], None]:
        # Loading SDL would double the time of a short replay that has no window.
        from fakeos.host.sdl_display import SdlDisplay
        from wsbe.play.host_input import HostInput
        from wsbe.play.playback import Playback
        from wsbe.play.window import LiveWindow

        height, width, _ = monitor.screen().shape
        display = cleanup.enter_context(SdlDisplay(width, height, self.title, self.outputs.scale))

        def show(chunks: Iterable[Chunk]) -> None:
            window = LiveWindow(monitor, display, self.title)
            if self.live:
                window.run(HostInput(window, self.reloader), self.watch)
            else:
                is_live = bool(self.trace and self.trace.source.live)
                window.run(Playback(window, chunks, self.outputs.paused, is_live))

        return show

    def _report(self, failure: SystemFailure) -> None:
        failure.report()
        path = self.outputs.screenshot or Path(f"{self.name}-last-frame.png")
        try:
            if not self.outputs.screenshot:
                save_png(self.player.system.screen().to_rgb(), path)
            warn(f"the last frame is in {path}")
        except OSError as error:
            warn(f"cannot save the last frame as {path}: {error.strerror}")

    def _print_summary(self) -> None:
        """It stays silent if an output goes to standard output, which the line would spoil."""
        player, outputs = self.player, self.outputs
        if not (self.live or outputs.json or any(map(is_standard_output, outputs.files))):
            line = f"{counted(player.packets, 'packet')}, {counted(player.bytes_skipped, 'byte')}"
            where = f", pointer at {player.system.pointer}" if player.system.pointer else ""
            print(f"{line} skipped{where}", flush=True)
