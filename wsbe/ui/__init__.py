"""Elements, and what they draw with. Nothing here knows of the window stack.

An `Element` is a rectangle in a tree. Its `Painter` writes two things at once: its colours into the
window's picture, and its index into the window's *stencil*. The `Dispatcher` is told which index
lies under the pointer, and calls that element's handler; keys go to the element with the focus.
A `Theme` holds the colours, fonts, boxes and frame that elements draw themselves by.
"""
