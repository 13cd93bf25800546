"""What a table's facts say: its calendar, its writer, its commits and its unfinished files."""
