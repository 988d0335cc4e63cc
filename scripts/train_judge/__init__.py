"""The recipe for the shipped judge: from the public sets and our own cases to its adapter.

mix.py          the sets, and how many examples each gives
claims.py       claims, each with the premise that `check` would choose for it
pairs.py        pairs of texts that mean the same or do not
constructed.py  further examples, made by changing real ones
"""
