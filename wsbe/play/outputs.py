"""What is to be shown, written and checked while a player plays."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fakeos.errors import InputError
from wsbe.base.output_files import Kind, is_standard_output, refuse_same, refuse_to_lose
from wsbe.play.hashes import HashFile
from wsbe.traces.formats.chunk import Header
from wsbe.traces.formats.settings import parse_setting


@dataclass(frozen=True)
class Outputs:
    """The options of the same names, which every command that plays has."""

    screenshot: Path | None = None
    gif: Path | None = None
    frame_hashes: Path | None = None
    expect: Path | None = None
    record: Path | None = None
    force: bool = False
    json: bool = False
    show: bool = False
    paused: bool = False
    scale: float = 1.0
    ignore: list[str] | None = None
    serial: Path | None = None
    """Only a booted OS has a serial port, so `wsbe boot` writes this one itself."""

    @property
    def files(self) -> list[Path]:
        """The files that are written."""
        return [path for path, _ in self._kinds()]

    @property
    def takes_standard_output(self) -> bool:
        return self.json or any(map(is_standard_output, self.files))

    @property
    def need_a_person(self) -> bool:
        """With no trace, only `--screenshot` or `--json` alone can do without the live window."""
        wants_input = self.show or self.record or self.gif
        return bool(wants_input or not (self.screenshot or self.json))

    @property
    def may_end_early(self) -> bool:
        """Whether Ctrl+C may end a pipe as if it were whole. If not, it ends the command.

        The hashes of half a trace must not take the place of those of all of it.
        """
        old = self.frame_hashes
        return not (old and not is_standard_output(old) and old.is_file() and old.stat().st_size)

    @cached_property
    def expected(self) -> HashFile | None:
        return HashFile.read(self.expect) if self.expect else None

    def refuse_to_lose(self, *inputs: str | Path | None) -> None:
        """Raise InputError if an output would replace an input, another output or a user's file."""
        refuse_same(self.files, (*inputs, self.expect))
        if sum(map(is_standard_output, self.files)) + self.json > 1:
            which = ", and --json is one" if self.json else ""
            raise InputError(f"only one output can go to standard output{which}")
        for path, kind in self._kinds():
            refuse_to_lose(path, kind, self.force)

    def settled(self, header: Header) -> Header:
        """A trace's header with the settings that the expected hashes were taken under.

        `--ignore` comes first, but it must agree with those.
        """
        given = None
        if self.ignore:
            try:
                given = tuple(a for text in self.ignore for a in parse_setting("ignore", text))
            except InputError:
                raise InputError("--ignore: write an area as X,Y,WIDTH,HEIGHT") from None
        if not self.expected:
            return header._replace(ignore=given or header.ignore)
        taken = self.expected.header
        if given and set(given) != set(taken.ignore or ()):
            cause = "its hashes leave out other areas than --ignore; write it again with these"
            raise InputError(f"{self.expect}: {cause}")
        return header._replace(
            ignore=taken.ignore,
            settle=header.settle if taken.settle is None else taken.settle,
            qemu=taken.qemu or header.qemu,
            machine=taken.machine,
        )

    def _kinds(self) -> list[tuple[Path, Kind]]:
        paths = self.screenshot, self.gif, self.frame_hashes, self.record, self.serial
        kinds = Kind.PNG, Kind.GIF, Kind.HASHES, Kind.TRACE, Kind.LOG
        return [(path, kind) for path, kind in zip(paths, kinds, strict=True) if path]
