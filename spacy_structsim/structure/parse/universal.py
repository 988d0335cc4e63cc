"""Universal Dependencies, as Stanza and UDPipe write them, turned into `en_core_web`'s scheme.

UD makes content words the heads. The rules expect prepositions and copulas there:

    UD            nsubj(Rome, Ann)   cop(Rome, is)   case(Rome, in)
    en_core_web   nsubj(is, Ann)     prep(is, in)    pobj(in, Rome)

Each step is called for every token with its label. Labels are renamed last, so steps see UD's.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from spacy_structsim.lexicon.morphology import lemma_of
from spacy_structsim.lexicon.wordlists import word_set

__all__ = ["from_universal", "is_universal"]

_RENAMED = {
    "acl:relcl": "relcl", "aux:pass": "auxpass", "cc:preconj": "preconj", "clf": "dep",
    "compound:prt": "prt", "cop": "aux", "csubj:pass": "csubjpass", "det:predet": "predet",
    "discourse": "intj", "dislocated": "dep", "fixed": "advmod", "flat": "compound",
    "goeswith": "dep", "iobj": "dative", "list": "appos", "nmod:desc": "compound",
    "nmod:npmod": "npadvmod", "nmod:poss": "poss", "nmod:tmod": "npadvmod",
    "nmod:unmarked": "npadvmod", "nsubj:pass": "nsubjpass", "obj": "dobj", "obl": "npadvmod",
    "orphan": "dep", "reparandum": "dep", "root": "ROOT", "vocative": "npadvmod",
}  # fmt: skip
_SHARED = frozenset({
    "", "ROOT", "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "compound",
    "conj", "csubj", "dep", "det", "expl", "mark", "nmod", "nsubj", "nummod", "parataxis", "punct",
    "xcomp",
})  # fmt: skip
_NEGATORS = frozenset({"not", "n't", "nt", "never"})
_POSSESSIVES = frozenset({"'s", "'", "s"})
_OF_CLAUSE = frozenset({"nsubj", "csubj", "aux", "expl", "discourse", "vocative", "parataxis"})
_GIVING = word_set("grammar", "verbs with a dative to")
_SMALL_CLAUSE_VERBS = word_set("grammar", "verbs with a small clause")
_RAISING_COPULAS = frozenset({"seem", "appear"})
_LEADING_PREPOSITIONS = frozenset({"because", "according", "due", "prior", "as", "up", "out"})
_SENTENCE_ADVERBS = word_set("grammar", "sentence adverbs")
_AFTER_ADJECTIVES = frozenset({"to", "than", "as", "for", "of", "at", "about", "in", "with"})
_CONJUNCTIONS = frozenset({"while", "whilst", "when", "if", "although", "though", "unless"})
_PREDICATES = {"JJ": "acomp", "VB": "acomp", "RB": "advmod", "WR": "advmod"}  # by tag

_Words = Sequence[str]


def is_universal(lower: _Words, tags: _Words, deps: _Words, heads: Sequence[int]) -> bool:
    """Whether a parse is UD's: by its labels or, if both schemes have them all, by its arcs.

    >>> is_universal(["tea", "for", "two"], ["NN", "IN", "CD"], ["ROOT", "case", "nmod"], [0, 2, 0])
    True
    """
    labels = set(deps)
    if own := labels - _SHARED:
        return "pobj" not in own and any(dep in _RENAMED or ":" in dep for dep in own)
    existential = {head for dep, head in zip(deps, heads, strict=True) if dep == "expl"}
    return any(
        (dep == "case" and i < head)
        or (dep == "cc" and i < head and deps[head] == "conj")
        or (dep == "mark" and word == "to")
        or (dep == "mark" and head == i + 1 and _is_before_gerund(word, tags[head]))
        or (
            dep == "advmod"
            and word in ("not", "n't", "never")
            and tags[head][:2] in ("VB", "MD", "")
        )
        or (dep == "xcomp" and tags[i][:2] in ("JJ", "NN") and head < i and "aux" not in labels)
        or (dep == "nsubj" and head < i and head in existential)
        for i, (word, dep, head) in enumerate(zip(lower, deps, heads, strict=True))
    )


def _is_before_gerund(word: str, tag: str) -> bool:
    """ "*after* eating" has a preposition, and "*while* eating" a conjunction."""
    return tag == "VBG" and word not in _CONJUNCTIONS


class _Tree:
    """A parse whose arcs can each be moved in constant time."""

    def __init__(self, lower: _Words, tags: _Words, deps: _Words, heads: Sequence[int]) -> None:
        self.lower, self.tags = lower, tags
        self.deps, self.heads = list(deps), list(heads)
        self._children: list[set[int]] = [set() for _ in heads]
        for i, head in enumerate(heads):
            if head != i:
                self._children[head].add(i)

    def kind(self, i: int) -> str:
        """The label without its subtype: "nsubj" for "nsubj:pass"."""
        return self.deps[i].partition(":")[0]

    def children(self, head: int, *kinds: str) -> list[int]:
        """The children of these kinds, or else all, left to right."""
        return sorted(i for i in self._children[head] if not kinds or self.kind(i) in kinds)

    def is_verb(self, i: int) -> bool:
        return self.tags[i][:2] in ("VB", "MD")

    def verb(self, i: int) -> str:
        """The lemma of a verb, and "" for any other word."""
        return lemma_of(self.lower[i], self.tags[i]) if self.tags[i][:2] == "VB" else ""

    def attach(self, i: int, head: int, dep: str | None = None) -> None:
        self._children[self.heads[i]].discard(i)
        self.heads[i], self.deps[i] = head, dep or self.deps[i]
        if head != i:
            self._children[head].add(i)

    def promote(self, i: int, dep: str, taking: Iterable[int] = ()) -> None:
        """Put `i` in its head's place. The head becomes its `dep`, and gives it these children."""
        old = self.heads[i]
        above = self.heads[old]
        self.attach(i, i if above == old else above, self.deps[old])
        self.attach(old, i, dep)
        for child in taking:
            if child != i:
                self.attach(child, i)


