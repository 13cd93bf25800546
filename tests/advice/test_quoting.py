import json
import re
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.judge.fixes.quoting import UnspellableError, glob, hive_partition_value, identifier, literal, shell_word
from monitor.model.location import Location

NAMES = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1)


@given(NAMES)
@settings(derandomize=True)
def test_a_literal_decodes_to_its_value_and_holds_nothing_that_a_client_acts_on(value):
    body = literal(value)[1:-1]
    assert json.loads(f'"{body}"') == value
    assert not re.search(r"['\";$\n]|\\(?!u)", body)


@given(st.lists(NAMES, min_size=20, max_size=20))
@settings(derandomize=True, max_examples=20, deadline=None)
def test_bash_reads_back_every_word(words):
    words = [*words, "$(false) `x` !x * '\"\\", "a\n\\'b"]
    line = "printf '%s\\0' " + " ".join(map(shell_word, words))
    assert "\n" not in line
    assert subprocess.run(["bash"], input=line.encode(), capture_output=True).stdout.decode().split("\0")[:-1] == words


def test_a_glob_escapes_the_path_and_not_the_address():
    assert glob(Location("hdfs", "[::1]:8020", "/k={a}*[b]?\\")) == r"hdfs://[::1]:8020/k=\{a\}\*\[b\]\?\\"


def test_hive_takes_a_partition_value_as_it_stands():
    assert [hive_partition_value(value) for value in ("北京 a|b", "it's")] == ["'北京 a|b'", '"it\'s"']


@pytest.mark.parametrize(
    ("quote", "name"),
    [
        *((hive_partition_value, value) for value in ("a;b", "a\\b", "'\"", "${x}", "a\nb")),
        *((identifier, name) for name in ("a`b", "a;b", "${x}", "a\nb")),
        (literal, "\udcff"),
        (shell_word, "\udcff"),
    ],
)
def test_what_cannot_be_spelled_is_refused(quote, name):
    with pytest.raises(UnspellableError):
        quote(name)
