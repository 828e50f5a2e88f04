"""Sees what an OS shows, with no knowledge of that OS.

`picture.py` has the one type of picture, and finds patches and shapes in it. `animation.py` tells
what changes with no input, `likeness.py` whether two boots show the same, and `landmarks.py` where
there may be something to click. The rest finds the cursor:

    vectors.py     is the arithmetic of moves
    trials.py      runs twin trials from one snapshot, with input given as packets and pauses
    appearance.py  learns what the cursor looks like from five twins: at rest, and a move each way
    cursor.py      says where any input leaves that cursor
    search.py      tries those until something follows the mouse, and takes it to the middle

The search knows only small moves, and each leg of its trip must end where the cursor can be seen.
To arrive at a given pixel, under a cursor of any shape, takes more trials: `../sight/` does that.
"""
