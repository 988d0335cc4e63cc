"""Mend the parses that spaCy often gets wrong, and record those that stay in doubt."""

from spacy_structsim.drs.draft import Draft
from spacy_structsim.drs.repair.attachments import mend_attachments
from spacy_structsim.drs.repair.doubts import doubts_about
from spacy_structsim.drs.repair.recast import NOT_WORDS, recast
from spacy_structsim.drs.repair.verbs import lost_verb
from spacy_structsim.drs.structure import Doubt

__all__ = ["repair_parse"]


def repair_parse(draft: Draft) -> None:
    """Mend `draft.parse` in place, and list the doubts about each sentence."""
    parse = draft.parse
    for (start, end), root in zip(draft.sentences, parse.roots(), strict=True):
        words = [i for i in range(start, end) if parse.tags[i] not in NOT_WORDS]
        if not words:
            continue
        if found := lost_verb(parse, words, root):
            root = recast(parse, *found, start, end)
            draft.doubts.append(Doubt(start, end, "repaired"))
        mend_attachments(parse, words)
        draft.doubts += [Doubt(start, end, why) for why in doubts_about(parse, words, root)]
