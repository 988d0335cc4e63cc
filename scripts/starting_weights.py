"""Where the fit of the shipped weights starts: probabilities set by judgement, before any data."""

from typing import Any

from spacy_structsim.compare.aligned.conflicts import CONTEXT_FEATURES
from spacy_structsim.compare.aligned.weights import FORMAT, SCALES, Weights, graded_names

TIES = {
    "none": -2.0, "sibling": -2.5, "loose": -1.0, "kind": -0.5, "opposing": -2.0, "spelling": 1.0,
    "synonym": 0.5, "derived": 0.5, "listed": 1.0, "contrast": -3.0, "antonym": 1.0,
    "converse": 2.0, "other_value": -1.0, "user_antonym": 1.0,
}  # fmt: skip

# Log odds that a proposed conflict is real: the rule's own under "", then what each feature adds.
RULES: dict[str, dict[str, float]] = {
    "negation": {"": 2.0, "focus loose": -1.5, "none shared": -2.0, "negative word": -1.5},
    "negating word": {"": -1.0, "other negates": -2.0},
    "moved negation": {"": -0.5},
    "antonym": {"": 2.0, "also said": -1.5},
    "user antonym": {"": 4.0},
    "number": {"": 4.0, "same figure": -5.0, "other kind": -3.0},
    "replacement": {"": 0.0, "tie loose": -1.0},
    "participle": {"": 0.5},
    "label": {"": 1.0},
    "article": {"": 2.0},
    "contrast": {"": 2.5},
    "other name": {"": 2.5, "one holds the other": -3.0, "common word": -1.0},
    "swap": {
        "": 0.5,
        "exchanged": 2.0,
        "plain": 1.0,
        "exchanged roughly": 1.0,
        "displaced afar": -2.0,
        "in a list": -3.0,
        "synonyms": -3.0,
        "reversed": 1.0,
        "displaced": -1.5,
        "surface alone": -1.0,
        "frames 4": 1.0,
    },
    "exchange": {"": 3.0, "plain": 1.0, "in a list": -3.0, "synonyms": -3.0},
    "move": {"": -1.5, "crossed": 1.0},
    "moved count": {"": 1.0, "heads loose": -2.0},
    "changed voice": {"": 2.0},
    "other pronoun": {"": 1.5},
    "changed role": {"": -1.0, "actor/undergoer": 1.5},
    "opposite relation": {"": 3.0},
    "exclusive relation": {"": 1.5, "from/to": 1.0},
    "other relation": {"": -2.5},
    "other modal": {"": 1.5, "necessary/possible": 1.0, "with hypothetical": -2.0},
    "other quantifier": {"": 2.5},
    "other if": {"": 2.5},
    "other question": {"": 1.5, "with what": -2.5, "with whether": -1.5},
    "moved quantifier": {"": 0.0},
    "moved only": {"": 1.5},
    "lone modal": {"": -1.0, "request": -2.0, "hypothetical": -1.0},
    "lone quantifier": {"": -1.5, "only": 1.5, "few": 1.5, "against a number": 2.5},
    "lone if": {"": -1.5, "only if": 1.5},
    "lone question": {"": -0.5, "request": -1.5},
    "lone or": {"": -2.0, "against and": 2.5},
    "tense": {"": -1.0, "future/past": 2.5, "future/present": -0.5},
}
REWORDING = -0.2  # what each step of rewording around a conflict adds, under any rule
USUAL_STEPS = 4  # the odds above are for a conflict with this many
# Chosen on dev data. Lower floors separate changed meanings better, and agree less with raters.
FLOORS = dict.fromkeys(SCALES, 0.49) | {
    "role_swap": 0.35, "direction": 0.35, "antonym": 0.36, "number": 0.42, "entity": 0.47,
    "substitution": 0.47, "other name": 0.47,
}  # fmt: skip


def starting_weights() -> Weights:
    graded: dict[str, Any] = {
        name: dict.fromkeys(keys, 0.0) for name, keys in graded_names().items()
    }
    graded["size"]["power"] = 1.0
    graded["tie"].update(TIES)
    graded["likeness"].update(cosine=4.0, best=1.0, repeated=1.0)
    graded["scale"] = dict.fromkeys(graded["scale"], -0.7)
    graded["power"] = dict.fromkeys(graded["power"], 0.2)
    verdict = {"different_below": 0.4, "conflict_from": 0.6}
    depths = dict.fromkeys(SCALES, 0.7) | {"tense": 0.3, "role_swap": 0.85}
    rules = {
        rule: dict.fromkeys(sorted(CONTEXT_FEATURES), REWORDING)
        | odds
        | {"": odds[""] - USUAL_STEPS * REWORDING}
        for rule, odds in RULES.items()
    }
    return Weights.from_dict(
        {"format": FORMAT, "vectors": "", "verdict": verdict, "depths": depths, "graded": graded}
        | {"rules": rules, "words": {}, "floors": FLOORS}
    )
