"""What a log's results come to: counts, and the worst answers. Its memory is bounded."""

from bisect import insort
from collections import Counter

from spacy_structsim.jobs.check.results import CheckResult, card_of
from spacy_structsim.quoting import clipped
from spacy_structsim.render.claims import AnswerCard, answers_html
from spacy_structsim.render.page import page

__all__ = ["LogSummary"]

_SHOWN = 500  # answers in a report


class LogSummary:
    """`add` each answer's result, and then print it, or ask for the report."""

    def __init__(self) -> None:
        self.claims: Counter[str] = Counter()
        self._answers = self._supported = self._declined = 0
        self._total = 0.0
        self._worst: list[tuple[tuple[bool, float], AnswerCard]] = []

    def add(self, name: str, text: str, question: str | None, result: CheckResult) -> None:
        """`name` is what the report calls the answer."""
        self._answers += 1
        self._supported += result.supported
        self._declined += result.declined
        self._total += result.score
        self.claims.update(result.counts)
        card = AnswerCard(
            name, question or "", clipped(text, 2000), result.supported, result.score,
            result.summary, list(map(card_of, result)), [x.text for x in result.skipped],
        )  # fmt: skip
        insort(self._worst, ((result.supported, result.score), card), key=lambda x: x[0])
        del self._worst[_SHOWN:]

    def to_html(self) -> str:
        """A whole page, with the worst answer first."""
        headline, *notes = str(self).splitlines()
        if self._answers > _SHOWN:
            notes.append(f"These are the worst {_SHOWN}. The command's rows have all.")
        cards = [card for _, card in self._worst]
        return page(f"Check: {headline}", answers_html(headline, notes, cards))

    def __len__(self) -> int:
        return self._answers

    def __str__(self) -> str:
        declined = f"; {self._declined:,} declined to answer" * bool(self._declined)
        counts = ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in self.claims.items())
        return (
            f"{self._supported:,} of {self._answers:,} answers supported\n"
            f"Mean score {self._total / max(1, self._answers):.2f}{declined}\n"
            f"Claims: {counts or 'none'}"
        )
