"""`aligned`, with a sentence encoder and an entailment judge to follow free rewording.

evidence.py   what the structure and the two models say of a pair
synonyms.py   a user's own synonyms, as the models are to read them
features.py   that evidence as numbers, which give the score and the probability of "same"
explain.py    what each difference costs
weights.py    the fitted numbers, and fitting.py, which makes them
"""

from spacy_structsim.compare.contextual.method import Contextual

__all__ = ["Contextual"]
