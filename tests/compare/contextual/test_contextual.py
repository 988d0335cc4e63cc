"""The score, the verdict and the explanation, on the real models."""

from itertools import combinations

import numpy as np
import pytest

from spacy_structsim.compare.contextual.features import DISTANCES, SIGNS, Features
from spacy_structsim.compare.contextual.weights import SETUPS, shipped_combinations
from spacy_structsim.compare.verdict.decision import SAME_FROM
from spacy_structsim.models.judge import STOCK_JUDGE
from tests.compare.contextual.own_models import FORGOT, REMEMBER, Counting, counted

SHARED = "You are a careful cook. Answer in one short paragraph. "
TEXTS = [
    FORGOT,
    REMEMBER,
    "The dog bit the man.",
    "The man bit the dog.",
    "Hi, could you tell me how to reset my password? Thanks!",
    f"{SHARED}How do I peel a potato?",
    f"{SHARED}How do I roast a potato?",
    "😀",
    "",
]


@pytest.fixture(scope="module")
def judged(make_nlp):
    return make_nlp(method="contextual")


@pytest.fixture(scope="module")
def unjudged(make_nlp):
    return make_nlp(method="contextual", contextual={"judge": None})


def compare(nlp, a, b, method=None):
    return nlp(a)._.struct_compare(nlp(b), method)


@pytest.mark.parametrize("name", ["judged", "unjudged"])
def test_a_pair_a_batch_and_a_matrix_agree(request, name):
    nlp = request.getfixturevalue(name)
    sim, docs = nlp.get_pipe("struct_sim"), list(nlp.pipe(TEXTS))
    matrix = sim.matrix(docs, docs)
    assert matrix == pytest.approx(matrix.T, abs=1e-5)
    assert matrix.diagonal().tolist() == [1] * len(docs)
    rows, columns = np.triu_indices(len(docs), 1)
    batch = sim.paired([docs[i] for i in rows], [docs[j] for j in columns])
    assert batch == pytest.approx(matrix[rows, columns], abs=1e-5)
    for i, j in zip(rows, columns, strict=True):
        found = sim.compare(docs[i], docs[j])
        assert found.score == pytest.approx(matrix[i, j], abs=1e-5)
        assert sum(x.cost for x in found.differences) == pytest.approx(1 - found.score)


@pytest.mark.parametrize("setup", SETUPS)
def test_the_score_is_monotone(setup):
    combination = shipped_combinations("v1").setups[setup]
    random, ones = np.random.default_rng(0), np.ones(200, bool)
    distances, signs = random.random((200, len(DISTANCES))), random.normal(size=(200, len(SIGNS)))
    base = Features(distances, signs, 1.0 * ones, ones)
    nearer = base._replace(distances=distances * random.random(distances.shape))
    likelier = base._replace(signs=signs + random.random(signs.shape))
    for better in (nearer, likelier):
        assert (combination.scores(better) > combination.scores(base)).all()


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (FORGOT, REMEMBER),
        ("How do I reset my password?", "I forgot my password, how can I change it?"),
        ("How do I reset my password?", "I forgot my password, how can I reset it?"),
        ("The export fails.", "Exporting does not work. Regards, Dana Okoro, Finance, Velt Ltd"),
    ],
)
def test_the_judge_settles_a_rewording(judged, a, b):
    found = compare(judged, a, b)
    assert compare(judged, a, b, "aligned").verdict != "same"
    assert (found.verdict, found.decided_by) == ("same", "judge")
    assert {x.kind for x in found.differences} <= {"wording", "added", "missing"}


def test_the_verdict_is_a_cut_on_the_probability(judged):
    found = [compare(judged, a, b) for a, b in combinations(TEXTS[:7], 2)]
    assert {(x.verdict == "same", x.probability >= SAME_FROM) for x in found} == {(0, 0), (1, 1)}
    assert all(x.to_dict()["probability"] == pytest.approx(x.probability) for x in found)
    assert compare(judged, FORGOT, FORGOT).probability == 1
    assert compare(judged, FORGOT, REMEMBER, "aligned").probability is None


def test_the_stock_judge_still_settles_a_rewording(make_nlp):
    nlp = make_nlp(method="contextual", contextual={"judge": STOCK_JUDGE})
    assert [compare(nlp, FORGOT, x).verdict for x in (REMEMBER, "I changed my password.")] == [
        "same",
        "different",
    ]


def test_a_figure_that_says_more_is_not_the_judges_to_pass(judged):
    found = compare(judged, "The shop opens at nine.", "We open at 9 in the morning.")
    assert (found.verdict, found.decided_by) == ("different", "structure")


@pytest.mark.parametrize(
    ("a", "b", "kind"),
    [
        ("The dog bit the man.", "The man bit the dog.", "role_swap"),
        ("Ann paid the bill.", "Bob paid the bill.", "entity"),
        ("Run git reset --soft.", "Run git reset --hard.", "symbol"),
        ("The plan costs 20 dollars a month.", "You pay 30 dollars monthly for this.", "number"),
        ("Coupon SUMMER20 not accepted", "The code SPRING20 is rejected", "entity"),
        ("Order 77100 not delivered", "order #77104 hasn't arrived", "number"),
        ("They shipped 77,140 units.", "In all, 77,104 units were sent out.", "number"),
    ],
)
def test_no_judge_overrules_a_sure_conflict(make_nlp, a, b, kind):
    found = compare(counted(make_nlp, says=[1, 0, 0]), a, b)
    assert (found.verdict, found.decided_by) == ("different", "structure")
    assert found.differences[0].kind == kind


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("The customer must give written notice.", "The customer must give notice."),
        (
            "Any overpaid amount is settled within 30 days.",
            "Underpaid sums get settled in 30 days.",
        ),
        ("If Ann has overpaid, we correct it soon.", "Where Ann underpaid, this is fixed shortly."),
    ],
)
def test_no_judge_passes_a_narrowing_word_or_an_opposite_prefix(make_nlp, a, b):
    found = compare(counted(make_nlp, says=[1, 0, 0]), a, b)
    assert found.verdict != "same" and found.decided_by == "structure"


