"""One table in depth: the causes of its findings, and what to change."""
