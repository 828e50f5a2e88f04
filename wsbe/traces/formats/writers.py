"""Writes chunks, a packet to each, as our format, raw bytes or a C array."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from fakeos.clock import PACKET_INTERVAL
from wsbe.traces.formats.chunk import Chunk, Device, Header
from wsbe.traces.formats.recording import Writer
from wsbe.traces.formats.settings import setting_lines


def write_recording(file: BinaryIO, header: Header, chunks: Iterable[Chunk]) -> None:
    writer = Writer(file, header)
    for chunk in chunks:
        writer.write(chunk)


def write_raw(file: BinaryIO, header: Header, chunks: Iterable[Chunk]) -> None:
    file.writelines(chunk.data for chunk in chunks if chunk.device is Device.MOUSE)


def write_c_array(file: BinaryIO, header: Header, chunks: Iterable[Chunk]) -> None:
    file.write(b"/* PS/2 mouse bytes, a packet a line. */\n")
    file.write(b"static const unsigned char mouse_trace[] = {\n")
    protocol = None
    for device, data, _, chunk_protocol in chunks:
        if device is Device.MOUSE and data:
            protocol = chunk_protocol if protocol is None else protocol
            file.write(b"   " + b"".join(b" 0x%02x," % byte for byte in data) + b"\n")
    size = "0" if protocol is None else "sizeof mouse_trace"
    end = "    0 /* C has no empty arrays */\n" if protocol is None else ""
    end += f"}};\n#define MOUSE_TRACE_SIZE ({size})\n#define MOUSE_TRACE_ID ({protocol or 0})\n"
    file.write(end.encode())


def noting_losses(header: Header, chunks: Iterable[Chunk], notes: list[str]) -> Iterator[Chunk]:
    """Pass chunks on to a format of mouse bytes alone, and then note what that has left out."""
    key_bytes, now, has_times, protocols = 0, 0, False, set()
    for chunk in chunks:
        if chunk.device is Device.KEYBOARD:
            key_bytes += len(chunk.data)
        elif chunk.data:
            # A trace with no times is played with PACKET_INTERVAL between its packets.
            has_times |= (chunk.time or 0) - now not in (0, PACKET_INTERVAL)
            now = chunk.time or 0
            protocols.add(chunk.protocol)
        yield chunk
    lost = [f"{key_bytes:,} bytes of keys"] if key_bytes else []
    lost += ["the times"] if has_times else []
    lost += ["the change of the packets' size"] if 0 in protocols and len(protocols) > 1 else []
    lost += [f"the setting {name!r}" for name in setting_lines(header)]
    if lost:
        cause = "raw bytes and C arrays hold only the mouse's bytes"
        notes.append(f"{cause}; left out: {', '.join(lost)}. The format wsbe keeps all")


WRITERS = {"wsbe": write_recording, "raw": write_raw, "c": write_c_array}
SUFFIXES = {".ps2": "raw", ".raw": "raw", ".bin": "raw", ".c": "c", ".h": "c", ".inc": "c"}
