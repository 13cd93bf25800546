"""Directories of plain files, which is what a table is unless it shows another format."""

# The trait of a table whose files are manifests, which list the files that hold its rows.
SYMLINKS = "symlinks"