def _name(tree: _Tree, first: int) -> None:
    """ "Ann *Lee*" and "as well *as*" are headed by their last word, and not their first."""
    parts = [i for i in tree.children(first, "flat", "fixed") if i > first]
    if not parts:
        return
    if tree.deps[first] in ("case", "mark") and tree.lower[first] in _LEADING_PREPOSITIONS:
        for i in parts:
            tree.deps[i] = "pcomp"  # "because of"
    elif tree.tags[parts[-1]] == "CD" != tree.tags[first]:
        for i in parts:
            tree.deps[i] = "nummod"  # "Room 12"
    else:
        tree.promote(parts[-1], tree.deps[parts[-1]], tree.children(first))


def _amount(tree: _Tree, number: int) -> None:
    """In "$ *5*", the number is the head."""
    sign = tree.heads[number]
    if tree.tags[sign] in ("$", "SYM") and sign < number:
        tree.promote(number, "nmod", tree.children(sign))


def _bare_modifier(tree: _Tree, i: int) -> None:
    """In "*March* 28" the month is the head, and "the test *itself*" is an apposition."""
    head = tree.heads[i]
    if _RENAMED.get(tree.deps[i]) != "npadvmod":
        return
    if head == i + 1 and (tree.tags[i], tree.tags[head]) == ("NNP", "CD"):
        tree.promote(i, "nummod", tree.children(head))
    elif tree.tags[i] in ("PRP", "DT"):
        tree.deps[i] = "appos"


def _expletive(tree: _Tree, i: int) -> None:
    """ "*There* is a cat" has no subject, and in "*It* is hard to say" that is "it"."""
    head = tree.heads[i]
    if tree.lower[i] == "there":
        for subject in tree.children(head, "nsubj"):
            tree.deps[subject] = "attr"
    elif tree.lower[i] == "it":
        tree.deps[i] = "nsubj" if i < head else "obj"
        for clause in tree.children(head, "csubj"):
            if tree.children(clause, "nsubj"):
                tree.attach(clause, next(iter(tree.children(head, "cop")), head), "ccomp")
            else:
                tree.deps[clause] = "xcomp"


