import tracemalloc

from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_structsim.structure.drs.model import Box, Operator, read_drs, read_relations
from spacy_structsim.structure.drs.structure import Edge, Node, Scope, Structure, Value

DOC = Doc(Vocab(), words=["Ann", "came", ".", "She", "never", "paid", "$5"])
STRUCTURE = Structure(
    [
        Node(0, "ann", "name", 0, 0, 1),
        Node(1, "come", "event", 0, 1, 2, "past"),
        Node(3, "she", "pronoun", 0, 3, 4),
        Node(5, "pay", "event", 1, 5, 6, "past"),
        Node(6, "dollar", "value", 1, 6, 7),
    ],
    [
        Edge("theme", 1, 0, 0),
        Edge("equality", 0, 3, 0),
        Edge("agent", 5, 3, 1),
        Edge("theme", 5, 6, 1),
    ],
    [Scope("main", "", -1, -1), Scope("not", "", 0, 4)],
    [Value(6, 6, 7, "money", "5", "USD")],
    [],
)


def test_boxes_nest():
    drs = read_drs(STRUCTURE, DOC[:], Box)
    assert repr(drs) == (
        "[x1 e1 x2 | ann(x1), come(e1), she(x2), theme(e1, x1), equality(x1, x2), "
        "not [e2 x3 | pay(e2), dollar(x3), agent(e2, x2), theme(e2, x3)]]"
    )
    main, negated = drs.walk()
    assert (main.operator, negated.operator.token) == (None, DOC[4])
    assert [(r.tense, r.value, r.unit) for r in negated.referents] == [
        ("past", "", ""),
        ("", "5", "USD"),
    ]


def test_a_span_has_only_its_own_boxes():
    assert repr(read_drs(STRUCTURE, DOC[:3], Box)) == "[x1 e1 | ann(x1), come(e1), theme(e1, x1)]"


def test_a_span_inherits_scope():
    (relation,) = read_relations(STRUCTURE, DOC[5:])
    assert (relation.name, relation.head, relation.dependent) == ("theme", DOC[5], DOC[6])
    assert [operator.kind for operator in relation.scope] == ["not"]
    assert repr(read_drs(STRUCTURE, DOC[5:6], Box)) == "[ | not [e1 | pay(e1)]]"


def test_a_span_inherits_antecedents():
    assert (
        repr(read_drs(STRUCTURE, DOC[3:4], Box)) == "[x1 x2 | ann(x1), she(x2), equality(x1, x2)]"
    )
    assert read_relations(STRUCTURE, DOC[3:4]) == []


def test_deep_scopes_read_like_tuples_in_linear_space():
    depth = 3000
    boxes = [Scope("main", "", -1, -1), *(Scope("modal", str(i), i, 4) for i in range(depth))]
    edges = [Edge("agent", 5, 3, box) for box in range(depth + 1)]
    tracemalloc.start()
    relations = read_relations(Structure([], edges, boxes, [], []), DOC[:])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1000 * depth
    for count in (0, 32, 33, depth):
        scope = relations[count].scope
        plain = tuple(Operator("modal", str(i), DOC[4]) for i in range(count))
        assert (scope, len(scope), hash(scope)) == (plain, count, hash(plain))
        for index in (slice(-3, None), slice(None, None, -2), slice(5, 2), *[0, -1][:count]):
            assert scope[index] == plain[index]
