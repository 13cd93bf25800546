"""Who uses this path, and when was it last used? `usage` and `plan` print no command that destroys without asking."""

from collections.abc import Sequence

from monitor.judge.fixes.targets import Target
from monitor.storage.places import Resolve
from monitor.usage.in_use.activity import Activity
from monitor.usage.in_use.jobs import RunningJobs
from monitor.usage.in_use.users import Users


class Uses:
    def __init__(
        self, users: Users, activity: Activity | None, resolve: Resolve, jobs: RunningJobs | None = None
    ) -> None:
        """With no `activity` the files are not looked at, which is good enough only for an estimate."""
        self.users, self.activity, self.resolve = users, activity, resolve
        self._jobs = jobs or RunningJobs()

    def obstacles(self, targets: Sequence[Target]) -> list[str | None]:
        """For each target, a sign of use or what could not be read. None if there is neither."""
        targets = [target._replace(location=self.resolve(target.location)) for target in targets]
        reasons = [self.users.obstacle(target) or self._jobs.obstacle(target) for target in targets]
        unsettled = [
            place for place, target in enumerate(targets) if not reasons[place] and not target.rule.is_by_procedure
        ]
        if self.activity:
            signs = self.activity.signs([targets[place] for place in unsettled])
            for place, sign in zip(unsettled, signs, strict=True):
                reasons[place] = sign
        return [reason or self.users.doubt(target) for target, reason in zip(targets, reasons, strict=True)]
