"""What holds for the scores of any Docs and Spans, on seeded text and on seeded trees."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TOKENS = """it/PRP is/VBZ was/VBD there/EX who/WP that/WDT what/WP not/RB no/DT or/CC and/CC if/IN
unless/IN to/TO from/IN of/IN by/IN in/IN before/IN after/IN dog/NN cat/NN bites/VBZ Ann/NNP Bo/NNP
some/DT all/DT the/DT made/VBD decision/NN able/JJ has/VBZ given/VBN must/MD may/MD did/VBD she/PRP
they/PRP 5/CD two/CD mg/NN $/$ 's/POS ,/, ?/. ./. only/RB without/IN said/VBD up/RP never/RB
hot/JJ cold/JJ more/JJR than/IN buy/VB sell/VB non/AFX -/HYPH #/$ 🙂/NFP 狗/FW"""
LABELS = """nsubj nsubjpass dobj dative attr acomp prep pobj pcomp agent aux auxpass neg det amod
conj cc relcl acl advcl xcomp ccomp mark poss compound appos advmod expl prt csubj oprd nummod dep
punct case npadvmod quantmod preconj predet"""
TAGGED = [tuple(token.split("/")) for token in TOKENS.split()] + [("\n", "_SP")]
NOUNS = ["the dog", "a man", "Ann", "she", "no child", "12 cats", "it", "Bo and the nurse"]
VERBS = ["bit", "was bitten by", "did not see", "may sell", "bought", "is", "said that he saw"]
ENDS = [".", " in Paris.", " for $5?", " if", " and", " because", "\n", " 🙂"]


def prose(rng, clauses):
    return " ".join(
        "{} {} {}{}".format(*map(rng.choice, (NOUNS, VERBS, NOUNS, ENDS))) for _ in range(clauses)
    )


def tree(rng, vocab, tagged):
    """One or two trees over the tokens, however ungrammatical."""
    count = len(tagged)
    heads, deps, cut = list(range(count)), ["ROOT"] * count, rng.choice([0, rng.randrange(count)])
    for part in (range(cut), range(cut, count)):
        order = rng.sample(part, len(part))
        for done, i in enumerate(order[1:], 1):
            heads[i], deps[i] = order[rng.randrange(done)], rng.choice(LABELS.split())
    words, tags = map(list, zip(*tagged, strict=True))
    return Doc(vocab, words, tags=tags, heads=heads, deps=deps)


def part_of(rng, doc):
    return doc[slice(*sorted(rng.choices(range(len(doc) + 1), k=2)))]


def sample(nlp, seed):
    """Docs of a clause or a few, a long one, a blank one, and Spans cut anywhere."""
    rng = random.Random(seed)
    docs = list(nlp.pipe(prose(rng, clauses) for clauses in (0, 1, 1, 1, 2, 2, 3, 5, 26)))
    return [*docs, *(part_of(rng, doc) for doc in docs[2:]), docs[-1][3:-3]]


def test_a_score_is_the_same_alone_in_a_batch_and_either_way(nlp, sim, method):
    texts = sample(nlp, 0)
    matrix = sim.matrix(texts, texts, method)
    assert ((matrix >= 0) & (matrix <= 1)).all()
    assert (matrix.diagonal() == 1).all()
    np.testing.assert_allclose(matrix, matrix.T, atol=1e-6)
    order = random.Random(0).sample(range(len(texts)), len(texts))
    expected, others = matrix[range(len(texts)), order], [texts[j] for j in order]
    alone = [a._.struct_similarity(b, method) for a, b in zip(texts, others, strict=True)]
    np.testing.assert_allclose(alone, expected, atol=1e-6)
    np.testing.assert_allclose(sim.paired(texts, others, method), expected, atol=1e-6)


def test_the_same_text_parsed_twice_scores_one(nlp, sim, method):
    assert (sim.paired(sample(nlp, 2), sample(nlp, 2), method) == 1).all()


def test_any_two_texts_are_explained(nlp, check_pair, method):
    texts, rng = sample(nlp, 3), random.Random(3)
    for a in texts:
        for b in rng.sample(texts, 3):
            check_pair(a, b, method)


def test_threads_that_start_cold_agree(make_nlp, method):
    texts, cold = sample(make_nlp(), 4), sample(make_nlp(), 4)

    def row(texts, i):
        return [texts[i]._.struct_similarity(other, method) for other in texts[::3]]

    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(row, [cold] * len(cold), range(len(cold))))
    np.testing.assert_allclose(found, [row(texts, i) for i in range(len(texts))], atol=1e-6)


def through_docbin(docs, **settings):
    """Without user data, the cleaned text is parsed again, by the pipeline with that vocab."""
    data = DocBin(docs=docs, **settings).to_bytes()
    return list(
        DocBin(**settings).from_bytes(data).get_docs(Vocab() if settings else docs[0].vocab)
    )


def through_disk(docs, path):
    for doc in docs:
        doc.to_disk(path)
        yield Doc(Vocab()).from_disk(path)


ROUTES = {
    "pickle": lambda docs, _: pickle.loads(pickle.dumps(docs)),
    "copy": lambda docs, _: [doc.copy() for doc in docs],
    "bytes": lambda docs, _: [Doc(Vocab()).from_bytes(doc.to_bytes()) for doc in docs],
    "disk": through_disk,
    "json": lambda docs, _: [Doc(doc.vocab).from_json(doc.to_json()) for doc in docs],
    "DocBin": lambda docs, _: through_docbin(docs),
    "DocBin with data": lambda docs, _: through_docbin(docs, store_user_data=True),
    "as_doc": lambda docs, _: [doc[:].as_doc() if len(doc) else doc for doc in docs],
}


@pytest.mark.parametrize("route", ROUTES)
def test_saving_changes_no_score(nlp, sim, route, tmp_path):
    texts = sample(nlp, 5)
    docs = [text for text in texts if isinstance(text, Doc)]
    saved = dict(zip(docs, ROUTES[route](docs, tmp_path / "doc"), strict=True))
    copies = [saved[x.doc][x.start : x.end] if isinstance(x, Span) else saved[x] for x in texts]
    for method in ("aligned", "relation_coverage", "grammar_matrix"):
        found = [a._.struct_similarity(b, method) for a, b in pairwise(copies)]
        np.testing.assert_allclose(found, sim.paired(texts[:-1], texts[1:], method), atol=1e-6)


def tree_pairs(vocab, seed, count):
    """Most of the words are shared, or no rule for conflicts would be reached."""
    rng = random.Random(seed)
    for _ in range(count):
        tagged = rng.choices(TAGGED, k=rng.randint(1, 12))
        edited = rng.choice([tagged[:], rng.sample(tagged, len(tagged))])
        edited[rng.randrange(len(edited))] = rng.choice(TAGGED)
        a, b = tree(rng, vocab, tagged), tree(rng, vocab, edited)
        yield rng.choice([a, a, part_of(rng, a)]), b


def test_any_two_trees_are_explained(nlp, check_pair, method):
    for a, b in tree_pairs(nlp.vocab, 0, 80):
        check_pair(a, b, method)


def test_any_tree_is_drawn(nlp, check_structure):
    for a, _ in tree_pairs(nlp.vocab, 1, 100):
        check_structure(a)
