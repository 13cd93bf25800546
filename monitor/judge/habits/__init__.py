"""What a table usually does."""
