from pathlib import Path

import pytest
from spacy.tokens import Doc
from spacy.util import get_words_and_spaces
from spacy.vocab import Vocab

from spacy_structsim.structure.drs.build import build_structure
from spacy_structsim.structure.parse import Parse

BLOCKS = Path(__file__).with_name("trees.txt").read_text("utf-8").split("\n\n")[1:]
TREES = dict(block.splitlines() for block in BLOCKS)


class Reading:
    """A structure in a form that is easy to assert on: "agent(bite, dog)", "not > modal"."""

    def __init__(self, doc):
        self.structure = structure = build_structure(Parse.from_doc(doc))
        self.concepts = {node.token: node.concept for node in structure.nodes}
        self.scopes = {}
        for edge in structure.edges:
            dependent = self.concepts.get(edge.dependent, doc[edge.dependent].text.lower())
            self.scopes[f"{edge.name}({self.concepts[edge.head]}, {dependent})"] = self.path(
                edge.box
            )
        self.relations = set(self.scopes)
        self.roles = {r for r in self.relations if not r.startswith("equality")}
        self.doubts = {doubt.reason for doubt in structure.doubts}

    def path(self, index):
        names = []
        while index:
            box = self.structure.boxes[index]
            names.append(f"{box.kind} {box.label}".strip())
            index = box.parent
        return " > ".join(reversed(names))


def _read(tree, text=None):
    rows = (token.rsplit("/", 3) for token in tree.split())
    words, tags, deps, heads = map(list, zip(*rows, strict=True))
    spaces = text and get_words_and_spaces(words, text)[1]
    return Reading(Doc(Vocab(), words, spaces, tags=tags, deps=deps, heads=list(map(int, heads))))


@pytest.fixture
def read():
    """Read a sentence by its parse in trees.txt."""
    return lambda text: _read(TREES[text], text)


@pytest.fixture
def read_tree():
    """Read an exact parse, written as word/tag/label/head for each token."""
    return _read
