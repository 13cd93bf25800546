"""Which job writes a table, and what is wrong with it."""
