"""Build lexicon/data/verb_roles.tsv from VerbNet and the PMB's training split.

    python -m scripts.build_verb_roles --data DIR --verbnet NLTK_DATA/corpora/verbnet3

Our rules find each argument's slot in the training texts, and the gold clauses give its role. A
logistic model learns the role from the verb, its VerbNet classes and frames, its WordNet class
and the argument's animacy. Its choices for every verb in VerbNet and WordNet are the table.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import spacy
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.pmb import CORE_ROLES, Meaning, overlap, read_pmb
from spacy_structsim.lexicon.wordlists import DATA
from spacy_structsim.lexicon.wordnet import load_wordnet
from spacy_structsim.structure.drs.build import draft_structures
from spacy_structsim.structure.drs.referents import is_animate
from spacy_structsim.structure.drs.roles import DEFAULT_ROLES
from spacy_structsim.structure.parse import Parse

# The other roles that a subject or object can have. Rarer ones count as the slot's default.
OTHER_ROLES = {
    "sole": {"pivot": "pivot"},
    "subject": {"pivot": "pivot", "causer": "causer"},
    "object": {
        "co-theme": "co-theme", "co-agent": "co-agent", "result": "result", "product": "result",
        "topic": "topic", "source": "source", "destination": "destination", "goal": "destination",
        "location": "location", "value": "value", "asset": "value", "beneficiary": "beneficiary",
    },
}  # fmt: skip
OTHER_MARGIN = 0.6  # the odds that another role needs, to displace the likeliest core role
VERBNET_WEIGHT = 0.1  # of a VerbNet frame, against one gold example
ROLE_PREPOSITIONS = ("to", "at", "for", "about", "of", "on", "with", "from", "in", "into")
Example = tuple[str, str, bool, str]  # verb, slot, animate, role


def read_verbnet(folder: Path) -> dict[str, list[tuple[str, dict[str, str]]]]:
    """For each verb, its classes: the name, and the role of each slot."""
    verbs = defaultdict(list)
    for path in sorted(folder.glob("*.xml")):
        root = ElementTree.parse(path).getroot()
        pending: list[tuple[ElementTree.Element, dict[str, str]]] = [(root, {})]
        for element, inherited in pending:
            slots = dict(inherited)
            for syntax in element.findall("FRAMES/FRAME/SYNTAX"):
                for slot, role in frame_slots(syntax):
                    slots.setdefault(slot, role.lower().lstrip("?"))
            for member in element.findall("MEMBERS/MEMBER"):
                verb = member.attrib["name"].replace("_", " ").replace("-", " ")
                verbs[verb].append((root.attrib["ID"], slots))
            pending += [(child, slots) for child in element.findall("SUBCLASSES/VNSUBCLASS")]
    return verbs


def frame_slots(syntax: ElementTree.Element) -> Iterator[tuple[str, str]]:
    parts = [(part.tag, part.get("value", "")) for part in syntax]
    if [tag for tag, _ in parts[:2]] != ["NP", "VERB"]:
        return
    objects = []
    for tag, value in parts[2:4]:
        if tag != "NP":
            break
        objects.append(value)
    yield "subject" if objects else "sole", parts[0][1]
    yield from zip(("object", "indirect"), reversed(objects), strict=False)
    for (tag, words), (next_tag, role) in pairwise(parts):
        if (tag, next_tag) == ("PREP", "NP"):
            yield from ((word, role) for word in words.split())


def examples(meanings: list[Meaning]) -> Iterator[Example]:
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    for meaning, doc in zip(meanings, nlp.pipe(m.text for m in meanings), strict=True):
        ((draft, _),) = draft_structures([Parse.from_doc(doc)])
        for _, head, dependent, _, slot in draft.edges:
            if slot not in OTHER_ROLES and slot not in ROLE_PREPOSITIONS:
                continue
            verb, argument = (
                frozenset({(doc[i].idx, doc[i].idx + len(doc[i]))})
                for i in map(draft.referent, (head, dependent))
            )
            for name, gold_verb, gold_argument in meaning.roles:
                if overlap(verb, gold_verb) and overlap(argument, gold_argument):
                    role = name if name in CORE_ROLES else OTHER_ROLES.get(slot, {}).get(name, "")
                    if role or slot in ROLE_PREPOSITIONS:
                        concept = draft.concepts[draft.referent(head)]
                        yield concept, slot, is_animate(draft, dependent), role
                    break


class Features:
    def __init__(self, verbnet: Path) -> None:
        self.classes = read_verbnet(verbnet)
        self.wordnet = load_wordnet()

    def __call__(self, verb: str, slot: str, animate: bool) -> dict[str, float]:
        stem = verb.split(" ")[0]
        keys = [slot, f"{slot} {animate}", f"{slot} stem {stem}", f"{slot} verb {verb}"]
        found = defaultdict(float, dict.fromkeys(keys, 1.0))
        found[f"{slot} {animate} verb {verb}"] = 0.5
        if slot in ROLE_PREPOSITIONS:
            found[f"{slot} verb {verb}"] = 3.0  # such uses are few, and particular to the verb
        classes = self.classes.get(verb) or self.classes.get(stem, [])
        for name, slots in classes:
            role = slots.get(slot, "none")
            kind = slot if slot in DEFAULT_ROLES else "preposition"
            for key in (f"{slot} class {name}", f"{kind} frame {role}", f"{kind} {animate} {role}"):
                found[key] += 1.5 / len(classes)
        senses = self.wordnet.senses(verb, "v") or self.wordnet.senses(stem, "v")
        for weight, sense in zip((1.0, 0.4), senses, strict=False):
            found[f"{slot} {animate} {self.wordnet.lexname(sense)}"] += weight
            for synset in (sense, *self.wordnet.hypernyms(sense)):
                found[f"{slot} synset {synset}"] += 0.7 * weight
        return dict(found)

    def listed_examples(self) -> Iterator[Example]:
        """The core roles on which all of a verb's VerbNet classes agree."""
        for verb, classes in self.classes.items():
            for slot in (*OTHER_ROLES, "to", "at"):
                roles = {slots.get(slot) for _, slots in classes}
                if len(roles) == 1 and (role := roles.pop()) in CORE_ROLES:
                    yield verb, slot, True, str(role)
                    yield verb, slot, False, str(role)

    def verbs(self) -> set[str]:
        wordnet = self.wordnet
        synsets = (i for i in range(len(wordnet)) if wordnet.lexname(i).startswith("verb."))
        words = {word for i in synsets for word in wordnet.words(i) if word.count(" ") < 2}
        return words | self.classes.keys()


