"""Whether sources support a claim: claims → evidence → judge → one probability.

claims.py      a sentence of an answer, as a statement that stands alone
evidence.py    the few passages of the sources that bear on it, as the judge's premise
protected.py   its numbers, names and codes, held to those passages; with figures.py
one_way.py     a passage with all its words, which it turns round or takes out of their scope
verifier.py    the judge's word and those vetoes, as a status, a score and the unsupported words
weights.py     the fitted numbers
"""
