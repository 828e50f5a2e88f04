"""Small applications on the public API. Each has `open_window(desktop, x, y)`."""
