"""A conflict added to a text never raises its `aligned` score against the text that it restates."""

import random

import pytest

PEOPLE = ["the nurse", "the farmer", "a student", "the manager", "the old pilot", "my neighbour"]
NAMES = ["Ann", "Robert", "Maria", "Chen", "Google", "Oxfam"]
THINGS = ["books", "tickets", "boxes", "chairs", "laptops"]
VERBS = [("sold", "sell", "sold"), ("gave", "give", "given"), ("sent", "send", "sent")]
OPPOSITES = [("cheap", "expensive"), ("new", "old"), ("heavy", "light"), ("clean", "dirty")]
ENDS = ["", " on Monday", " after the meeting", ", according to the report", " and went home"]
FRAMES = [
    "{giver} {past} {count} {quality} {things} to {taker}{end}.",
    "{giver} {past} {taker} {count} {quality} {things}{end}.",
    "{count} {quality} {things} were {participle} to {taker} by {giver}{end}.",
    "It was {giver} who {past} {count} {quality} {things} to {taker}{end}.",
    "We heard that {giver} {past} {count} {quality} {things} to {taker}{end}.",
]
CONFLICTS = {
    "negation": lambda x: {"past": "did not " + x["base"], "participle": "not " + x["participle"]},
    "number": lambda x: {"count": x["count"] + 7},
    "swap": lambda x: {"giver": x["taker"], "taker": x["giver"]},
    "antonym": lambda x: {"quality": x["opposite"]},
    "name": lambda x: {"taker": x["stranger"]},
}


def say(frame, facts):
    text = frame.format(**facts)
    return text[0].upper() + text[1:]


def ladders(seed, count):
    """A text; a retelling in any frame and with any ending; and that with ever more conflicts."""
    rng = random.Random(seed)
    for _ in range(count):
        facts = {
            "giver": rng.choice(PEOPLE),
            "count": rng.randint(2, 90),
            "things": rng.choice(THINGS),
            "end": rng.choice(ENDS),
            **dict(zip(("taker", "stranger"), rng.sample(NAMES, 2), strict=True)),
            **dict(zip(("past", "base", "participle"), rng.choice(VERBS), strict=True)),
            **dict(zip(("quality", "opposite"), rng.choice(OPPOSITES), strict=True)),
        }
        first, second = rng.choices(FRAMES, k=2)
        text, facts = say(first, facts), {**facts, "end": rng.choice(ENDS)}
        # A new name in a swapped role would undo the swap, so each ladder has one of the two.
        kinds = [*rng.sample(["negation", "number", "antonym"], 3), rng.choice(["swap", "name"])]
        rng.shuffle(kinds)
        rungs = [say(second, facts)]
        for kind in kinds:
            facts = {**facts, **CONFLICTS[kind](facts)}
            rungs.append(say(second, facts))
        yield text, rungs, kinds


def steps(nlp, seed, count):
    """For each added conflict: its kind, how many came before, the rise in score, and the texts."""
    sim = nlp.get_pipe("struct_sim")
    for text, rungs, kinds in ladders(seed, count):
        scores = sim.matrix([nlp(text)], nlp.pipe(rungs))[0]
        for n, kind in enumerate(kinds):
            yield kind, n, scores[n + 1] - scores[n], (text, *rungs[n : n + 2])


def test_adding_a_conflict_never_raises_the_score(nlp):
    found = list(steps(nlp, 0, 100))
    assert [step for step in found if step[1] < 2 and step[2] > 1e-9] == []
    # Two conflicts leave a score at its floor, where a changed parse can move it a little.
    assert [step for step in found if step[2] > 0.02] == []


@pytest.mark.parametrize("kind", CONFLICTS)
def test_a_conflict_lowers_the_score_of_a_retelling(nlp, kind):
    rises = [rise for name, n, rise, _ in steps(nlp, 2, 40) if name == kind and n == 0]
    assert max(rises) < 0


if __name__ == "__main__":
    import spacy_structsim

    found = list(steps(spacy_structsim.load(), 1, 1000))
    for label, before in (("first", [0]), ("second", [1]), ("later", [2, 3])):
        rises = [rise for _, n, rise, _ in found if n in before]
        print(
            f"{label}: {sum(x > 1e-6 for x in rises)} of "
            f"{len(rises)} rose, by at most {max(0, *rises):.3f}"
        )
