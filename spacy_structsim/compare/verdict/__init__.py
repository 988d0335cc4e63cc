"""Whether two texts are the same. Every method and every job asks here, and nowhere else.

tokens.py      each text as raw tokens, marks and function words included
harmless.py    the closed list of harmless edits; each is a function in one of the *_edits.py
audit.py       applies them; a text that is not English gets next to none
leftovers.py   what is left over, and what of that is protected
rewording.py   whether a model may settle it
decision.py    the verdict, and the score's part in it
"""
