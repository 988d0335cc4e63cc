"""The default method: align the words, grade the overlap, and take off for conflicts.

alignment.py   word to word, for many pairs at once
graded.py      how much of each text the other says, from features.py
conflicts/     swaps, negations, changed numbers and the like
scoring.py     the two parts together
documents.py   long texts, sentence by sentence
explain.py     the score as matches and differences; the verdict is ../verdict's
support/       the same alignment and rules, used one way: does A say B?
weights.py     the fitted numbers, and fitting.py, which makes them
"""

from spacy_structsim.compare.aligned.method import Aligned

__all__ = ["Aligned"]
