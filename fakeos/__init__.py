"""The emulated machine: a VESA framebuffer, PS/2 devices, a clock, and their host side."""
