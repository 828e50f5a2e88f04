"""`--expect`: holds a replay's frames against a file of hashes."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from wsbe.base.terminal import counted, warn
from wsbe.play.hash_file import HashFile
from wsbe.play.monitor import Picture
from wsbe.play.pictures import save_png
from wsbe.play.player import Moment


class Expectation:
    """Keeps the first frame that differs, and saves it in `folder`."""

    def __init__(self, expected: HashFile, folder: Path) -> None:
        self._path, self._hashes, self._folder = expected.path, expected.hashes, folder
        self._rasterizer = expected.rasterizer
        self._has_only_packets = self._hashes.keys() == {Moment.PACKET}
        """As the first release wrote for any trace. Such a file still checks what it can."""
        self._seen: Counter[Moment] = Counter()
        self._difference: tuple[str, str, Picture] | None = None

    def check(self, moment: Moment, crc: int, frame: Callable[[], Picture]) -> None:
        before = self._seen[moment]
        self._seen[moment] = before + 1
        if self._difference or (self._has_only_packets and moment is not Moment.PACKET):
            return
        hashes = self._hashes.get(moment, ())
        if before >= len(hashes):
            cause = f"{self._path} has no hash for it"
        elif hashes[before] != crc:
            cause = f"its frame is {crc:08x}, not {hashes[before]:08x}"
        else:
            return
        self._difference = _name(moment, before + 1), cause, frame().copy()

    def judge(self, rasterizer: str | None) -> bool:
        """Say what is wrong or unchecked, now that the replay is over, and whether it passed."""
        if self._difference:
            name, cause, frame = self._difference
            picture = self._folder / f"{self._path.stem}-{name.replace(' ', '-')}.png"
            warn(f"{name} differs: {cause}; {save_png(frame, picture) or f'saved as {picture}'}")
            if rasterizer and self._rasterizer not in (None, rasterizer):
                warn(
                    f"{self._path} has text drawn by {self._rasterizer}, but this is {rasterizer}, "
                    "which may draw some letters differently"
                )
            return False
        for moment, hashes in self._hashes.items():
            if (seen := self._seen[moment]) < len(hashes):
                cause = f"the trace ends before it, but {self._path} has its hash"
                warn(f"{_name(moment, seen + 1)} differs: {cause}")
                return False
        if self._has_only_packets and (unchecked := self._unchecked()):
            warn(
                f"{self._path} has hashes for mouse packets only, which leaves {unchecked} "
                "unchecked; write it again with --frame-hashes"
            )
        return True

    def _unchecked(self) -> str:
        parts = []
        if keys := self._seen[Moment.KEY]:
            parts.append(f"{counted(keys, 'frame')} after keys")
        if self._seen[Moment.END]:
            parts.append("the last frame")
        return " and ".join(parts)


def _name(moment: Moment, number: int) -> str:
    return "last frame" if moment is Moment.END else f"{moment.value} {number}"
