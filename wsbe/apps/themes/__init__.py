"""The built-in themes. Each module defines `theme`, as a user's theme file does."""
