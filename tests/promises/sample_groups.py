"""An index in format 2: groups, data, and a graph that still has a removed text's vector."""

from pathlib import Path
from unittest.mock import patch

from spacy_structsim import Index
from spacy_structsim.jobs.corpus import neighbours

FOLDER = Path(__file__).resolve().parent / "stored_groups"
ENTRIES = [  # text, id, group, data
    ("I lost my card.", "lost", "card", {"answer": "Freeze it.", "steps": [1, 2.5, None]}),
    ("Prices rose in March.", "removed", None, None),
    ("My wallet was stolen.", 2, "card", None),
    ("The café does not open on Sundays.", "café", 7, "Fermé."),
    ("Ann sold three laptops.", "alone", None, None),
]


def write(folder, nlp):
    folder.mkdir(parents=True)  # never over an earlier release's
    with patch.object(neighbours, "EXACT", 0):  # as a large index is written
        index = Index(nlp)
        index.add(*zip(*ENTRIES, strict=True))
        index.remove(["removed"])
        index.to_disk(folder)
