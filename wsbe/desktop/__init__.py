"""The simulated desktop: windows, their stack, and the way of input to them.

The `Simulator` is a player on the `Desktop`. A packet goes to the input manager, which moves the
pointer and asks the stack what lies under it. The `Policy` hears of a press first, and then the
element there. Each `Window` paints what is invalid into its own picture, and the C kernel composes
those. The default policy is in `shell`, and windows for other processes are in `server`.
"""
