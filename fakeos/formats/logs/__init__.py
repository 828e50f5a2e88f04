"""Logs in which a kernel prints its mouse's bytes or motion, in a style of its own.

1. Lines of one shape form a table (tables.py, joining.py).
2. A reading says which columns are which fields of a packet, and in which radix (fields.py). All
   that the columns allow are listed (readings.py, motions.py).
3. Each is tested on whether it gives packets and accounts for the other numbers (taking.py,
   accounting.py, leftovers.py).
4. If one table and one reading remain (survey.py, choice.py), the log is read so (reader.py,
   variants.py). Otherwise the user chooses, with a pattern (pattern.py).
"""
