from random import Random

from monitor.config import globs
from monitor.config.loader import with_flags
from monitor.config.policy import matches


def test_it_agrees_with_trying_each_glob():
    random = Random(0)

    def word(pieces):
        return "".join(random.choices(pieces, k=random.randrange(1, 4)))

    wild = ["a", "b", "B", "*", "?", "[ab]", "[!a]", "["]
    patterns = [word(wild) + random.choice(["", f".{word(wild)}"]) for _ in range(300)]
    index = globs.Globs(patterns)
    for name in (f"{word('abA[')}.{word('abA.')}" for _ in range(200)):
        assert index.matching(name) == [position for position, glob in enumerate(patterns) if matches(name, glob)]


def test_naming_every_table_costs_a_few_matches_for_each(warehouse, monkeypatch):
    names = [warehouse.table(f"db{number % 20:02}.t{number:03}").name for number in range(100)]
    tables = {name: {"labels": {"team": name}} for name in names}
    warehouse.configure(targets=names, tables=tables, silences=[{"table": name, "reason": "Known."} for name in names])
    tried = []
    monkeypatch.setattr("monitor.config.policy.fnmatchcase", lambda *pair: tried.append(pair) or matches_exactly(*pair))
    assert [result.policy.labels["team"] for result in warehouse.audit().tables] == sorted(names)
    assert len(names) < len(tried) < 10 * len(names)


def matches_exactly(name, glob):
    return name == glob or name == glob.removesuffix("*")


def test_a_source_that_matches_no_table_is_named():
    settings = with_flags({"tables": {"dwd.a": {"depends_on": ["ods.invoice", "ods.*"]}}}, {})
    [(section, message)] = settings.idle_globs(["dwd.a", "ods.invoices"])
    assert (section, message.endswith("did you mean 'ods.invoices'?")) == ("depends_on", True)
