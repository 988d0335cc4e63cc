"""A passage read in each of the ways in which it may be compared."""

from functools import cached_property

from spacy_structsim.compare.reading import read_text
from spacy_structsim.compare.reading.courtesy import courtesy_in
from spacy_structsim.compare.reading.indexed import IndexedDoc
from spacy_structsim.compare.reading.terms import Lexicon
from spacy_structsim.compare.reading.text import Text

__all__ = ["LONG", "Prepared"]

LONG = 160  # tokens; a longer text is compared sentence by sentence
_PIECE = 100  # tokens; a sentence longer than LONG is cut into pieces of this length


class Prepared:
    """One `whole` text if the passage is short, and its `sentences` for comparing with a long one.

    Greetings, thanks and polite frames are left out.
    """

    def __init__(self, doc: IndexedDoc, start: int, end: int, lexicon: Lexicon) -> None:
        courtesy = courtesy_in(doc, start, end)
        self.whole = read_text(doc, start, end, lexicon, courtesy) if end - start <= LONG else None
        if self.whole and len(doc.sentences(start, end)) == 1:
            self.sentences = [self.whole]
        else:
            self._unread = doc, start, end, lexicon, courtesy

    @cached_property
    def sentences(self) -> list[Text]:
        """The sentences that have any words."""
        doc, start, end, lexicon, courtesy = self._unread
        texts = []
        for first, last in doc.sentences(start, end):
            step = _PIECE if last - first > LONG else LONG
            pieces = ((i, min(i + step, last)) for i in range(first, last, step))
            texts += [read_text(doc, *piece, lexicon, courtesy) for piece in pieces]
        return [text for text in texts if text.keys] or texts[:1]
