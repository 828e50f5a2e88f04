"""Reads logs in which a kernel prints its mouse's bytes or motion, in a style of its own.

Take the line `[1.50] mouse #7: 18 f8 06`, among a kernel's other messages.

1. sample.py holds the start of the log, and tables.py splits each line into text and numbers.
   Lines with the same text form a *table*. This one has four columns: 7, 18, f8 and 06.
   joining.py also tries tables together, in case one mouse is printed on several kinds of line.
2. A *reading* gives some columns a field and a radix (fields.py), such as "the last three are b0,
   b1 and b2, in hex". readings.py lists all that give bytes, and motions.py those that give dx
   and dy.
3. scoring.py tries each reading on the table, which makes it a *candidate*. Does it give packets
   that a hand could have made, and has every other column a reason? The 7 has one, since it
   counts up. A candidate with an *objection* may be suggested, but is never taken unasked.
4. choice.py takes a candidate if it is the only one left, and reader.py reads the whole log by it.
5. Otherwise the log is refused, with the likeliest readings written as patterns (suggestion.py).

pattern.py reads a log by the user's `--pattern`, and needs none of these steps. It takes exactly
the lines that match. reader.py stands beside it for what no pattern can say. It takes a list of any
length, as `xxd -i` prints one, and a click under another label. It leaves out a packet that is
printed twice, a byte that the status marks as a key, and a last number that is cut short. It also
goes on trying each reading that is left, so that a late line can settle the radix or refuse it.
"""
