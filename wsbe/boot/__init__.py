"""Boots a user's own OS, unmodified, in QEMU, gives it input, and judges what it does.

The machine's clock counts instructions, and the machine stands still until it is told to run. So
the same input always gives the same pictures, and a *snapshot* can be returned to at any time.
Everything here is built from five pieces:

    description.py  What the machine is made of, with any odd `hardware.py`. `qemu/` builds it.
    run_until       The only loop that waits, in `play/waiting.py`. It runs until a condition holds.
    trial.py        `trial` plays a trace from a snapshot, and returns the pictures, the serial
                    text and any failure. The OS never learns of it.
    health.py       The judge of whether the OS has crashed, hung or gone deaf.
    screen/         Pictures, what changes in them by itself, and where the cursor is.

Two trials from one snapshot that last equally long are *twins*. A clock or a caret is the same in
both, so their pictures differ only by what their inputs did. Most questions are answered so.

An OS that cannot go on raises `OSStopped` from whatever runs it. `Failure` keeps the input that
led there, and `failure.py` plays that again to make the `OSFailed` that a user reads.

`ready/` runs a new machine until a trial move shows on the screen. `system.py` then lets the
player replay traces into it, for `wsbe boot` and `BootedOS`, and `check/` tries its probes on it.
`monkey/` plays random input into it, and `cores.py` shares the trials of those two among the cores.
All input, real or trial, goes in through `delivery.py`.
"""
