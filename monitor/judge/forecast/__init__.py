"""How many files a writer makes, and how many it would make with other settings."""
