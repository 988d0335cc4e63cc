"""A DRS in the clause notation of the Parallel Meaning Bank (PMB), release 3.

b1 REF x1         % woman [2...7]
b1 Theme e1 x1    % walks [8...13]
"""

from spacy.tokens import Token

from spacy_structsim.quoting import printable
from spacy_structsim.render.pmb import pmb_clauses
from spacy_structsim.structure.drs.model import Box

__all__ = ["drs_clauses"]

_WIDEST = 40  # one long clause does not push every comment to the right


def _source(token: Token) -> str:
    word = printable(token.text).replace(" ", "~") or "~"
    return f"{word} [{token.idx}...{token.idx + len(token)}]"


def drs_clauses(drs: Box) -> str:
    """One clause to a line, each with its tokens and their character offsets in the Doc."""
    clauses = pmb_clauses(drs)
    width = min(_WIDEST, max((len(clause) for clause, _ in clauses), default=0))
    lines = [f"%%% {printable(drs.span.text)}"] if drs.span is not None else []
    lines += [f"% doubtful parse ({printable(doubt.reason)})" for doubt in drs.doubts]
    lines += [f"{clause:<{width}} % {' '.join(map(_source, tokens))}" for clause, tokens in clauses]
    return "".join(f"{line.rstrip()}\n" for line in lines)
