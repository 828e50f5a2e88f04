"""What elements are made of and draw with."""
