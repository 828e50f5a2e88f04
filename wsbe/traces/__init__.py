"""Traces: recordings of a mouse and a keyboard, read from any format as timed bytes.

`open_trace` (trace.py) takes a file through three steps. Each is a generator, so a trace of any
length is read in constant memory.

1. formats/ recognises the file's format and reads it as *entries*: bytes, each with the line and
   the time at which the file has them. A kernel's own log has no fixed format, so logs/ first
   works out how its lines are laid out.
2. A mouse's *ID* says whether its packets have 3 bytes or 4. If the file does not tell the ID,
   packet_size.py finds it from the bytes, and refuses bytes that are no mouse's.
3. The `Trace` yields the entries as *chunks*, which a player sends to a system. preparing.py may
   first cut them into single packets, keep them on the screen, or break them on purpose.

diagnosing/ reads the same entries for `wsbe trace info` and `dump`, and says what is wrong.
"""

from wsbe.traces.trace import Trace, open_trace

__all__ = ["Trace", "open_trace"]
