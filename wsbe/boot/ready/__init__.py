"""Runs a new machine until its OS is ready for input, and measures how that OS draws.

That an OS has enabled the mouse proves little: Linux does so long before it has a desktop. So
`conditions.py` tries from time to time whether a move changes the picture. Meanwhile `watch.py`
follows the boot, and ends the wait once the OS has long done nothing new. `loaders.py` gets past a
boot loader's menu, and `early_input.py` types and moves meanwhile, if that is asked for.

Once the OS is ready, `settling.py` measures how long it takes to draw a move, and `rest.py` learns
where it idles. Those two decide when a frame is finished. `repeatability.py` says if frames may
still differ between runs or builds.
"""