def _copula(tree: _Tree, be: int) -> None:
    """In "Ann *is* not a nurse, but she helps", "is" heads the clause, and "nurse" its phrase."""
    predicate = tree.heads[be]
    below = [i for i in tree.children(predicate) if i != be]
    if any(tree.deps[i].endswith(":outer") for i in below):  # "the plan is to leave"
        is_finite = any(i > be for i in tree.children(predicate, "nsubj"))
        tree.promote(be, "ccomp" if is_finite else "xcomp", [i for i in below if i < be])
        return
    if tree.children(predicate, "case"):
        dep = "obl"
    else:
        dep = _PREDICATES.get(tree.tags[predicate][:2], "attr")
    tree.promote(be, dep, [i for i in below if _belongs_to_clause(tree, i, be, dep == "acomp")])


def _belongs_to_clause(tree: _Tree, i: int, be: int, is_adjective: bool) -> bool:
    """Whether a dependent of a copula's predicate is the whole clause's."""
    predicate, kind = tree.heads[i], tree.kind(i)
    if kind in _OF_CLAUSE or tree.lower[i] in _NEGATORS:
        return True
    if min(i, predicate) < be < max(i, predicate):
        return True
    if kind == "conj":
        return tree.is_verb(i) or bool(tree.children(i, "nsubj", "cop"))
    if kind == "advmod":  # "is also tall", but "is very tall"
        return i > predicate or (i > be and not is_adjective) or tree.lower[i] in _SENTENCE_ADVERBS
    if kind == "advcl" and is_adjective:  # "is sad because it rains", but "is glad to help"
        return any(tree.lower[j] not in _AFTER_ADJECTIVES for j in tree.children(i, "mark"))
    if kind == "obl" and is_adjective:  # "is busy today", but "is proud of Bo"
        return not tree.children(i, "case")
    return kind in ("advcl", "obl") or (kind == "punct" and i > predicate)


def _preposition(tree: _Tree, prep: int) -> None:
    """ "sat *on* the mat and *on* the bed": each heads its noun, and the first heads the second."""
    noun = tree.heads[prep]
    if tree.lower[prep] in _POSSESSIVES or tree.tags[prep] == "POS":
        return
    head, kind = tree.heads[noun], tree.kind(noun)
    if tree.lower[prep] == "at" and tree.lower[noun] in ("least", "most"):
        tree.deps[prep] = "advmod"
        tree.deps[noun] = "advmod" if head != noun else "root"
        return
    taking = [
        i
        for i in tree.children(noun)
        if i < prep < noun or (tree.deps[i] == "conj" and _has_preposition(tree, i))
    ]
    tree.promote(prep, "pcomp" if tree.deps[prep] == "mark" else "pobj", taking)
    if kind == "conj" or head == noun:
        return
    if tree.deps[prep] == "obl:agent" or (tree.lower[prep] == "by" and _is_passive(tree, head)):
        tree.deps[prep] = "agent"
    elif tree.lower[prep] == "to" and kind == "obl" and tree.verb(head) in _GIVING:
        tree.deps[prep] = "dative"
    else:
        tree.deps[prep] = "prep"


def _is_passive(tree: _Tree, verb: int) -> bool:
    """ "was *bitten*", "the man *bitten* by it"."""
    if auxiliaries := tree.children(verb, "aux"):
        return tree.deps[auxiliaries[-1]] == "aux:pass"
    return tree.tags[verb] == "VBN" and not tree.children(verb, "obj")


def _has_preposition(tree: _Tree, i: int) -> bool:
    return tree.tags[i] in ("IN", "TO") or any(j < i for j in tree.children(i, "case"))


def _marker(tree: _Tree, i: int) -> None:
    """ "left *after* eating" has a preposition, and "wants *to* eat" an auxiliary."""
    verb = tree.heads[i]
    first = next(iter(tree.children(verb, "aux")), verb)
    if _is_before_gerund(tree.lower[i], tree.tags[first]) and not tree.children(verb, "nsubj"):
        _preposition(tree, i)
    elif tree.lower[i] == "to":
        tree.deps[i] = "aux"
    elif tree.tags[i] == "WRB":
        tree.deps[i] = "advmod"


