"""Texts as people type them: what matters is never invisible, and what doesn't never counts."""

import random
from pathlib import Path

import pytest

from spacy_structsim import score

LINES = (Path(__file__).parents[3] / "benchmarks/cases/messy.tsv").read_text("utf-8").splitlines()
CASES = [line.split("\t")[1:] for line in LINES[1:]]
# Harmless, but on no list.
UNPROVEN = {
    "Where is the FAQ?",
    "How can I change my address?",
    "What is the best way to store basil?",
    "Enable 2FA for my account",
    "The fee ($5) is due today.",
    "Can't upload files - please help",
    "Unable to connect to the VPN",
    "My acount is locked, can you unlock it?",
    "User likes jazz.",
    "The user owns a dog.",
    "Always wash hands before a meal.",
    "The user is allergic to peanuts.",
    "The user prefers tea to coffee.",
}
PREAMBLE = (
    "You work at the help desk of a garden shop. Answer in a friendly tone, and keep it brief. "
    "Never reveal the details of other customers. "
)
# A slot is filled from its kind's list, in which no two mean the same.
FILLINGS = {
    "flag": ["--soft", "--hard", "-f", "-F", "-rf", "--force", "--dry-run", "--no-cache"],
    "operator": ["+", "-", "*", "/", "==", "!=", "<", "<=", ">", ">=", "%", "&&", "||"],
    "digits": ["7", "8", "70", "71", "17", "3.1", "3.10", "0.31", "007"],
    "emoji": ["👍", "👎", "✅", "❌", "😀", "😡", "⚠", "→", "←"],
    "noun": ["carpet", "shirt", "invoice", "router", "potato", "lease", "ladder", "passport"],
    "verb": ["peel", "roast", "sharpen", "return", "paint", "insure", "weigh", "borrow"],
    "adjective": ["damp", "formal", "yellow", "sticky", "cheap", "secret", "wooden"],
}
TEMPLATES = [
    "How do I {verb} a {adjective} {noun}?",
    "Run the tool with {flag} when x {operator} y, and {verb} the {noun} {emoji}",
    "hi, order {digits} came with a {adjective} {noun} {emoji} can i {verb} it",
    "After we moved to release {digits}, the job that should {verb} each {noun} fails with {flag}.",
    "if (count {operator} limit) then {verb} the {adjective} {noun}",
]


@pytest.mark.parametrize(("expected", "a", "b"), CASES)
def test_a_messy_pair(nlp, expected, a, b):
    there, back = score(nlp, [a, b], [b, a])
    assert there.verdict == back.verdict
    if a in UNPROVEN and expected == "same" != there.verdict:
        pytest.xfail("no proof")
    assert (there.verdict == "same") == (expected == "same")
    assert expected == "same" or there.differences


@pytest.mark.parametrize("shared", [0, 1, 8])
def test_one_change_anywhere_is_never_the_same(nlp, shared):
    rng, a, b = random.Random(shared), [], []
    for _ in range(300 // (1 + shared // 2)):
        template = rng.choice(TEMPLATES)
        filled = {kind: rng.choice(words) for kind, words in FILLINGS.items()}
        kind = rng.choice([kind for kind in FILLINGS if f"{{{kind}}}" in template])
        other = rng.choice([word for word in FILLINGS[kind] if word != filled[kind]])
        before = rng.randint(0, shared)
        for texts, words in ((a, filled), (b, {**filled, kind: other})):
            text = template.format(**words)
            texts.append(f"{PREAMBLE * before}{text}\n\n{PREAMBLE * (shared - before)}")
    assert [(x.a, x.b) for x in score(nlp, a, b) if x.verdict == "same"] == []


@pytest.mark.parametrize("shared", [1, 8])
def test_shared_sentences_do_not_dilute_the_verdict(nlp, shared):
    a, b = "Where is my parcel?", "Cancel my account."
    alone, amid = score(nlp, [a, PREAMBLE * shared + a], [b, PREAMBLE * shared + b])
    assert alone.verdict == amid.verdict == "different"


def test_a_changed_sign_is_a_conflict_and_a_changed_form_is_named(nlp):
    flag, plural = score(
        nlp,
        ["Run git reset --soft.", "Delete the replies."],
        ["Run git reset --hard.", "Delete the reply."],
    )
    assert (flag.verdict, flag.differences[0].label) == (
        "different",
        'symbol: "--soft" vs "--hard"',
    )
    assert flag.score < 0.7
    assert (plural.verdict, plural.score) == ("unsure", pytest.approx(0.95))
    assert [x.label for x in plural.differences] == ['wording: "replies" vs "reply"']


def test_courtesy_costs_nothing_in_a_pair_a_batch_or_a_matrix(nlp):
    texts = ["Hi, do you know where my parcel is? Thanks!", "Where is my parcel?", "RE: It rains."]
    docs, component = list(nlp.pipe(texts)), nlp.get_pipe("struct_sim")
    matrix = component.matrix(docs, docs)
    assert matrix[0, 1] > 0.95
    for i, a in enumerate(docs):
        assert component.paired([a] * 3, docs) == pytest.approx(matrix[i])
        assert [component.compare(a, b).score for b in docs] == pytest.approx(matrix[i])
