"""Finds a trace's totals and its faults, for `wsbe trace info` and `wsbe trace dump`.

A stream is *out of step* when some other byte is taken for a packet's first, as happens after one
is lost or added. A driver must recover byte by byte, but a file can be read ahead.

1. byte_index.py joins the entries into blocks, and remembers each byte's line and time.
2. reading_ahead.py runs the kernel's decoder over the blocks, and yields *stretches* of packets.
   Where the decoder loses step, it hands the bytes around that place to framing.py.
3. framing.py cuts those bytes into the likeliest *pieces*, each a packet or a fault.
4. diagnosis.py adds the stretches up, and describes each fault as an *anomaly*.

listing.py, dump.py and plot.py show the result as a summary, as a list of packets and as a picture.
"""
