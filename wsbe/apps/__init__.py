"""Small applications, scenes and themes, written as a user's would be: on the public API alone.

An application has `open_window(desktop, x, y)`. `client_example` is a program of its own.
"""
