"""Works an OS by sight: takes its pointer to a place, and tells what its cursor hides.

A PS/2 mouse only says how far it has moved. Where the pointer then is, only the OS knows, and it
may scale or accelerate the motion. So wsbe does what a person does: it moves, looks, and corrects.
It does that in trials, of which the OS never learns, and plays only the packets that have arrived.

    hand.py       moves the mouse in trials, with the timing that the real packets will have
    sprite.py     learns the cursor's usual shape, and finds that in a picture
    gearing.py    measures how many pixels a packet moves it, and chooses packets for a distance
    pointer.py    uses both to tell where the pointer is, even if its cursor cannot be seen there
    navigator.py  tries packets until the pointer has arrived, which makes a *route*
    pilot.py      plays that route, for `move_to`
    cover.py      tells where the cursor is in any shape, and what lies behind it, for `find`

The *corner* is the top left of the box round the usual shape. It stands for the pointer
throughout, and only `pilot.py` adds the user's hot spot to it.
"""
