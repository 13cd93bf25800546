"""What earlier scans saw, and what has changed since."""
