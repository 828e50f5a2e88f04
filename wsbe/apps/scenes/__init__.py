"""The built-in scenes. Each module has `build(desktop)`, as a user's scene file does."""
