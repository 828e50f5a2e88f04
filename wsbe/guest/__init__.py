"""Runs a user's C program, the *guest*, as a child process.

`build` compiles it with the runtime in native/hosted, which stands in for the machine. The
framebuffer is memory that both processes share, and input goes over a socket. The guest says when
it waits for more, which ends a frame. It does not say what it drew, so a scanner finds that.
"""
