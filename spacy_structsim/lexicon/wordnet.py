"""WordNet 3.0, from a compact index that ships in the package.

An *entry* is a word in one part of speech, and a *synset* is a meaning. Both are numbers, and
each relation between them is one flat array, cut into a run for each number:

    "ndog" --hash--> entry --senses--> synsets --hypernyms--> synsets
                       ^                  |
                       +------words-------+

Words are lower case, with spaces in multiword entries. The parts of speech are "n", "v", "a"
(satellites included) and "r". `scripts/build_wordnet.py` writes the index.

>>> wordnet = load_wordnet()
>>> wordnet.base_forms("geese", "n")
('goose',)
>>> wordnet.words(wordnet.senses("car", "n")[0])[:3]
('car', 'auto', 'automobile')
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.errors import InputError

__all__ = ["BUCKETS", "FORMAT", "INDEX_PATH", "Entry", "WordNet", "load_wordnet"]

FORMAT = 1
INDEX_PATH = Path(__file__).parent / "data" / "wordnet.npz"
BUCKETS = 1 << 16

# The detachment rules of WordNet's morphy, as NLTK applies them.
_ENDINGS = {
    "n": (("s", ""), ("ses", "s"), ("ves", "f"), ("xes", "x"), ("zes", "z"), ("ches", "ch"),
          ("shes", "sh"), ("men", "man"), ("ies", "y")),
    "v": (("s", ""), ("ies", "y"), ("es", "e"), ("es", ""), ("ed", "e"), ("ed", ""),
          ("ing", "e"), ("ing", "")),
    "a": (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
    "r": (),
}  # fmt: skip


def _starts(lengths: NDArray[Any]) -> memoryview:
    starts = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, dtype=np.int32, out=starts[1:])
    return starts.data


class Entry(NamedTuple):
    """A lemma under one part of speech."""

    pos: str
    senses: tuple[int, ...]
    derived: list[str]
    opposites: list[str]
    frequency: int


class _Runs:
    """A run of numbers for each number. Memory views give Python ints faster than arrays do."""

    __slots__ = ("_starts", "_values")

    def __init__(self, arrays: Mapping[str, NDArray[Any]], name: str) -> None:
        self._starts = _starts(arrays[f"{name}_lengths"])
        self._values = arrays[name].astype(np.int32, copy=False).data

    def __getitem__(self, i: int) -> tuple[int, ...]:
        return tuple(self._values[self._starts[i] : self._starts[i + 1]]) if i >= 0 else ()


class WordNet:
    """Look-ups in the index. A word that WordNet lacks gives an empty result, never an error."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        keys = arrays["keys"]
        self._keys = keys.tobytes()
        self._breaks = np.flatnonzero(keys == ord("\n")).astype(np.int32).data
        self._buckets = _starts(arrays["bucket_lengths"])
        self._senses = _Runs(arrays, "senses")
        self._irregular = _Runs(arrays, "irregular")
        self._antonyms = _Runs(arrays, "antonyms")
        self._derivations = _Runs(arrays, "derivations")
        self._words = _Runs(arrays, "words")
        self._hypernyms = _Runs(arrays, "hypernyms")
        self._similar = _Runs(arrays, "similar")
        self._frequency = arrays["frequency"].astype(np.uint16, copy=False).data
        self._instance = arrays["instance"].tobytes()
        self._lexfile = arrays["lexfile"].tobytes()
        self.lexnames: list[str] = arrays["lexnames"].tobytes().decode().split()

    def __len__(self) -> int:
        """The number of synsets."""
        return len(self._lexfile)

    def __reduce__(self) -> tuple[Any, ...]:
        return load_wordnet, ()

    def senses(self, lemma: str, pos: str) -> tuple[int, ...]:
        """The synsets of this exact form, the most frequent first."""
        return self._senses[self._entry(lemma, pos)]

    def base_forms(self, word: str, pos: str) -> tuple[str, ...]:
        """The lemmas that `word` may be a form of, starting with itself if it is one."""
        forms = [self._key(entry)[1:] for entry in self._irregular[self._entry(word, pos)]] or [
            word[: -len(ending)] + base for ending, base in _ENDINGS[pos] if word.endswith(ending)
        ]
        return tuple(form for form in dict.fromkeys([word, *forms]) if self.senses(form, pos))

    def frequency(self, lemma: str, pos: str) -> int:
        """How often the lemma was tagged in WordNet's corpus, over all its senses."""
        entry = self._entry(lemma, pos)
        return self._frequency[entry] if entry >= 0 else 0

    def antonyms(self, lemma: str, pos: str) -> tuple[str, ...]:
        """Direct antonyms, in the order of the lemma's senses."""
        return tuple(self._key(entry)[1:] for entry in self._antonyms[self._entry(lemma, pos)])

    def derivations(self, lemma: str, pos: str) -> tuple[tuple[str, str], ...]:
        """Derivationally related forms and pertainyms as (word, pos), in the order of senses."""
        keys = map(self._key, self._derivations[self._entry(lemma, pos)])
        return tuple((key[1:], key[0]) for key in keys)

    def entries(self, lemma: str, parts: str = "nvar") -> list[Entry]:
        """An entry for each of these parts of speech that has the lemma."""
        return [
            Entry(
                pos,
                senses,
                [self._key(other)[1:] for other in self._derivations[entry]],
                [self._key(other)[1:] for other in self._antonyms[entry]],
                self._frequency[entry],
            )
            for pos in parts
            if (entry := self._entry(lemma, pos)) >= 0 and (senses := self._senses[entry])
        ]

    def words(self, synset: int) -> tuple[str, ...]:
        """The synset's lemmas."""
        return tuple(self._key(entry)[1:] for entry in self._words[synset])

    def hypernyms(self, synset: int) -> tuple[int, ...]:
        """Direct hypernyms, those of instances included."""
        return self._hypernyms[synset]

    def similar(self, synset: int) -> tuple[int, ...]:
        """Synsets linked by similar-to, also-see or a verb group."""
        return self._similar[synset]

    def is_instance(self, synset: int) -> bool:
        """Whether the synset is one individual, as Paris is, and not a kind."""
        return bool(self._instance[synset])

    def lexname(self, synset: int) -> str:
        """The lexicographer's class, such as "noun.person"."""
        return self.lexnames[self._lexfile[synset]]

    def _entry(self, word: str, pos: str) -> int:
        """The entry's number, or -1. Keys lie between line breaks, grouped by their hash."""
        if pos not in _ENDINGS:
            raise InputError(f"Unknown part of speech {pos!r}. Use 'n', 'v', 'a' or 'r'.")
        if "\n" in word:
            return -1
        key = f"\n{pos}{word}\n".encode(errors="surrogatepass")
        bucket = crc32(key) % BUCKETS
        first = self._buckets[bucket]
        start = self._breaks[first]
        found = self._keys.find(key, start, self._breaks[self._buckets[bucket + 1]] + 1)
        return first + self._keys.count(b"\n", start, found) if found >= 0 else -1

    def _key(self, entry: int) -> str:
        return self._keys[self._breaks[entry] + 1 : self._breaks[entry + 1]].decode()


@cache
def load_wordnet() -> WordNet:
    """The shipped index, read once."""
    with np.load(INDEX_PATH, allow_pickle=False) as arrays:
        if int(arrays["format"]) != FORMAT:
            raise InputError(f"{INDEX_PATH} is from another version. Reinstall spacy-structsim.")
        return WordNet(arrays)
