"""Trace files, read and written as timed bytes.

source.py opens a file or a pipe as blocks or lines, and recognition.py picks the reader for them.
Every reader returns a `Header` and an iterator of `Entry`s (chunk.py). Readers come in three kinds.

- Some files hold the mouse's bytes alone: raw files, dumps.py, and our own recording.py.
- Others hold both directions of the wire: qemu.py and wire_logs.py. controller.py tells the
  keyboard's bytes from the mouse's, and conversation.py tells the mouse's replies from its packets.
- The rest hold what the hand did, and no bytes: evdev.py and csv_file.py. reports.py encodes
  that as the emulated mouse would.

times.py then makes the times start at 0 and never go back. likeness.py measures how much bytes look
like packets, for the readers that must guess. writers.py and faults.py serve `trace convert`.
"""
