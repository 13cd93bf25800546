"""The questions of `access` that run in worker processes."""

from monitor.model.access import Access
from monitor.model.names import is_hidden
from monitor.storage.accounts import Accounts, ask
from monitor.storage.interface import Storage


def read_access(storage: Storage, location: str, name: str, _shared: None) -> Access | None:
    """Of one subdirectory."""
    return storage.list(location).directory_access.get(name)


def settle_directory(storage: Storage, location: str, seen: Access, _shared: None) -> Access:
    return seen._replace(has_acl=ask(storage, _has_acl, location))


def settle_inside(storage: Storage, location: str, seen: Access, _shared: None) -> Access:
    """Ask about the newest entry below a directory that looks as `seen` does."""
    if seen.has_acl is not None:  # It comes from a dump, which has no more to say.
        return seen
    listing = storage.list(location)
    files = zip(listing.times, listing.names, listing.sizes, listing.access, strict=False)
    alike = [(time, name, size) for time, name, size, access in files if access == seen and not is_hidden(name)]
    if alike:
        _, name, size = max(alike, key=lambda file: (file[2] > 0, file[0]))
        return _settle_file(storage, f"{location}/{name}", size, seen)
    for name, access in listing.directory_access.items():
        settle = settle_directory if access == seen else settle_inside
        if not is_hidden(name) and (settled := settle(storage, f"{location}/{name}", seen, None)) != seen:
            return settled
    return seen


def _settle_file(storage: Storage, location: str, size: int, seen: Access) -> Access:
    settled = seen._replace(has_acl=ask(storage, _has_acl, location))
    if seen.may_be_striped and (space := ask(storage, _space, location)) is not None:
        # Parity takes space of its own, and one replica takes just the file's length.
        return settled._replace(replicas=int(space <= size), may_be_striped=False)
    return settled


def _has_acl(driver: Storage, path: str) -> bool | None:
    return driver.has_acl(path) if isinstance(driver, Accounts) else None


def _space(driver: Storage, path: str) -> int | None:
    return driver.summary(path).space if isinstance(driver, Accounts) else None
