"""What every layer may use: checks on arguments, the terminal, files and processes."""
