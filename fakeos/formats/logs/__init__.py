"""Logs in which a kernel prints its mouse's bytes or motion, in a style of its own.

Lines of one shape form a table (tables.py). A reading says which of a table's columns are which
fields of a packet, and in which radix (fields.py). Every reading that the columns allow is listed
(readings.py), and tested on whether it accounts for all the other numbers too (accounting.py). If
one table and one reading remain (survey.py), the log is read that way (reader.py). Otherwise the
user chooses, with a pattern (pattern.py).
"""
