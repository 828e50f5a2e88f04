"""Benchmarks. Each module listed in `__main__` has a `comparisons()` generator."""
