"""Gathers the findings that one fault produces into one story."""

from collections.abc import Iterator, Sequence

from monitor.judge.rulebook import Rulebook
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import stall_advice_of, writer_of
from monitor.model.findings import RANK, Cause, Finding, with_reasons


def causes_of(view: TableView, findings: Sequence[Finding], rulebook: Rulebook) -> list[Cause]:
    """Worst first, and hidden data before untidiness. Each finding is in exactly one."""
    causes = []
    known = [check.story for check in rulebook.checks if check.story]
    inferred = view.derived(stall_advice_of).stories
    for story in (*known, *inferred, _stalled_writer, _stalled_commits, _restart, _lost_commit):
        if cause := story(view, findings):
            causes.append(cause)
            told = set(map(id, cause.findings))
            findings = [finding for finding in findings if id(finding) not in told]
    causes += _on_their_own(findings, rulebook)
    return sorted(causes, key=lambda cause: (-RANK[cause.severity], all(map(rulebook.is_tidiness, cause.findings))))


def _stalled_writer(view: TableView, findings: Sequence[Finding]) -> Cause | None:
    if not (stuck := with_reasons(findings, "writer-stalled")):
        return None
    staleness = [finding for finding in findings if finding.check == "stale-table"]
    symptoms = [*stuck, *with_reasons(findings, "compaction-stalled", "commit-stalled"), *staleness]
    return Cause("writer-stopped", view.derived(stall_advice_of).stopped_title, "", stuck[0].advice, symptoms)


def _stalled_commits(view: TableView, findings: Sequence[Finding]) -> Cause | None:
    if not (stalled := with_reasons(findings, "commit-stalled")):
        return None
    return Cause("commits-stalled", "The newest partitions are not being committed", "", stalled[0].advice, stalled)


def _restart(view: TableView, findings: Sequence[Finding]) -> Cause | None:
    if not (orphans := with_reasons(findings, "orphaned")):
        return None
    places = {finding.partition for finding in orphans}
    lost = [finding for finding in with_reasons(findings, "lost-commit") if finding.partition in places]
    reasoning = "The writer has finished newer files, so it is not coming back for these."
    if lost:
        reasoning += " It also forgot the commits that it owed, as a job started without its state does."
    return Cause("restarted", "The job died and was restarted", reasoning, orphans[0].advice, [*orphans, *lost])


def _lost_commit(view: TableView, findings: Sequence[Finding]) -> Cause | None:
    if not (lost := with_reasons(findings, "lost-commit")):
        return None
    if not view.derived(writer_of).is_streaming:
        reasoning = "Later partitions are in order, so a load failed before its last step, or it was undone afterwards."
        fix = "Check that the rows are complete. `monitor plan` prints the commands that register or mark them."
        return Cause("lost-commit", "Partitions were written but never registered or marked", reasoning, fix, lost)
    reasoning = "Later partitions were committed, so the writer has moved on and will not return to these."
    fix = "Check that the rows are complete. `monitor plan` prints the commands that commit them."
    return Cause("lost-commit", "A commit was lost", reasoning, fix, lost)


def _on_their_own(findings: Sequence[Finding], rulebook: Rulebook) -> Iterator[Cause]:
    alike: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        alike.setdefault((finding.check, finding.advice), []).append(finding)
    for (check, advice), same in alike.items():
        yield Cause(check, rulebook.by_name[check].title, "", advice, same)
