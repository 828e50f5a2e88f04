"""Plays a trace on a system, and writes what was asked for."""

from wsbe.replay.loop import Outputs, replay

__all__ = ["Outputs", "replay"]
