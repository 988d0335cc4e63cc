"""What changed in meaning between two versions of a document.

segments.py   each version as sentences, headings, items, fields and code, with no parser
equal.py      pairs those that have the same words
similar.py    pairs the rest, through splits and merges
judging.py    asks the method about those pairs alone
context.py    finds what stands under another heading, lead-in or key than before
"""

from spacy_structsim.tasks.diff.job import diff
from spacy_structsim.tasks.diff.results import Change, DiffResult, Excerpt

__all__ = ["Change", "DiffResult", "Excerpt", "diff"]
