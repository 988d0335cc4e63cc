"""Boxes as operators, each with the word that it is mainly about."""

from spacy_structsim.compare.reading.text import Kind, TextOperator
from spacy_structsim.compare.reading.words import Reader
from spacy_structsim.structure.drs.structure import Scope

__all__ = ["read_operators"]

_DEEPEST = 8  # boxes around a word that are looked at


def read_operators(reader: Reader) -> list[TextOperator]:
    """The negative affixes, and the boxes that hold any of the words."""
    operators = [
        TextOperator("not", "affix", token, reader.index[token], [reader.index[token]], False)
        for token in reader.affixed
    ]
    boxes = reader.structure.boxes
    if len(boxes) > 1:
        for box, reach in _reaches(reader, boxes).items():
            scope = boxes[box]
            if scope.kind not in ("content", "then"):
                negated = boxes[scope.parent].kind == "not"
                words = list(reach)
                focus = _focus(reader, words)
                if scope.kind == "quantifier" and reader.start <= scope.token < reader.end:
                    focus = _quantified(reader, scope.token, focus)
                operators.append(TextOperator(*scope[:2], scope.token, focus, words, negated))
    if reader.courtesy.tokens:
        operators = _without_courtesy(reader, operators)
    return _simplify_unless(operators, reader.parse.lower)


def _without_courtesy(reader: Reader, operators: list[TextOperator]) -> list[TextOperator]:
    """ "Could you tell me when it opens" has no modal, and asks "when"."""
    kept = [op for op in operators if op.token not in reader.courtesy.tokens]
    for token, label in reader.courtesy.questions:
        words = [i for i, (start, _) in enumerate(reader.extents) if start >= token]
        if words and reader.start <= token < reader.end:
            kept = [op for op in kept if op.kind != "if" or op.token != token - 1]
            kept.append(TextOperator("question", label, token, _focus(reader, words), words, False))
    return kept


def _quantified(reader: Reader, token: int, otherwise: int) -> int:
    """The word that a quantifier or "only" stands with."""
    for candidate in (token, reader.parse.heads[token], token + 1, token + 2):
        if candidate in reader.index:
            return reader.index[candidate]
    return otherwise


def _reaches(reader: Reader, boxes: list[Scope]) -> dict[int, dict[int, None]]:
    """The words in each box, those of the boxes inside it last."""
    index = reader.index
    direct: dict[int, dict[int, None]] = {}
    for node in reader.spoken:
        direct.setdefault(node.box, {})[index[node.token]] = None
    for edge in reader.edges:
        if edge.box and edge.dependent in index and edge.name != "equality":
            head = reader.nodes[edge.head]
            if edge.name == "is" or head.concept == "be" or edge.box != head.box:
                direct.setdefault(edge.box, {})[index[edge.dependent]] = None
    direct.pop(0, None)
    for box, words in [(box, list(words)) for box, words in sorted(direct.items())]:
        for _ in range(_DEEPEST):
            box = boxes[box].parent
            if not box or len(direct.setdefault(box, {})) > 30:
                break
            direct[box].update(dict.fromkeys(words))
    return direct


def _focus(reader: Reader, words: list[int]) -> int:
    """The verb that is highest in the tree; failing that, the highest word but the subject."""
    parse = reader.parse

    def rank(word: int) -> tuple[bool, int]:
        token, depth = reader.extents[word][1] - 1, 0
        while parse.heads[token] != token and depth < 12:
            token, depth = parse.heads[token], depth + 1
        return reader.kinds[word] in (Kind.SUBJECT, Kind.PRONOUN, Kind.FILLER, Kind.ADVERB), depth

    return min(words, key=rank) if len(words) > 1 else words[0]


def _simplify_unless(operators: list[TextOperator], words: list[str]) -> list[TextOperator]:
    """ "Do not send it unless it fails" is "send it only if it fails"."""
    if len(operators) < 3:
        return operators
    negations = [op for op in operators if op.kind == "not"]
    if len(negations) != 2 or "unless" not in (words[op.token] for op in negations):
        return operators
    return [
        op._replace(label="only if") if op.kind == "if" else op._replace(negated=False)
        for op in operators
        if op.kind != "not"
    ]