def test_a_judge_may_refuse_only_what_has_no_proof(make_nlp):
    nlp = counted(make_nlp, says=[0, 0, 1])
    found = compare(nlp, "Ann paid the bill.", "Ann settled the bill.")
    assert (found.verdict, found.decided_by) == ("different", "judge")
    found = compare(nlp, "Ann paid the bill.", "The bill was paid by Ann.")
    assert (found.verdict, found.decided_by) == ("same", "structure")


def test_the_judge_reads_only_what_is_related_and_differs(make_nlp):
    nlp = counted(make_nlp, says=[0, 1, 0])
    judge = nlp.get_pipe("struct_sim").scorer.method().judge
    assert isinstance(judge, Counting)
    assert compare(nlp, FORGOT, FORGOT).score == 1
    unrelated = compare(nlp, "The cat sleeps.", "Stocks fell in Tokyo.")
    assert (unrelated.verdict, unrelated.decided_by, judge.read) == ("different", "encoder", [])
    compare(nlp, SHARED + FORGOT, SHARED + REMEMBER)
    assert judge.read == [REMEMBER, FORGOT]


def test_shared_sentences_do_not_dilute_the_verdict(judged):
    assert compare(judged, *TEXTS[5:7]).verdict != "same"


def test_the_models_follow_a_users_synonyms(make_nlp):
    nlp = make_nlp(method="contextual", aligned={"synonyms": [["rig", "desktop computer"]]})
    found = compare(nlp, "My rig is slow.", "My desktop computer is slow.")
    assert found.verdict == "same" and found.score > 0.9
    assert compare(nlp, "My rig is slow.", "My desktop computer is not slow.").verdict != "same"
    sim = nlp.get_pipe("struct_sim")
    a, b = nlp.pipe(["The oil rig sank in a storm.", "Ann repairs old desktop computers for fun."])
    assert sim.matrix([a], [b])[0] == pytest.approx(sim.paired([b], [a]), abs=1e-5)


def test_without_a_judge_the_encoder_decides(unjudged):
    assert compare(unjudged, FORGOT, REMEMBER).decided_by == "encoder"


def test_the_views_say_who_decided(judged):
    found = compare(judged, "How much does shipping cost?", "What do you charge for delivery?")
    assert found.to_dict()["decided_by"] == "judge"
    for view in (str(found), found.to_html()):
        assert "by the judge" in view and "How much" in view
    assert ("shipping", "delivery") in [(x.a.text, x.b.text) for x in found.matches]


def test_spans_score_as_their_own_docs(judged):
    a, b = judged(f"The dog slept. {FORGOT}"), judged(f"{REMEMBER} It rains.")
    x, y = list(a.sents)[1], next(b.sents)
    assert x.similarity(y) == pytest.approx(compare(judged, FORGOT, REMEMBER).score, abs=0.01)
    differences = x._.struct_compare(y).differences
    assert differences and all(x.start <= d.a.start < x.end for d in differences if d.a)


def test_a_change_at_the_end_of_a_long_text_counts(judged):
    start = "".join(f"Driver {n} took the lorry to depot {n + 100}. " for n in range(80))
    reworded = compare(judged, start + FORGOT, start + REMEMBER)
    changed = compare(judged, f"{start}Ann paid Bob.", f"{start}Bob paid Ann.")
    assert (reworded.verdict, changed.verdict) == ("same", "different")
    assert changed.score < reworded.score < 1
    assert changed.differences[0].a.start_char >= len(start)


def test_long_texts_that_share_no_sentence_are_read_in_pairs(judged):
    a = " ".join(f"Driver {n} took the lorry to depot {n + 100}." for n in range(20))
    b = " ".join(f"The lorry was taken to depot {n + 100} by driver {n}." for n in range(20))
    found, changed = compare(judged, a, b), compare(judged, a, b.replace("119", "911"))
    assert found.score > changed.score > 0.5 and changed.verdict == "different"
    assert sum(x.cost for x in changed.differences) == pytest.approx(1 - changed.score)
    assert compare(judged, b, a).score == pytest.approx(found.score, abs=1e-5)


def test_what_our_judge_denies_one_way_is_not_read_the_other(make_nlp, monkeypatch):
    nlp, read = make_nlp(method="contextual"), []
    judge = nlp.get_pipe("struct_sim").scorer.method().judge
    real = type(judge).judgments
    monkeypatch.setattr(type(judge), "judgments", lambda *x: read.extend(x[1]) or real(*x))
    other = "How long must my new password be?"
    there, back = compare(nlp, FORGOT, other), compare(nlp, other, FORGOT)
    assert read == [other, other]
    assert there.score == pytest.approx(back.score, abs=1e-6)
    assert compare(nlp, FORGOT, REMEMBER).verdict == "same"
    assert read[2:] == [REMEMBER, FORGOT]


def test_no_judge_passes_a_sure_swap_amid_a_rewording(make_nlp):
    nlp = counted(make_nlp, says=[1, 0, 0])
    found = compare(nlp, "Yesterday the dog bit the man.", "The man bit the dog just a day ago.")
    assert (found.verdict, found.decided_by) == ("different", "structure")
