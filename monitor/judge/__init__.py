"""Judges a table's facts. It is pure: it does no I/O, and the time is passed in."""
