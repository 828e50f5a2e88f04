"""`wsbe monkey`: works an OS at random, and cuts each failure down to a short trace.

The monkey plays in *rounds*. A round is one trial from the snapshot of the ready OS, so whatever it
meets can be played again. In the order of the work:

    controls.py   Learns how to work this OS: how far the mouse goes, and whether keys are read.
    choosing.py   Makes up a round from the seed, and favours the places that have answered before.
    actions.py    What a round consists of, such as a click or a drag, and the packets for each.
    faults.py     Plays a round, and says what has become of the OS and whether that fault is new.
    shrinking.py  Leaves out all of a failed round that its fault does not need.
    hunt.py       Runs those steps on all cores, in such a way that their number changes nothing.
    report.py     The findings in words, as JSON and as files.
"""
