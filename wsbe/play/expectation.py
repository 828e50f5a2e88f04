"""`--expect`: holds a replay's frames against a file of hashes."""

from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wsbe.play.hashes import read_hashes
from wsbe.play.pictures import save_png


class Expectation:
    """Keeps the first frame that differs, and saves it in `folder`."""

    def __init__(self, path: Path, folder: Path) -> None:
        self._path = path
        self._folder = folder
        hashes = read_hashes(path)
        # Reading one now reports a missing or wrong file before the replay starts.
        self._hashes = chain(list(islice(hashes, 1)), hashes)
        self._packets = 0
        self._difference: tuple[str, NDArray[np.uint8]] | None = None

    def check(self, crc: int, frame: NDArray[np.uint8]) -> None:
        if self._difference:
            return
        self._packets += 1
        expected = next(self._hashes, None)
        if expected is None:
            self._difference = f"{self._path} ends after {self._packets - 1} frames", frame.copy()
        elif expected != crc:
            self._difference = f"its frame is {crc:08x}, not {expected:08x}", frame.copy()

    def verdict(self) -> str | None:
        """What went wrong, if anything, now that the replay is over."""
        packet = self._packets
        if self._difference:
            cause, frame = self._difference
            picture = self._folder / f"{self._path.stem}-packet-{packet}.png"
            try:
                save_png(frame, picture)
            except OSError as error:
                return f"packet {packet} differs: {cause}; cannot save {picture}: {error.strerror}"
            return f"packet {packet} differs: {cause}; saved as {picture}"
        if missing := sum(1 for _ in self._hashes):
            return (
                f"packet {packet + 1} differs: the trace ends after {packet} packets, "
                f"but {self._path} has {packet + missing} frames"
            )
        return None
