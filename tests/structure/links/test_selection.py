import pytest

from spacy_structsim.errors import SettingsError
from spacy_structsim.structure.links.model import LinkArc
from spacy_structsim.structure.links.selection import check_patterns, is_selected, link_type, select


def test_the_type_is_the_capitals():
    assert list(map(link_type, ["Ss*w", "MXsr", "AN", "Wd", "Us"])) == ["S", "MX", "AN", "W", "U"]


@pytest.mark.parametrize("label", ["Dmu", "Ds**c", "Dmcn", "J", "Ju", "Am", "SIsj", "Wdc", "Bs*w"])
def test_table_1_takes(label):
    assert is_selected(label)


@pytest.mark.parametrize("label", ["MVp", "Mv", "M", "D", "Dm", "SFs", "Wa", "YS", "RS", "_IBH"])
def test_table_1_leaves(label):
    assert not is_selected(label)


def test_the_papers_mp_takes_the_link_that_of_has_today():
    assert is_selected("Mf", ("Mp",))
    assert not is_selected("Mp", ("Mf",))


def test_select_keeps_order_and_takes_a_list():
    linkage = [LinkArc("Os", 1, 2), LinkArc("Ds", 2, 3), LinkArc("Sp", 0, 4)]
    assert select(linkage, ["S*", "O"]) == [linkage[0], linkage[2]]


@pytest.mark.parametrize("patterns", ["S", [], ["s"], ["S", 3], ["S O"], None])
def test_bad_patterns_are_errors(patterns):
    with pytest.raises(SettingsError, match='"S"'):
        check_patterns(patterns)
