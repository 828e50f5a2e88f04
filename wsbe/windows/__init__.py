"""Windows: their stack, their pixels and their frames."""
