"""Turn a stretch of a Doc's structure into a `Text`."""

from bisect import bisect_left

from spacy_structsim.compare.reading.arcs import read_arcs
from spacy_structsim.compare.reading.courtesy import NO_COURTESY, Courtesy
from spacy_structsim.compare.reading.indexed import IndexedDoc
from spacy_structsim.compare.reading.operators import read_operators
from spacy_structsim.compare.reading.terms import Lexicon
from spacy_structsim.compare.reading.text import Kind, Text, spelt_out
from spacy_structsim.compare.reading.words import Reader
from spacy_structsim.structure.parse import Parse

__all__ = ["IndexedDoc", "read_text"]


def read_text(
    source: IndexedDoc, start: int, end: int, lexicon: Lexicon, courtesy: Courtesy = NO_COURTESY
) -> Text:
    """The text of tokens `start` to `end`, with the scope and antecedents of its whole Doc."""
    parse = source.parse
    reader = Reader(source, start, end, courtesy)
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
    spelling = _spelling(parse, start, end, courtesy.tokens)
    firsts = [first for first, _ in reader.extents]
    return Text(
        lexicon,
        tuple(reader.keys),
        _forms(reader, spelling, lexicon),
        tuple(map(int, reader.kinds)),
        tuple(reader.extents),
        tuple(heads),
        arcs,
        tuple(operators),
        _tenses(reader),
        {reader.index[n.token]: source.values[n.token] for n in reader.spoken if n.sort == "value"},
        parse.lower,
        parse.words,
        parse.tags,
        parse.spaces,
        parse.deps,
        parse.heads,
        courtesy.tokens,
        courtesy.questions,
        (start, end),
        tuple(sorted({bisect_left(firsts, i) for i, _ in source.sentences(start, end)})),
        source.doubts(start, end),
        (spelling, " ".join(inherited)),
    )


def _forms(reader: Reader, spelling: str, lexicon: Lexicon) -> tuple[str, ...]:
    """The different tokens as written, but for the user's own terms, which have one form each."""
    forms = dict.fromkeys(spelling.split())
    if own := lexicon.knowledge.canonical:
        for key, (start, end) in zip(reader.keys, reader.extents, strict=True):
            if key in own:
                for token in reader.parse.lower[start:end]:
                    forms.pop(token, None)
                forms[key] = None
    return tuple(forms)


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


def _spelling(parse: Parse, start: int, end: int, left_out: frozenset[int]) -> str:
    words = [
        spelt_out(word, parse.tags[i])
        for i, word in enumerate(parse.lower[start:end], start)
        if not word.isspace() and i not in left_out
    ]
    return " ".join(words[:-1] if len(words) > 1 and words[-1] == "." else words)
