"""Link Grammar's links, mapped from a dependency parse.

        +------Wd------+
        |    +----Ds---+     +----Op---+
        |    |    +--A-+-Ss--+         |
      WALL  The black dog  chased    cats

Each dependency label has one rule, and the labels and landing places are those of Link Grammar
5.12. The rules cover every type in Table 1 of Lee, Chang and Hsieh (2014), Wd, and a few more.
"""

from collections.abc import Callable, Iterator

from spacy_structsim.structure.links import clause_rules, noun_rules
from spacy_structsim.structure.links.model import Linkage, LinkArc
from spacy_structsim.structure.parse import SUBJECTS, Parse

__all__ = ["links_from_parse"]

_RULES: dict[str, Callable[[Parse, int], Iterator[LinkArc]]] = {
    "det": noun_rules.determiner,
    "poss": noun_rules.possessor,
    "nummod": noun_rules.numeral,
    "appos": noun_rules.apposition,
    **dict.fromkeys(("amod", "compound", "nmod"), noun_rules.premodifier),
    **dict.fromkeys(SUBJECTS, clause_rules.subject),
    "expl": clause_rules.existential,
    **dict.fromkeys(("dobj", "attr", "oprd"), clause_rules.verb_object),
    "dative": clause_rules.dative,
    **dict.fromkeys(("prep", "agent"), clause_rules.preposition),
    "pobj": clause_rules.prepositional_object,
    "relcl": clause_rules.relative_clause,
    "acl": clause_rules.participle,
}


def links_from_parse(parse: Parse) -> Linkage:
    """All the links, in the order of their right words.

    >>> words, tags = ["Dogs", "chase", "cats"], ["NNS", "VBP", "NNS"]
    >>> parse = Parse(words, [1, 1, 0], words, tags, ["nsubj", "ROOT", "dobj"], [1, 1, 1])
    >>> [tuple(link) for link in links_from_parse(parse)]
    [('Wd', -1, 0), ('Sp', 0, 1), ('Op', 1, 2)]
    """
    arcs: list[LinkArc] = []
    for i, dep in enumerate(parse.deps):
        if (rule := _RULES.get(dep)) is not None and parse.heads[i] != i:
            arcs += rule(parse, i)
    blanks = {i for i, word in enumerate(parse.words) if word.isspace()}
    ordered = sorted(
        {
            (right, left, label)
            for label, left, right in arcs
            if left < right and left not in blanks and right not in blanks
        }
    )
    return [LinkArc(label, left, right) for right, left, label in ordered]
