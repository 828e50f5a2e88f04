"""Writes chunks, a packet to each, as our format, raw bytes or a C array."""

from collections.abc import Iterable
from typing import BinaryIO

from wsbe.traces.formats.chunk import Chunk, Device, Header
from wsbe.traces.formats.recording import Writer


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


WRITERS = {"wsbe": write_recording, "raw": write_raw, "c": write_c_array}
SUFFIXES = {".ps2": "raw", ".raw": "raw", ".bin": "raw", ".c": "c", ".h": "c", ".inc": "c"}
