import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.formats.hudi.timeline import parse_properties, parse_replaced
from monitor.model.errors import ReadError
from tests.support.hudi import WRITTEN_BY_HUDI, real_table
from tests.support.warehouse import NOON


def real_file(table, suffix):
    with zipfile.ZipFile(WRITTEN_BY_HUDI / f"{table}.zip") as archive:
        return archive.read(next(name for name in archive.namelist() if name.endswith(suffix)))


@pytest.mark.parametrize(
    ("parse", "table", "suffix"),
    [
        (parse_replaced, "cow_v6_replaced", ".replacecommit"),
        (parse_replaced, "cow_v9_replaced", ".replacecommit"),
        (parse_properties, "mor_v2_compacted", "hoodie.properties"),
        (parse_properties, "mor_v6_compacted", "hoodie.properties"),
        (parse_properties, "mor_v9_compacted", "hoodie.properties"),
    ],
)
def test_a_file_cut_anywhere_is_refused_or_read_right(parse, table, suffix):
    content = real_file(table, suffix)
    whole = parse(content)
    for length in range(0, len(content), 1 if parse is parse_properties else 53):
        try:
            # What decides the live files. A cut between two lines can lose an optional property unseen.
            assert parse(content[:length])[:3] == whole[:3], content[:length]
        except ReadError as error:
            assert "truncated" in str(error) or "corrupt" in str(error)


@pytest.mark.parametrize("parse", [parse_properties, parse_replaced])
@given(content=st.binary() | st.binary().map(b"Obj\x01".__add__) | st.text('{}[]":\\u=\n').map(str.encode))
def test_noise_is_refused(parse, content):
    with pytest.raises(ReadError):
        parse(content)


@pytest.mark.parametrize("version", [2, 6, 8, 9])
def test_clustering_is_told_from_an_overwrite(warehouse, version):
    table, _ = real_table(warehouse, f"cow_v{version}_replaced", NOON)
    replacements = table.audit().view.facts.state.replacements
    assert [replacements[instant].brings_data for instant in sorted(replacements)] == [False, True]
