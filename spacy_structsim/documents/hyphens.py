"""Words that typesetting broke: at the end of a line, or after a ligature."""

import re
import unicodedata
from collections.abc import Iterator

from spacy_structsim.documents.words import is_word, listed

__all__ = ["mendings"]

_GAP = r"[ \t]*(?:\r\n|[\n\r])[ \t]*"
_BROKEN = re.compile(
    rf"""(?<![^\W\d_])(?P<left>[^\W\d_]{{1,40}})
    (?P<cut>\ ?[-\u2010](?:{_GAP}|\ )|(?<=[\ufb00-\ufb04])\ )
    (?=(?P<right>[a-z\ufb00-\ufb04]{{2,40}}))""",
    re.VERBOSE,
)
_BREAK = re.compile(r"[-\u2010\ufb00-\ufb04]\s")  # far quicker to look for
_SUSPENDING = listed("after a suspended hyphen")
_SHORTEST = 4  # letters of a word that is unlikely to be a mere syllable


def mendings(text: str) -> Iterator[tuple[int, int, str]]:
    r"""Each break in a word, with what should stand there.

    >>> list(mendings("re- duced, well-\nknown, pre- and post-war"))
    [(2, 4, ''), (15, 17, '-')]
    """
    for found in _BROKEN.finditer(text) if _BREAK.search(text) else ():
        left, right = (unicodedata.normalize("NFKC", found[x]) for x in ("left", "right"))
        new = _mended(left, found["cut"], right)
        if new != found["cut"]:
            yield *found.span("cut"), new


def _mended(left: str, cut: str, right: str) -> str:
    joins, wrapped = is_word(left + right), not {"\n", "\r"}.isdisjoint(cut)
    both_words = is_word(left) and is_word(right) and len(right) >= _SHORTEST - 1
    if right in _SUSPENDING and (not joins or (is_word(left) and not wrapped)):
        return cut.rstrip() + " "
    if cut[0] == " ":  # more often a dash, or the end of a word
        return "" if joins and not both_words and len(left) > 1 else cut
    if joins and not is_word(f"{left}-{right}"):
        return ""
    if not wrapped:
        return cut
    stands_alone = is_word(right) and len(right) >= _SHORTEST and not right.endswith("s")
    is_compound = both_words or stands_alone
    return "-" if is_compound or left.isupper() or is_word(f"{left}-{right}") else ""