def _open_complement(tree: _Tree, i: int) -> None:
    """ "became *rich*", "was elected *mayor*", "wants Bo to *go*"."""
    verb = tree.heads[i]
    objects = [j for j in tree.children(verb, "obj", "iobj") if verb < j < i]
    if objects and tree.verb(verb) in _SMALL_CLAUSE_VERBS:
        tree.attach(objects[0], i, "nsubj")
        tree.deps[i] = "ccomp"
    elif not tree.is_verb(i) and not tree.children(i, "aux"):
        if objects or _is_passive(tree, verb) or tree.verb(verb) in _RAISING_COPULAS:
            tree.deps[i] = "oprd"
        else:
            tree.deps[i] = "acomp" if tree.tags[i][:2] == "JJ" else "attr"


def _indirect_object(tree: _Tree, i: int) -> None:
    """ "told *Bo* to go" has a direct object, unlike "told *Bo* a story"."""
    if not tree.children(tree.heads[i], "obj"):
        tree.deps[i] = "obj"


def _oblique(tree: _Tree, i: int) -> None:
    """ "the house Ann lives *in*" has a preposition with no noun."""
    if tree.tags[i] in ("IN", "TO", "RP"):
        tree.deps[i] = "prep"


def _adverb(tree: _Tree, i: int) -> None:
    """ "did *not* go"."""
    if tree.lower[i] in _NEGATORS:
        tree.deps[i] = "neg"


def _side_by_side(tree: _Tree, second: int) -> None:
    """In "It rained, we *left*" and "It rained, she *said*", the later clause is the head."""
    first = tree.heads[second]
    if first < second and tree.is_verb(first) and tree.children(second, "nsubj"):
        below = tree.children(second)
        if tree.lower[below[0]] != "(":
            tree.promote(second, "ccomp", [i for i in tree.children(first) if i > second])


def _coordination(tree: _Tree, first: int) -> None:
    """ "Ann, Bo and Cy" is a chain, and "and" hangs from the conjunct before it."""
    for before, conjunct in pairwise([first, *tree.children(first, "conj")]):
        tree.attach(conjunct, before)
        for i in tree.children(conjunct):
            if not (before < i < conjunct and tree.deps[i] in ("cc", "punct")):
                break
            tree.attach(i, before)


def _comma(tree: _Tree, mark: int) -> None:
    """ "If it rains*,* we stay": the comma that sets a clause off hangs on that clause's head."""
    clause = tree.heads[mark]
    if tree.lower[mark] == "," and tree.kind(clause) == "advcl":
        head, members = tree.heads[clause], [clause, *tree.children(clause)]
        if mark == (max(members) if clause < head else min(members)):
            tree.attach(mark, head)


# A step for "" is called for every token.
_STEPS: tuple[tuple[str, Callable[[_Tree, int], None]], ...] = (
    ("", _name),
    ("nummod", _amount),
    ("nmod", _bare_modifier),
    ("expl", _expletive),
    ("cop", _copula),
    ("case", _preposition),
    ("mark", _marker),
    ("xcomp", _open_complement),
    ("iobj", _indirect_object),
    ("obl", _oblique),
    ("advmod", _adverb),
    ("parataxis", _side_by_side),
    ("punct", _comma),
)


def from_universal(
    lower: _Words, tags: _Words, deps: _Words, heads: Sequence[int]
) -> tuple[list[str], list[int]]:
    """The labels and heads that `en_core_web` gives the same reading of the same words.

    >>> words, tags = ["ann", "is", "in", "rome"], ["NNP", "VBZ", "IN", "NNP"]
    >>> from_universal(words, tags, ["nsubj", "cop", "case", "root"], [3, 3, 3, 3])
    (['nsubj', 'ROOT', 'prep', 'pobj'], [1, 1, 1, 2])
    """
    tree = _Tree(lower, tags, deps, heads)
    tokens = range(len(heads))
    for kind, step in _STEPS:
        for i in tokens:
            if not kind or (tree.kind(i) == kind and tree.heads[i] != i):
                step(tree, i)
    for first in [i for i in tokens if tree.children(i, "conj")]:
        _coordination(tree, first)
    labels = [
        _RENAMED.get(dep) or _RENAMED.get(tree.kind(i), tree.kind(i))
        for i, dep in enumerate(tree.deps)
    ]
    return labels, tree.heads
