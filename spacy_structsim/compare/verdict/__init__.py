"""Whether two texts are the same. Every method and every job asks here, and nowhere else.

tokens.py      each text as raw tokens, marks and function words included
harmless.py    the closed list of harmless edits, from typing_edits, word_edits and order_edits
audit.py       applies them; a text that is not English gets next to none
leftovers.py   what is left over, what of that is protected, and whether a model may settle it
decision.py    the verdict, and the score's part in it
"""
