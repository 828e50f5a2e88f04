"""A window server simulator."""
