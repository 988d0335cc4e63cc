"""Align a claim with a passage: as any two texts, but by what says what, and keeping relations.

    passage   Revenue rose 5% and costs rose 10%.
    claim     Revenue rose 10%.

The passage has every word, but its "10%" belongs to another "rose". Aligning the claim's "10%" with
"5%" keeps that relation, and lets the rules see the changed number.
"""

import numpy as np

from spacy_structsim.compare.aligned.alignment import Array, best_partners
from spacy_structsim.compare.aligned.conflicts import View
from spacy_structsim.compare.aligned.conflicts.pairing import ALIKE, OPPOSED
from spacy_structsim.compare.aligned.support.relations import Relations
from spacy_structsim.compare.aligned.support.words import PLACEHOLDERS, says
from spacy_structsim.compare.reading.acronyms import long_forms
from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.compare.reading.terms import WordTable
from spacy_structsim.compare.reading.text import Arc, Kind, Text

__all__ = ["OneWayAlignment"]

_RIVALS = OPPOSED | {LexicalRelation.OTHER_VALUE, LexicalRelation.CONTRAST}
# Similarities, for choosing which words to align. One that says another comes before any rival.
_SAYS, _STANDS_FOR, _OTHER_NAME = 0.9, 0.25, 0.2
_RIVAL_COST = 0.7  # against 1 for a relation that does not hold
_ROUNDS = 8  # of changing a word's partner
_TRIED = 8  # words in a round, and partners for each


class OneWayAlignment:
    """`partners` has the passage's word for each of the claim's, or -1."""

    def __init__(self, claim: Text, passage: Text, needed: list[int]) -> None:
        self.claim, self.passage, self.relations = claim, passage, Relations(passage)
        rows, columns = (text.lexicon.distinct(text.keys) for text in (claim, passage))
        table = WordTable(rows, columns)
        cells = np.ix_(
            [rows.places[x] for x in claim.keys], [columns.places[x] for x in passage.keys]
        )
        self._cosines, self._similar = table.cosines[cells], table.similarities[cells]
        self._word_relations: list[list[int]] = table.word_relations[cells].tolist()
        self._options: dict[int, dict[int, float]] = {i: {} for i in needed}
        abbreviated = {(i, words[-1]) for i, words in long_forms(claim, passage)}
        abbreviated |= {(words[-1], j) for j, words in long_forms(passage, claim)}
        for i in needed:
            for j in range(len(passage.keys)):
                self._relate(i, j, (i, j) in abbreviated)
        heads = (np.array([text.heads]) for text in (claim, passage))
        self.partners: list[int] = best_partners(self._similar[None], *heads)[0][0].tolist()
        for _ in range(_ROUNDS):
            if not self._improve():
                break

    def is_said(self, word: int) -> bool:
        """Whether the word's partner says all that it does."""
        return self._options.get(word, {}).get(self.partners[word]) == 0

    def broken(self, partners: list[int] | None = None) -> list[Arc]:
        """The claim's arcs that do not hold between the words' partners."""
        partners, found = partners or self.partners, []
        for arc in self.claim.arcs:
            ends = arc.head, arc.dependent
            costs = [self._options.get(i, {}).get(partners[i], -1.0) for i in ends]
            if min(costs) >= 0 and not self.relations.hold(
                arc, *(partners[i] for i in ends), directly=any(costs)
            ):
                found.append(arc)
        return found

    def cost(self, partners: list[int] | None = None) -> float:
        """How badly the claim fits: by its broken relations, and its words that meet rivals."""
        partners = partners or self.partners
        words = sum(options.get(partners[i], 0.0) for i, options in self._options.items())
        return words + len(self.broken(partners)) + self.relations.other_items(partners)

    def views(self, passage: Text) -> tuple[View, View]:
        """Both sides, for the rules. What the claim leaves out of the passage is no difference."""
        back = [-1] * len(passage.keys)
        for i, j in enumerate(self.partners):
            if j in self._options.get(i, ()) or (
                j >= 0 and self._word_relations[i][j] == LexicalRelation.SAME
            ):
                back[j] = i
        there = [j if j >= 0 and back[j] >= 0 else -1 for j in self.partners]
        word_relations = np.array(self._word_relations)
        a = _view(self.claim, there, self._cosines, word_relations)
        b = _view(passage, back, self._cosines.T, word_relations.T)
        b.unshared = [j for j in b.unshared if back[j] >= 0]
        return a, b

    def _relate(self, i: int, j: int, abbreviated: bool) -> None:
        """Note whether the passage's word says the claim's, or is a rival to it."""
        claim, passage, relation = (
            self.claim,
            self.passage,
            LexicalRelation(self._word_relations[i][j]),
        )
        if abbreviated or says(passage, j, claim, i, relation):
            self._options[i][j] = 0.0
            if relation != LexicalRelation.SAME:
                vague = claim.kinds[i] == Kind.PRONOUN or claim.keys[i] in PLACEHOLDERS
                self._word_relations[i][j] = LexicalRelation.SYNONYM
                self._similar[i, j] = _STANDS_FOR if vague else _SAYS
            return
        if relation == LexicalRelation.SAME:  # one figure, under another bound
            self._options[i][j] = _RIVAL_COST
            return
        if relation in ALIKE:
            self._word_relations[i][j] = LexicalRelation.NONE
        names = claim.kinds[i] == Kind.NAME and passage.kinds[j] in (Kind.NAME, Kind.RESOLVED)
        # A word that the claim has elsewhere is no rival: the two have changed places.
        rival = (relation in _RIVALS and passage.kinds[j] != Kind.LINKER) or names
        if rival and passage.keys[j] not in claim.keys:
            self._options[i][j] = _RIVAL_COST
            self._similar[i, j] = min(max(self._similar[i, j], _OTHER_NAME), _SAYS - 0.2)
        else:
            self._similar[i, j] = 0.0

    def _improve(self) -> bool:
        """Give one word another partner, if that fits better."""
        best, lowest = None, self.cost()
        for i in self._doubtful()[:_TRIED] if lowest else ():
            for j in sorted(self._options.get(i, ()), key=lambda j: abs(j - self.partners[i]))[
                :_TRIED
            ]:
                trial = [self.partners[i] if x == j else x for x in self.partners]
                trial[i] = j
                moved = (k for k, x in enumerate(trial) if x != self.partners[k])
                valid = all(trial[k] in self._options.get(k, ()) for k in moved)
                if valid and (cost := self.cost(trial)) < lowest:
                    best, lowest = trial, cost
        self.partners = best or self.partners
        return best is not None

    def _doubtful(self) -> list[int]:
        ends = {i for arc in self.broken() for i in (arc.head, arc.dependent)}
        return sorted(ends | self.claim.values.keys())


def _view(text: Text, partners: list[int], cosines: Array, word_relations: Array) -> View:
    words, found = np.arange(len(partners)), np.array(partners) >= 0
    cosines, word_relations = (
        (table[words, partners] * found).tolist() for table in (cosines, word_relations)
    )
    return View(
        text,
        partners,
        cosines,
        word_relations,
        [float(relation == LexicalRelation.SAME) for relation in word_relations],
    )
