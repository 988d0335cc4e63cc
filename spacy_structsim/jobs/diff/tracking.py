"""The parameters by which an address counts or follows its visitors. They lead to no other page."""

import re

from spacy_structsim.documents.mapped import MappedText

__all__ = ["ADDRESS", "untracked"]

ADDRESS = re.compile(r"""(?:https?://|www\.)[^\s<>"']{1,2000}(?<![.,;:!?)])""")
_NAME = (
    r"(?:utm|mtm|pk|hsa|mc)_\w+|_ga|_gl|_hsenc|_hsmi|mkt_tok|igshid|srsltid|gad_source|[gw]braid"
    r"|(?:g|d|fb|ms|tw|tt|y)cl(?:k?id)|jsessionid|phpsessid"
)
_PARAMETER = rf"(?:{_NAME})=[^&#\s]*"
# With the separator before it, unless it is the first of several that stay.
_TRACKING = re.compile(
    rf"\?{_PARAMETER}(?:&{_PARAMETER})*(?![^#\s])|(?<=\?)(?:{_PARAMETER}&)+|&{_PARAMETER}"
    r"|;jsessionid=[^?#\s]*",
    re.I,
)


def untracked(text: MappedText) -> MappedText:
    """An address, or a text with addresses, without those parameters.

    >>> untracked(MappedText.of("/fees?utm_source=a&plan=pro&gclid=1#top")).text
    '/fees?plan=pro#top'
    >>> untracked(MappedText.of("/fees?utm_source=a&utm_medium=b")).text
    '/fees'
    """
    return text.replaced(_TRACKING)
