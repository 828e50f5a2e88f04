"""The default behaviour of a desktop, which users may replace.

`Floating` is the policy: it raises a window on a press, starts a *grab* that moves or resizes it
until the release, and switches windows on Alt+Tab. Menus and the taskbar are ordinary windows.
"""
