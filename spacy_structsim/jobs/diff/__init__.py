"""What changed in meaning between two versions of a document.

segments.py   each version as sentences, headings, items, fields and code, with no parser
numbering.py  sets apart the numbers of clauses
pairing.py    holds the edits: which segments have become which
equal.py      pairs the segments that have the same words
cutting.py    ends the sentences that punctuation leaves in doubt
similar.py    pairs the rest, through splits and merges
judging.py    asks the method about those pairs alone
literals.py   compares link targets and inline code
tracking.py   and renumbering.py find what is shown, but not flagged
ignoring.py   takes out what the user does not want to see
context.py    finds what stands under another heading, lead-in or key than before
"""

from spacy_structsim.jobs.diff.job import diff
from spacy_structsim.jobs.diff.results import Change, DiffResult, Excerpt

__all__ = ["Change", "DiffResult", "Excerpt", "diff"]
