"""Does a passage say all that a claim says? The one-way use of the alignment and the rules.

The conflict rules find what differs, as they do for any two texts. Here is only what depends on the
direction:

words.py           "poodle" says "dog", but not the reverse
relations.py       the passage may relate two words through others, which the claim drops
aligning.py        the alignment under which most of those relations hold
scope.py           "all" says "some", and what is only planned or supposed says nothing
status.py          supported, contradicted or not found, for one passage
sentence_index.py  the few sentences of the sources that may bear on a claim
"""

from spacy_structsim.compare.aligned.support.sentence_index import SentenceIndex

__all__ = ["SentenceIndex"]
