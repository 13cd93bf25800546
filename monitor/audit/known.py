"""Hands the judge all that the formats and Flink add to it."""

from datetime import tzinfo

from monitor import formats
from monitor.config.policy import Policy
from monitor.flink import sink_check
from monitor.flink.advice import ADVICE
from monitor.flink.jobs import check as job_check
from monitor.flink.options import options_of
from monitor.judge.rulebook import Rulebook
from monitor.judge.view.table import Expertise, TableView
from monitor.model.facts import TableFacts

RULEBOOK = Rulebook([job_check.CHECK, sink_check.CHECK], formats.judges())
CHECKS, BY_NAME = RULEBOOK.checks, RULEBOOK.by_name
REASON_NAMES = {check.name: [reason.name for reason in check.reasons] for check in CHECKS}
reason_of, is_tidiness, pages = RULEBOOK.reason_of, RULEBOOK.is_tidiness, RULEBOOK.pages


def view_of(
    facts: TableFacts,
    policy: Policy,
    default_zone: tzinfo,
    now: float,
    seen_active: float = 0.0,
    earlier: TableView | None = None,
) -> TableView:
    expertise = Expertise(formats.judge(facts.format), options_of(facts.table, policy), ADVICE)
    return TableView(facts, expertise, policy, default_zone, now, seen_active, earlier)
