"""Incidents: faults that began together and share a cause, each with the table to look at first."""
