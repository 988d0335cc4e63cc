"""The default method: align the words, grade the overlap, and take off for conflicts.

text.py        a passage as content words, arcs and operators, made in reading/
terms.py       what is known of each word, with ties.py
alignment.py   word to word, for many pairs at once
graded.py      how much of each text the other says, from measures.py
conflicts/     swaps, negations, changed numbers and the like
scoring.py     the two parts together
documents.py   long texts, sentence by sentence
explain.py     the score as matches and differences, with verdict.py
weights.py     the fitted numbers, and fitting.py, which makes them
"""

from spacy_structsim.methods.aligned.method import Aligned

__all__ = ["Aligned"]
