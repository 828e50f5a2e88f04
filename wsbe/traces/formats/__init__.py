"""Trace files, read and written as timed bytes."""
