"""The mechanism of a desktop: windows, their stack, timers and the way of input to them."""
