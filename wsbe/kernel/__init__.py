"""The one wrapper of the C kernel."""
