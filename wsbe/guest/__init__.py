"""Runs a user's C program on the machine, as a child process on native/hosted."""
