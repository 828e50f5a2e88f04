"""Flat colours, round corners and soft shadows: what a `Theme` is unless it says otherwise."""

import wsbe

theme = wsbe.theme
