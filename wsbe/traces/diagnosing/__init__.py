"""What `wsbe trace` says of a trace: its totals, and what is wrong with it."""
