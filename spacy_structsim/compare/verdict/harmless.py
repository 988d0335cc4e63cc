"""The list of harmless edits. It is closed: what no entry explains is a difference.

Spacing is no edit, since a token has none, and greetings and thanks are left out in the reading.
The entries apply in this order. Each one's docstring says when it holds, and the tests check that
its example needs it.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from spacy_structsim.compare.verdict import (
    clause_edits,
    order_edits,
    quantity_edits,
    spelling_edits,
    typing_edits,
    word_edits,
)
from spacy_structsim.compare.verdict.tokens import Tokens

__all__ = ["HARMLESS", "OF_BUILD", "OF_WORDS", "Edit", "Reach"]


class Reach(IntEnum):
    """In which texts an edit is harmless."""

    ANY_LANGUAGE = 0
    ANY_REQUEST = 1  # in English, even where the very words are asked about
    ORDINARY = 2


class Edit(NamedTuple):
    """`apply` makes the two texts' tokens equal where this edit is all that parts them."""

    apply: Callable[[Tokens, Tokens], None]
    reach: Reach
    example: tuple[str, str]


_ANY, _REQUEST, _ORDINARY = Reach
OF_WORDS = (
    Edit(typing_edits.case, _ANY, ("Who is Dana Rock?", "who is dana rock?")),
    Edit(typing_edits.quotes, _ANY, ("Search for 'red'.", 'Search for "red".')),
    Edit(typing_edits.contraction, _ORDINARY, ("It isn't here.", "It is not here.")),
    Edit(word_edits.please, _REQUEST, ("Cancel my booking.", "Please cancel my booking.")),
    Edit(typing_edits.stop, _ANY, ("Where is the office", "Where is the office?")),
    Edit(word_edits.own_term, _ORDINARY, ("My rig is slow.", "My computer is slow.")),  # if listed
    Edit(quantity_edits.age, _ORDINARY, ("Be age 13 or older.", "Be at least 13 years old.")),
    Edit(quantity_edits.quantity, _ORDINARY, ("Take at most 0.5 g.", "Take up to 500 mg.")),
    Edit(word_edits.prohibition, _ORDINARY, ("You may not sell it.", "You must not sell it.")),
    Edit(word_edits.phrase, _ORDINARY, ("How do I pay?", "How can I pay?")),
    Edit(word_edits.negative_prefix, _ORDINARY, ("The bill is unpaid.", "The bill is not paid.")),
    Edit(word_edits.small_word, _REQUEST, ("I know that it works.", "I know it works.")),
    Edit(word_edits.relative, _ORDINARY, ("The coat that I got is wet.", "The coat I got is wet.")),
    Edit(word_edits.stutter, _ORDINARY, ("Restart the the server.", "Restart the server.")),
    Edit(spelling_edits.hyphen, _ORDINARY, ("Send an e-mail.", "Send an email.")),
    Edit(spelling_edits.acronym, _ORDINARY, ("The CEO left.", "The chief executive officer left.")),
    Edit(spelling_edits.spelling, _ORDINARY, ("I can't downlaod it.", "I can't download it.")),
    Edit(order_edits.particle, _ORDINARY, ("Turn the light off.", "Turn off the light.")),
    Edit(word_edits.synonym, _ORDINARY, ("Show the largest file.", "Show the biggest file.")),
)
OF_BUILD = (
    Edit(order_edits.genitive, _ORDINARY, ("Ann's car broke.", "The car of Ann broke.")),
    Edit(order_edits.dative, _ORDINARY, ("She gave Bo the key.", "She gave the key to Bo.")),
    Edit(order_edits.noun_list, _ORDINARY, ("We sell tea and coffee.", "We sell coffee and tea.")),
    Edit(order_edits.converse, _ORDINARY, ("Ann left before Bo.", "Bo left after Ann.")),
    Edit(order_edits.symmetric, _ORDINARY, ("Tom married Mary.", "Mary married Tom.")),
    Edit(clause_edits.negated_question, _ORDINARY, ("Why isn't it on?", "Why is it not on?")),
    Edit(clause_edits.passive, _ORDINARY, ("Sam signed it.", "It was signed by Sam.")),
    Edit(order_edits.adjunct, _ORDINARY, ("After lunch, we left.", "We left after lunch.")),
    Edit(clause_edits.perfect, _ORDINARY, ("Has the parcel arrived?", "Did the parcel arrive?")),
    Edit(clause_edits.indirect_question, _REQUEST, ("Do you know where it is?", "Where is it?")),
    Edit(typing_edits.comma, _ORDINARY, ("After lunch, we left.", "After lunch we left.")),
    Edit(word_edits.headline, _ORDINARY, ("Printer not working", "The printer is not working.")),
)
HARMLESS = OF_WORDS + OF_BUILD
