"""Hadoop's rule for names that readers skip."""


def is_hidden(name: str) -> bool:
    return name.startswith(("_", "."))
