"""The one wrapper of the C code.

`binding` loads the extension that native/build.py compiles from the real headers. Each other module
wraps one part of it, such as surfaces, text or a decoder. A wrapper checks what it is given and
keeps alive the memory that C points at, so that no Python call can crash the C.
"""