def choose(odds: dict[str, float], slot: str, taken: list[str]) -> str:
    """The slot's role. No two arguments share one: `taken` has those of the verb's other slots."""
    core = [role for role in CORE_ROLES if role not in taken and (role != "agent" or not taken)]
    if slot in ROLE_PREPOSITIONS:
        best = max(core, key=odds.__getitem__)
        return best if odds[""] < min(0.5, 1.3 * odds[best]) else ""
    if slot == "object" and set(taken) == {"stimulus"}:
        return "experiencer"
    best = max(odds, key=odds.__getitem__)
    if best in OTHER_ROLES[slot].values() and odds[best] > OTHER_MARGIN:
        return best
    return max(core, key=odds.__getitem__)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds pmb/")
    parser.add_argument("--verbnet", type=Path, required=True, help="VerbNet 3.3's XML files")
    args = parser.parse_args()
    pmb = args.data / "pmb"
    dev = set((pmb / "dev-3.0.0.txt.raw").read_text(encoding="utf-8").splitlines())
    train = read_pmb(pmb / "train-2.2.0.txt", pmb / "train-2.2.0.txt.raw")
    seen = list(examples([meaning for meaning in train if meaning.text not in dev]))
    features, vectorizer = Features(args.verbnet), DictVectorizer()
    listed = list(features.listed_examples())
    table = vectorizer.fit_transform(features(*example[:3]) for example in seen + listed)
    weights = [1.0] * len(seen) + [VERBNET_WEIGHT] * len(listed)
    model = LogisticRegression(C=3, max_iter=1000)
    model.fit(table, [example[3] for example in seen + listed], sample_weight=weights)

    verbs = sorted(features.verbs() | {example[0] for example in seen})
    rows: dict[str, list[str]] = {verb: [] for verb in verbs}
    subjects: dict[tuple[str, str], list[str]] = {}
    for slot in (*OTHER_ROLES, *ROLE_PREPOSITIONS):
        sides = [
            model.predict_proba(vectorizer.transform(features(v, slot, animate) for v in verbs))
            for animate in (True, False)
        ]
        for verb, *both in zip(verbs, *sides, strict=True):
            taken = subjects.get((verb, "subject" if slot == "object" else "sole"), [])
            taken = [] if slot == "subject" else taken
            roles = [choose(dict(zip(model.classes_, p, strict=True)), slot, taken) for p in both]
            subjects[verb, slot] = roles if slot == "subject" else roles[:1]
            if slot in ROLE_PREPOSITIONS and roles[1] == "recipient":
                roles[1] = ""  # a place receives nothing: "sent it to Paris"
            cell = "/".join(dict.fromkeys(roles))
            if cell != DEFAULT_ROLES.get(slot, ""):
                rows[verb].append(f"{slot}={cell}")
    with (DATA / "verb_roles.tsv").open("w", encoding="utf-8") as file:
        file.write("# Built by scripts/build_verb_roles.py from VerbNet 3.3 and the PMB 2.2.0.\n")
        for verb, cells in rows.items():
            stem = verb.split(" ")[0]
            if cells != (rows.get(stem, []) if stem != verb else []):
                file.write(f"{verb}\t{' '.join(cells)}\n")
    print(f"{len(seen)} examples, {len(verbs)} verbs")


if __name__ == "__main__":
    main()
