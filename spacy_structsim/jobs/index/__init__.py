"""Search among parsed texts: a shortlist by vector and shared features, ranked by structure."""

from spacy_structsim.jobs.index.hits import Hit
from spacy_structsim.jobs.index.index import Index

__all__ = ["Hit", "Index"]
