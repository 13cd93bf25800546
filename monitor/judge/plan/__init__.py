"""Every table's fixes in one order, as a script or as units."""
