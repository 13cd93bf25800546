"""The files of old checkpoints that a job which was restored from them still needs."""

import re

from monitor.model.errors import NotFoundError
from monitor.model.location import Location
from monitor.storage.interface import Storage
from monitor.storage.workers.pool import Pool
from monitor.usage.namespace import Directory, Namespace, outermost
from monitor.usage.walk import Walk
from monitor.writers.scratch import checkpoint_in

MAX_MANIFEST_BYTES = 512 << 20
# The manifests are binary, and hold each foreign file's URI as text.
_DIRECTORY_OF_URI = re.compile(rb":(?://[^/\0]*)?(/[ -~]+)/")


def with_neighbours(pool: Pool, namespace: Namespace) -> Namespace:
    """Where a path that was asked for is itself one job's folder, the jobs beside it are listed too."""
    parents = [top.location.parent for top in namespace.tops if checkpoint_in(top.location.name, top.children)]
    return Namespace([*namespace.tops, *Walk(pool).read(outermost(parents)).tops]) if parents else namespace


def borrowed_state(pool: Pool, namespace: Namespace, since: float) -> dict[str, set[Location]]:
    """For each checkpoint that was written after `since`, the older jobs' folders that it names."""
    jobs = {
        directory: scratch.manifest
        for directory in namespace.directories()
        if directory.children
        and (scratch := checkpoint_in(directory.location.name, directory.children))
        and scratch.manifest
    }
    stopped = [job for job in jobs if job.touched < since and job.count.files]
    manifests = [
        (job, child.location.child(name))
        for job, name in jobs.items()
        for child in job.children.values()
        if stopped and child.touched >= since
    ]
    found: dict[str, set[Location]] = {}
    for (job, _), paths in zip(
        manifests, pool.map(_paths_in, [(file, None) for _, file in manifests], None), strict=True
    ):
        if isinstance(paths, set):
            named = {place.path for path in paths for place in job.location._replace(path=f"{path}/").ancestors}
            lenders = [each for each in stopped if each.location.path in named]
            user = f"the checkpoint in {job.location.path}"
        elif not isinstance(paths, NotFoundError):
            lenders = _neighbours(job, stopped)
            user = f"the checkpoint in {job.location.path}, which could not be read, perhaps"
        else:
            continue
        found.setdefault(user, set()).update(each.location for each in lenders)
    return found


def _neighbours(job: Directory, others: list[Directory]) -> list[Directory]:
    return [each for each in others if each.location.parent == job.location.parent]


def _paths_in(storage: Storage, path: str, _argument: None, _shared: None) -> set[str]:
    return {match.decode() for match in _DIRECTORY_OF_URI.findall(storage.read(path, MAX_MANIFEST_BYTES))}
