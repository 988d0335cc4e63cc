"""Models as a user would register them."""

import os
import zlib

import numpy as np
import spacy

FORGOT, REMEMBER = "I forgot my password.", "I can't remember my password."


class Counting:
    """A judge that always says the same, and keeps the premises that it read."""

    def __init__(self, says):
        self.name, self.says, self.read = f"counting {says}", says, []

    def judge(self, premises, hypotheses):
        self.read += premises
        return np.tile(self.says, (len(premises), 1))


class Letters:
    """An encoder of letter trigrams. Its digest can be changed from outside, as a file's can."""

    name = "letters"

    @property
    def digest(self):
        return os.environ.get("LETTERS_DIGEST", "first")

    def encode(self, texts):
        rows = np.zeros((len(texts), 64), np.float32)
        for row, text in zip(rows, texts, strict=True):
            for start in range(len(text)):
                row[zlib.crc32(text[start : start + 3].encode()) % 64] += 1
        return rows


@spacy.registry.misc("tests.Counting.v1")
def make_counting(says):
    return Counting(says)


@spacy.registry.misc("tests.Letters.v1")
def make_letters():
    return Letters()


LETTERS = {"encoder": {"@misc": "tests.Letters.v1"}, "judge": None}


def counted(make_nlp, says):
    judge = {"@misc": "tests.Counting.v1", "says": says}
    return make_nlp(method="contextual", contextual={"judge": judge})
