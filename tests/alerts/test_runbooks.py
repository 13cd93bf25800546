"""The pages that alerts link to exist, and are true to the code."""

import inspect
import re

import pytest

from monitor.audit.known import CHECKS
from monitor.config.policy import Policy
from monitor.report.html import manual
from tests.alerts.timeline import ALERTS, RULES

ROOT = ALERTS.parent
INDEX = ROOT / "docs/checks.md"


def severities_in(text):
    """The severities that each row of a runbook's table of reasons names."""
    table = re.search(r"^\| Reason \|.*\n.*\n((?:\|.*\n)+)", text, re.MULTILINE)
    rows = re.findall(r"^\| `([\w-]+)` \| (.*?) \|", table[1], re.MULTILINE)
    return {reason: set(re.findall(r"critical|warning|info", cell)) for reason, cell in rows}


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.name)
def test_a_check_has_a_runbook_with_every_reason_and_setting(check):
    text, module = (ROOT / f"docs/checks/{check.name}.md").read_text(), inspect.getmodule(check.run)
    assert f"(checks/{check.name}.md)" in INDEX.read_text()
    assert re.findall(r"^## (.+)", text, re.MULTILINE) in (["Fix"], ["Confirm", "Fix"])
    severities = severities_in(text)
    assert set(severities) == {reason.name for reason in check.reasons}
    for reason in check.reasons:
        assert severities[reason.name] and severities[reason.name] <= set(reason.summaries or ["info"]), reason.name
    settings = set(re.findall(r"policy\.(\w+)", inspect.getsource(module))) & set(Policy.model_fields)
    assert {name for name in settings if f"`{name}`" not in text} == set()


def test_every_alert_links_to_a_runbook_that_names_it():
    for rule in RULES:
        name, _, anchor = rule["annotations"]["runbook_url"].rpartition("/runbooks/")[2].partition("#")
        assert rule["alert"] in manual.pages()[name].read_text()
        assert not anchor or f' id="{anchor}"' in manual.as_html(name, with_links=True)


@pytest.mark.parametrize("name", manual.pages())
def test_a_served_page_links_only_to_what_is_served(name):
    for page, anchor in re.findall(r'href="(?!https:)([^"#]*)#?([^"]*)"', manual.as_html(name, with_links=True)):
        target = manual.as_html(page or name, with_links=True)
        assert not anchor or f' id="{anchor}"' in target
    assert "<a " not in manual.as_html(name, with_links=False)


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.name)
def test_a_runbook_gives_its_alerts_a_first_step(check):
    assert manual.first_step(check.name), "add a paragraph that begins with **First step:**"
