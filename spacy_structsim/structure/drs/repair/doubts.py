"""What is left in doubt after the repairs."""

from spacy_structsim.structure.parse import Parse

__all__ = ["doubts_about"]

_LONGEST_TRUSTED = 60  # words


def doubts_about(parse: Parse, words: list[int], root: int) -> list[str]:
    """Signs that the tree is not the sentence's."""
    reasons = set()
    if len(words) > _LONGEST_TRUSTED:
        reasons.add("very long")
    if parse.tags[root][:2] not in ("VB", "MD"):
        reasons.add("fragment")
    subjects_of = set()
    for i in words:
        dep, head = parse.deps[i], parse.heads[i]
        if dep == "dep":
            reasons.add("unlabelled arc")
        elif dep in ("nsubj", "nsubjpass", "dobj"):
            if dep != "dobj" and head in subjects_of:
                reasons.add("two subjects")
            if dep != "dobj":
                subjects_of.add(head)
            if parse.tags[head][:2] not in ("VB", "MD") and parse.deps[head] != "ccomp":
                reasons.add("argument of no verb")
    return sorted(reasons)
