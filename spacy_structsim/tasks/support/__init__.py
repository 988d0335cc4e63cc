"""Whether a passage says all that a claim says.

passages.py    the sources as sentences, and the few that may bear on a claim
words.py       the passage's words that can stand for each of the claim's
embedding.py   the choice among them under which the claim's relations hold
case.py        the claim so laid onto the passage, which these rules read:
               conflicts.py, figures.py, gaps.py and hedges.py
judgement.py   the status that their findings add up to
"""

from spacy_structsim.tasks.support.judgement import Judgement, judge
from spacy_structsim.tasks.support.passages import Passage, Shelf, read_sentences

__all__ = ["Judgement", "Passage", "Shelf", "judge", "read_sentences"]
