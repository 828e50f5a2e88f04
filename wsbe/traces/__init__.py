"""All that needs a trace's packets decoded: their size, the totals, and what is wrong with them."""

from wsbe.traces.trace import Trace, open_trace

__all__ = ["Trace", "open_trace"]
