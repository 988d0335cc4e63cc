"""Turn a stretch of a Doc's structure into a `Text`."""

from bisect import bisect_left

from spacy_structsim.lexicon.wordlists import word_table
from spacy_structsim.methods.reading.arcs import read_arcs
from spacy_structsim.methods.reading.indexed import IndexedDoc
from spacy_structsim.methods.reading.operators import read_operators
from spacy_structsim.methods.reading.terms import Lexicon
from spacy_structsim.methods.reading.text import Kind, Text
from spacy_structsim.methods.reading.words import Reader
from spacy_structsim.parse import Parse

__all__ = ["IndexedDoc", "read_text"]

_SPELLED_OUT = word_table("meaning", "contractions")


def read_text(source: IndexedDoc, start: int, end: int, lexicon: Lexicon) -> Text:
    """The text of tokens `start` to `end`, with the scope and antecedents of its whole Doc."""
    parse = source.parse
    reader = Reader(source, start, end)
    reader.read_words(lexicon)
    arcs = read_arcs(reader)
    heads = list(range(len(reader.keys)))
    for arc in reversed(arcs):
        heads[arc.dependent] = arc.head
    for i, kind in enumerate(reader.kinds):
        if kind == Kind.LINKER and i + 1 < len(heads):
            heads[i] = reader.object_of(i)
    operators = read_operators(reader)
    inherited = [op.kind + op.label for op in operators if not start <= op.token < end]
    inherited += [
        reader.keys[reader.index[i]] for i, head in reader.antecedents.items() if head < start
    ]
    spelling = _spelling(parse, start, end)
    firsts = [first for first, _ in reader.extents]
    return Text(
        lexicon,
        reader.keys,
        _forms(reader, spelling, lexicon),
        reader.kinds,
        reader.extents,
        heads,
        arcs,
        operators,
        _tenses(reader),
        {reader.index[n.token]: source.values[n.token] for n in reader.spoken if n.sort == "value"},
        parse.lower,
        parse.words,
        parse.tags,
        (start, end),
        sorted({bisect_left(firsts, i) for i, _ in source.sentences(start, end)}),
        source.doubts(start, end),
        (spelling, " ".join(inherited)),
    )


def _forms(reader: Reader, spelling: str, lexicon: Lexicon) -> list[str]:
    """The different tokens as written, but for the user's own terms, which have one form each."""
    forms = dict.fromkeys(spelling.split())
    if own := lexicon.knowledge.canonical:
        for key, (start, end) in zip(reader.keys, reader.extents, strict=True):
            if key in own:
                for token in reader.parse.lower[start:end]:
                    forms.pop(token, None)
                forms[key] = None
    return list(forms)


def _tenses(reader: Reader) -> dict[int, str]:
    """ "Has not been paid" may be said as "was not paid" or as "is unpaid"."""
    parse, tenses = reader.parse, {}
    for token, i in reader.index.items():
        tense = reader.nodes[token].tense
        if tense == "past" and parse.tags[token] != "VBD":
            verb = parse.heads[token] if parse.deps[token] == "acomp" else token
            helper = parse.child(verb, "aux")
            if helper is not None and parse.tags[helper] in ("VBZ", "VBP"):
                tense = "perfect"
        if tense:
            tenses[i] = tense
    for token in range(reader.start, reader.end):  # "Who *was* the president?" has no other verb
        node = reader.nodes.get(token)
        if node and node.concept == "be" and node.tense and token not in reader.index:
            tenses.setdefault(0, node.tense)
    return tenses


def _spelling(parse: Parse, start: int, end: int) -> str:
    words = [
        "is" if word == "'s" and tag == "VBZ" else _SPELLED_OUT.get(word, word)
        for word, tag in zip(parse.lower[start:end], parse.tags[start:end], strict=True)
        if not word.isspace()
    ]
    return " ".join(words[:-1] if len(words) > 1 and words[-1] == "." else words)
