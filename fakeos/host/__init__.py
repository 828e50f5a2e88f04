"""The host's side of the machine: an SDL2 window, and what a person does at it."""
