"""The default policy and look: floating windows, their frames, Alt+Tab and the taskbar."""
