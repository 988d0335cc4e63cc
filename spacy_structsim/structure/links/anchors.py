"""Where links land. Link Grammar and a dependency parse often pick different words of a phrase:

phrase                dependency head    links from outside reach
cats and dogs         cats               and
will have left        left               will
$ 5 million           million            $
the poet John Keats   poet               Keats
"""

from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.structure.parse import SUBJECTS, Parse

__all__ = [
    "NAME_TAGS",
    "NOUN_TAGS",
    "WORDS",
    "conjunction",
    "finite_verb",
    "is_name",
    "is_set_off",
    "is_year",
    "left_edge",
    "named_by",
    "noun_anchor",
    "number",
    "verb_anchor",
    "word_anchor",
]

NAME_TAGS = frozenset({"NNP", "NNPS"})
NOUN_TAGS = NAME_TAGS | {"NN", "NNS"}
_BREAKS = frozenset({",", "(", "[", "-", "--", "–", "—"})


class _Words:
    """The sections of `links.txt` as attributes, each read on first use."""

    def __getattr__(self, name: str) -> frozenset[str]:
        if name.startswith("_"):
            raise AttributeError(name)
        words = word_set("links", name.replace("_", " "))
        setattr(self, name, words)
        return words


WORDS = _Words()


def is_name(parse: Parse, i: int) -> bool:
    """A capitalised noun."""
    return parse.tags[i] in NAME_TAGS and parse.words[i][0].isupper()


def left_edge(parse: Parse, i: int) -> int:
    """The first token of the phrase that `i` heads."""
    while (children := parse.children[i]) and children[0] < i:
        i = children[0]
    return i


def is_set_off(parse: Parse, i: int) -> bool:
    """Whether a comma, bracket or dash comes before the phrase that `i` heads."""
    edge = left_edge(parse, i)
    return parse.lower[edge] in _BREAKS or (edge > 0 and parse.lower[edge - 1] in _BREAKS)


def conjunction(parse: Parse, i: int) -> int | None:
    """The "and" of "cats, dogs and mice"."""
    while (following := parse.child(i, "conj")) is not None:
        if (found := parse.child(i, "cc")) is not None:
            return None if parse.lower[found] == "&" else found
        i = following
    return None


def named_by(parse: Parse, i: int) -> int | None:
    """The name that a common noun introduces: the "Keats" of "the poet John Keats"."""
    name = parse.child(i, "appos")
    if name is None or name < i or parse.tags[i] != "NN" or not is_name(parse, name):
        return None
    return name if left_edge(parse, name) == i + 1 and not is_set_off(parse, name) else None


def word_anchor(parse: Parse, i: int) -> int:
    """The word that stands for one noun phrase, coordination aside."""
    if parse.tags[i] == "CD":
        for child in parse.children[i]:
            if parse.tags[child] == "$":
                return child
    name = named_by(parse, i)
    return i if name is None else name


def noun_anchor(parse: Parse, i: int) -> int:
    """The word that links from outside a noun phrase reach."""
    if not parse.children[i]:
        return i
    joint = conjunction(parse, i)
    # In "a cup of tea and a bun", Link Grammar joins the nearest nouns.
    if joint is None or (parse.deps[i] in ("pobj", "dobj") and parse.child(i, "prep") == i + 1):
        return word_anchor(parse, i)
    return joint


def finite_verb(parse: Parse, verb: int) -> int:
    """The first auxiliary, or else the verb itself."""
    first = parse.child(verb, "aux", "auxpass")
    return verb if first is None or first > verb else first


def verb_anchor(parse: Parse, verb: int) -> int:
    """The word that a subject links to: the finite verb, or the "and" of "came and saw"."""
    finite = finite_verb(parse, verb)
    other, joint = parse.child(verb, "conj"), conjunction(parse, verb)
    if other is None or joint is None or parse.child(other, *SUBJECTS, "expl") is not None:
        return finite
    is_finite = parse.tags[finite_verb(parse, other)] in ("VBD", "VBZ", "VBP", "MD")
    return joint if is_finite else finite


def number(parse: Parse, i: int) -> str:
    """The subtype for a noun: "p" if plural, else "s"."""
    if parse.tags[i] == "CC":
        return "p" if parse.lower[i] == "and" else "s"
    is_plural = parse.tags[i] in ("NNS", "NNPS") or parse.lower[i] in WORDS.plural_pronouns
    return "p" if is_plural else "s"


def is_year(parse: Parse, i: int) -> bool:
    """Four digits, from 1500 to 2099."""
    word = parse.words[i]
    return len(word) == 4 and word.isdigit() and "1500" <= word <= "2099"
