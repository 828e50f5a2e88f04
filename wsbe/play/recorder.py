"""Writes a player's input down in the `wsbe` format, as it happens."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from wsbe.play.player import Player
from wsbe.traces.formats.chunk import Chunk, Device, Header
from wsbe.traces.formats.recording import Writer


@contextmanager
def recording(player: Player, file: BinaryIO, header: Header) -> Iterator[None]:
    """Record during the block, and the time at which it ends."""
    writer = Writer(file, header)

    def write(chunk: Chunk) -> None:
        writer.write(chunk)
        file.flush()  # A recording must survive its process being killed.

    file.flush()
    player.on_input.append(write)
    try:
        yield
    finally:
        player.on_input.remove(write)
        if player.now > writer.now:
            writer.write(Chunk(Device.MOUSE, b"", player.now, writer.protocol))
