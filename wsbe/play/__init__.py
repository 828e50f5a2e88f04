"""Plays input on a system, and hands the frames to the outputs.

A `System` takes bytes and shows a screen. The `Player` owns the clock: it cuts input into packets
and keys, gives each to the system, and says when a frame is due. The `Monitor` then collects the
*damage*, the areas that have changed, so that the window, the GIF and the hashes read only those.
A `Session` is one run of a command: it joins a player to a trace or a window, and to its outputs.

A script works a player through `script.py`, and looks at its screen through `sight.py`, which
finds pictures with `matching.py` and waits for them with `waiting.py`.
"""
