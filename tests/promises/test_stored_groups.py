"""The index with groups that each release stored still opens whole."""

import pytest

from spacy_structsim import Index
from tests.promises import sample_groups, samples

pytestmark = pytest.mark.filterwarnings("error::spacy_structsim.StructSimWarning")


@pytest.mark.parametrize("folder", samples.releases(sample_groups.FOLDER), ids=lambda x: x.name)
def test_groups_data_and_removals_are_kept(nlp, folder):
    index = Index.from_disk(folder, nlp)
    assert len(index) == 4 and "removed" not in index
    answer = sample_groups.ENTRIES[0][3]
    for query, expected in {
        "Someone stole my wallet.": (2, "card", answer),
        "On Sundays the café is not open.": ("café", 7, "Fermé."),
        "Ann sold 3 notebooks.": ("alone", None, None),
    }.items():
        (hit,) = index.search(query, 1, shortlist=1)
        assert (hit.id, hit.group, hit.data) == expected
    index.add(["The ferry leaves at noon."])
    assert index.search("The boat departs at noon.", 1, shortlist=1)[0].id == 5
