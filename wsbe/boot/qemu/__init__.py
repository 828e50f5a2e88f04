"""A PC in QEMU that does exactly the same on every run. `machine.py` is its front.

`process.py` starts QEMU paused, and talks to it in two ways: QMP controls the emulator, and qtest
reads and writes ports and memory from outside, as if the OS had. Each other module works one part
of the PC through those: `timer.py` stops it at an exact time, `drives.py` keeps its disks in step
with that time, `controller.py` is the PS/2 controller, and `display.py` is the monitor.
`processor.py` tells what the processors are doing, and `exceptions.py` what faults they have met.

`image.py` gives the flags that boot an image, and `stand_in.py` catches those of an author's own
command. `flags/` makes either safe, and `transcripts.py` fills the log files that they name. A
Multiboot kernel is read by `multiboot.py` and put into memory by `loader.py`. `oddities.py` makes
the PC differ from QEMU's usual one.
"""
