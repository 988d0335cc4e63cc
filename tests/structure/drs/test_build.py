from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_structsim.structure.drs.build import build_structure
from spacy_structsim.structure.drs.structure import Structure
from spacy_structsim.structure.parse import Parse

TOKENS = """it/PRP is/VBZ was/VBD there/EX who/WP that/WDT what/WP not/RB no/DT or/CC nor/CC if/IN
unless/IN to/TO to/IN from/IN of/IN by/IN instead/RB in/IN front/NN dog/NN bites/NNS Ann/NNP
some/DT made/VBD decision/NN able/JJ has/VBZ given/VBN going/VBG must/MD did/VBD she/PRP they/PRP
this/DT 5/CD mg/NN 's/POS ,/, ?/. only/RB without/IN said/VBD book/NN up/RP then/RB
non/AFX -/HYPH please/UH but/CC and/CC than/IN so/RB how/WRB much/JJ use/VBP charged/VBD do/VBP
the/DT two/CD refund/VB retries/NNS failed/VBD named/VBD dieting/NN her/PRP$ ./. place/NN take/VB"""
LABELS = """nsubj nsubjpass dobj dative attr acomp prep pobj pcomp agent aux auxpass neg det
amod conj cc relcl acl advcl xcomp ccomp mark poss compound appos advmod expl prt
csubj oprd nummod dep npadvmod punct"""


@st.composite
def trees(draw):
    """Any tree at all, however ungrammatical."""
    tokens = draw(st.lists(st.sampled_from(TOKENS.split()), min_size=1, max_size=12))
    words, tags = map(list, zip(*(token.split("/") for token in tokens), strict=True))
    order = draw(st.permutations(range(len(words))))
    heads, deps = list(range(len(words))), ["ROOT"] * len(words)
    for done, i in enumerate(order[1:], 1):
        heads[i] = order[draw(st.integers(0, done - 1))]
        deps[i] = draw(st.sampled_from(LABELS.split()))
    return Parse(words, [1] * len(words), words[:], tags, deps, heads)


@settings(max_examples=1000, derandomize=True, deadline=None)
@given(trees())
def test_every_tree_gives_a_sound_structure(parse):
    before = (parse.heads[:], parse.deps[:], parse.tags[:])
    structure = build_structure(parse)
    assert (parse.heads, parse.deps, parse.tags) == before
    referents = {node.token for node in structure.nodes}
    assert all(edge.head in referents for edge in structure.edges)
    assert all(edge.dependent in referents or edge.name == "equality" for edge in structure.edges)
    assert all(box.parent < i for i, box in enumerate(structure.boxes))
    assert {value.token for value in structure.values} <= referents
    assert Structure.from_data(structure.to_data()) == structure


def test_no_words():
    assert build_structure(Parse([], [], [], [], [], [])).nodes == []
