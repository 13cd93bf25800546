"""Runs storage calls in processes that can be killed, under a deadline and a rate limit."""
