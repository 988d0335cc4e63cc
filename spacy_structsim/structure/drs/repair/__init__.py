"""Mend the parses that spaCy often gets wrong, and record those that stay in doubt."""

from collections.abc import Callable

from spacy_structsim.structure.drs.draft import Draft
from spacy_structsim.structure.drs.repair import arguments, coordination, prepositions
from spacy_structsim.structure.drs.repair.doubts import doubts_about
from spacy_structsim.structure.drs.repair.reroot import NON_WORD_TAGS, reroot
from spacy_structsim.structure.drs.repair.verbs import missed_verb
from spacy_structsim.structure.drs.structure import DoubtedRange
from spacy_structsim.structure.parse import Parse

__all__ = ["repair_parse"]

# A rule is called for each token that has its word, or its label.
_Rule = Callable[[Parse, int], None]
_BY_WORD: dict[str, _Rule] = {
    **dict.fromkeys(prepositions.PARTICLES, prepositions.particle),
    **dict.fromkeys(("to", "from", "into"), prepositions.path_phrase),
    "by": prepositions.distant_agent,
    "instead": prepositions.instead_of,
    **dict.fromkeys(("not", "n't"), coordination.contrast),
}
_BY_LABEL: dict[str, tuple[_Rule, ...]] = {
    "ROOT": (arguments.lost_subject,),
    **dict.fromkeys(("acomp", "attr"), (arguments.progressive,)),
    "appos": (coordination.listed_name, arguments.second_object),
    "dobj": (arguments.name_given,),
    "npadvmod": (arguments.second_object,),
    "ccomp": (coordination.spliced_clause, arguments.clause_of_cleft),
    "conj": (coordination.gapped_conjunct, coordination.past_conjunct),
    "dep": (coordination.following_command,),
    "nsubj": (arguments.bare_passive,),
    **dict.fromkeys(("nmod", "compound"), (arguments.recipient_before_number,)),
    "xcomp": (arguments.purpose_of_use,),
}


def repair_parse(draft: Draft) -> None:
    """Mend `draft.parse` in place, and list the doubts about each sentence."""
    parse = draft.parse
    for (start, end), root in zip(draft.sentences, parse.roots(), strict=True):
        words = [i for i in range(start, end) if parse.tags[i] not in NON_WORD_TAGS]
        if not words:
            continue
        if found := missed_verb(parse, words, root):
            root = reroot(parse, *found, start, end)
            draft.doubts.append(DoubtedRange(start, end, "repaired"))
        for i in words:
            if rule := _BY_WORD.get(parse.lower[i]):
                rule(parse, i)
            for rule in _BY_LABEL.get(parse.deps[i], ()):
                rule(parse, i)
        root = parse.heads[root]  # a rule may have made it an auxiliary
        for reason in doubts_about(parse, words, root):
            draft.doubts.append(DoubtedRange(start, end, reason))
    draft.conjoined = "conj" in parse.deps
