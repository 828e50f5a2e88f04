"""Ready-made elements, which `wsbe` exports.

A widget keeps its state, and calls `invalidate` when that changes. It has the theme's `box` draw
its background, so it looks right in any theme. `Pressable` and `Scrollable` hold shared behaviour.
"""
