"""Measures what each input costs an OS, and names the functions that cost it.

A plug-in in QEMU, `native/profile/plugin.c`, sees every instruction and every access to video
memory. It counts them by *site*: an instruction, together with the chain of calls that reached it.
It is in the machine from power-on, but attaches itself to code only once the OS is ready.

    plugin.py      loads the plug-in, and reads its counts
    periods.py     what a profile holds: the OS at rest, and each event until it rests again
    measuring.py   cuts a replay into those periods
    idle_loops.py  tells the loops in which an OS waits from its work, so that they are not counted
    exercise.py    the input that an OS gets if the user brings no trace
    functions.py   turns sites into functions, and picks the one that is responsible
    findings.py    judges the counts, and gives the usual cures
    report.py      the result in words and as JSON
    evidence.py    the files of `--report`: pictures over the screen, and flame graphs
"""
