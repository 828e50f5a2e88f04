"""Logs in which a kernel prints its mouse's bytes or motion, in a style of its own.

Take the line `[1.50] mouse #7: 18 f8 06`, among a kernel's other messages.

1. survey.py holds the start of the log, and tables.py splits each line into text and numbers.
   Lines with the same text form a *table*. This one has four columns: 7, 18, f8 and 06.
   joining.py also tries tables together, in case one mouse is printed under several labels.
2. A *reading* gives some columns a field and a radix (fields.py), such as "the last three are b0,
   b1 and b2, in hex". readings.py lists all that give bytes, and motions.py those that give dx
   and dy. taking.py applies one to a row.
3. accounting.py gives each reading a *verdict*: does it make packets that a hand could have
   made, and has every other column a reason (leftovers.py)? The 7 has one, since it counts up.
   A reading with an *objection* may be suggested to the user, but is never taken unasked.
4. choice.py takes a reading if it is the only one left, and reader.py reads the whole log with
   it, including lines that differ a little from the table's (variants.py).
5. Otherwise the log is refused with the likeliest readings written as patterns (suggestion.py).
   So are buttons in words (words.py) and packets that take several lines (spread.py).

pattern.py reads a log by the user's `--pattern`, and needs none of these steps.
"""
