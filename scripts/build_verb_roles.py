"""Build lexicon/data/verb_roles.tsv from VerbNet and the PMB's training split.

    python -m scripts.build_verb_roles --data DIR --verbnet NLTK_DATA/corpora/verbnet3

Our rules find each argument's slot in the training texts, and the gold clauses give its role. For
each slot, a logistic model learns the role from the verb, its VerbNet classes and frames, its
WordNet classes and the kind of argument. Its choices for every verb in VerbNet and WordNet are the
table.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import spacy
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from spacy.tokens import Doc

from benchmarks.pmb import CORE_ROLES, Meaning, overlap, read_pmb
from spacy_structsim.lexicon.wordlists import DATA, word_table
from spacy_structsim.lexicon.wordnet import load_wordnet
from spacy_structsim.structure.drs.build import draft_structures
from spacy_structsim.structure.drs.clauses import is_stative
from spacy_structsim.structure.drs.referents import argument_kind
from spacy_structsim.structure.drs.roles import ANIMATE, DEFAULT_ROLES, KINDS, THING
from spacy_structsim.structure.parse import Parse

# The PMB's other roles, by our names. An example with a rarer one is left out.
OTHER_ROLES = {
    "pivot": "pivot", "causer": "causer", "co-theme": "co-theme", "co-patient": "co-theme",
    "co-agent": "co-agent", "result": "result", "product": "result", "topic": "topic",
    "source": "source", "destination": "destination", "goal": "destination",
    "location": "location", "path": "path", "value": "value", "asset": "value",
    "duration": "value", "beneficiary": "beneficiary", "instrument": "instrument",
}  # fmt: skip
ROLE_PREPOSITIONS = ("to", "at", "for", "about", "of", "on", "with", "from", "in", "into")
FITTED = ("sole", "subject", "object", *ROLE_PREPOSITIONS)
# These three were chosen on dev.
STRENGTH = 1.5  # the inverse of the penalty on weights
VERBNET_WEIGHT = 0.2  # of a VerbNet frame, against one gold example
# The other roles together win with this multiple of the best core role's odds: the first where most
# of the verb's own examples have one, and else the second.
OTHER_MARGINS = 0.6, 3.0
DEICTICS = word_table("pmb", "deictics")
Example = tuple[str, str, int, str]  # verb, slot, kind of argument, role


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


def examples(meaning: Meaning, doc: Doc) -> Iterator[Example]:
    """The text's gold roles. A preposition may have "", and so may a passive that is no state."""
    ((draft, _),) = draft_structures([Parse.from_doc(doc)])
    for name, head, dependent, _, slot in draft.edges:
        if name == "bearer" and slot == "sole":
            continue
        if slot not in FITTED and slot != "indirect":
            continue
        ends = [draft.referent(head), draft.referent(dependent)]
        verb, argument = (frozenset({(doc[i].idx, doc[i].idx + len(doc[i]))}) for i in ends)
        concept, deictic = draft.concepts[ends[0]], DEICTICS.get(draft.concepts[ends[1]])
        gold = [
            (role, overlap(argument, x)) for role, y, x in meaning.roles if overlap(verb, y)
        ] + [(role, x == deictic) for role, y, x in meaning.deictic_roles if overlap(verb, y)]
        role = next((role for role, is_ours in gold if is_ours), "")
        kind = argument_kind(draft, dependent)
        if slot == "object" and head in draft.passives and is_stative(draft, head):
            yield concept, "state", THING, "" if gold else "bearer"
        if role in CORE_ROLES:
            yield concept, slot, kind, role
        elif slot in ROLE_PREPOSITIONS:
            if not deictic or role:
                yield concept, slot, kind, ""
        elif role in OTHER_ROLES:
            yield concept, slot, kind, OTHER_ROLES[role]


class Verbs:
    """Every verb's features, as the rows of sparse matrices."""

    def __init__(self, verbnet: Path, seen: Iterable[str]) -> None:
        self.classes = read_verbnet(verbnet)
        self.wordnet = wordnet = load_wordnet()
        synsets = (i for i in range(len(wordnet)) if wordnet.lexname(i).startswith("verb."))
        words = {word for i in synsets for word in wordnet.words(i) if word.count(" ") < 2}
        self.names = sorted(words | self.classes.keys() | set(seen))
        self.rows = {verb: i for i, verb in enumerate(self.names)}
        fine, coarse = zip(*map(self._features, self.names), strict=True)
        self.fine, self.coarse = (DictVectorizer().fit_transform(x) for x in (fine, coarse))

    def _classes(self, verb: str) -> list[tuple[str, dict[str, str]]]:
        return self.classes.get(verb) or self.classes.get(verb.split(" ")[0], [])

    def _features(self, verb: str) -> tuple[dict[str, float], dict[str, float]]:
        """Those that hold for any argument, and those that are crossed with its kind."""
        stem, wordnet = verb.split(" ")[0], self.wordnet
        fine = defaultdict(float, {f"stem {stem}": 1.0, f"verb {verb}": 1.0})
        coarse = defaultdict(float, {"any": 1.0, f"verb {verb}": 0.7})
        for name, _ in (classes := self._classes(verb)):
            fine[f"class {name}"] += 1.5 / len(classes)
        senses = wordnet.senses(verb, "v") or wordnet.senses(stem, "v")
        for weight, sense in zip((1.0, 0.4), senses, strict=False):
            coarse[wordnet.lexname(sense)] += 0.7 * weight
            for synset in (sense, *wordnet.hypernyms(sense)):
                fine[f"synset {synset}"] += 0.7 * weight
        return fine, coarse

    def table(self, slot: str) -> sparse.csr_array:
        """One block of all the verbs for each kind of argument."""
        frames = []
        for classes in map(self._classes, self.names):
            counts = Counter(slots.get(slot, "none") for _, slots in classes)
            frames.append({role: count / len(classes) for role, count in counts.items()})
        roles = DictVectorizer().fit_transform(frames)
        # A preposition's roles are few, and particular to the verb.
        fine = self.fine * (1.0 if slot in DEFAULT_ROLES else 1.5)
        crossed = sparse.hstack([self.coarse, roles])
        is_animate = [[kind == ANIMATE, kind != ANIMATE] for kind in KINDS]
        table = sparse.hstack([
            sparse.kron(np.ones((len(KINDS), 1)), sparse.hstack([fine, crossed]), "csr"),
            sparse.kron(np.array(is_animate, float), crossed, "csr"),
            sparse.kron(0.7 * np.eye(len(KINDS)), crossed, "csr"),
        ]).tocsr()  # fmt: skip
        table.indices, table.indptr = table.indices.astype("int32"), table.indptr.astype("int32")
        return table

    def listed_examples(self, slot: str) -> Iterator[Example]:
        """The core roles on which all of a verb's VerbNet classes agree."""
        for verb, classes in self.classes.items() if slot in (*DEFAULT_ROLES, "to", "at") else ():
            roles = {slots.get(slot) for _, slots in classes}
            if len(roles) == 1 and (role := roles.pop()) in CORE_ROLES:
                yield verb, slot, THING if slot == "object" else ANIMATE, str(role)


def fit(verbs: Verbs, slot: str, seen: list[Example]) -> tuple[list[str], np.ndarray]:
    """The roles, and their odds by kind of argument and verb. Each is fitted against the rest."""
    gold = [example for example in seen if example[1] == slot]
    listed = list(verbs.listed_examples(slot))
    table = verbs.table(slot)
    rows = table[[kind * len(verbs.names) + verbs.rows[v] for v, _, kind, _ in gold + listed]]
    labels = np.array([example[3] for example in gold + listed])
    weights = [1.0] * len(gold) + [VERBNET_WEIGHT] * len(listed)
    roles = sorted({*labels.tolist(), DEFAULT_ROLES.get(slot, "")})

    def odds_of(wanted: np.ndarray) -> np.ndarray:
        if wanted.all() or not wanted.any():
            return np.full(table.shape[0], float(wanted.all()))
        model = LogisticRegression(
            C=STRENGTH, solver="liblinear", dual=True, random_state=0, tol=0.01, max_iter=1000
        )
        return model.fit(rows, wanted, weights).predict_proba(table)[:, 1]

    odds = np.stack([odds_of(labels == role) for role in roles], -1)
    # The other roles are each too rare to be judged alone, so they share the odds of their group.
    is_other = ~np.isin(roles, CORE_ROLES)
    shares = odds[:, is_other] / (odds[:, is_other].sum(-1, keepdims=True) + 1e-9)
    odds[:, is_other] = shares * odds_of(~np.isin(labels, CORE_ROLES))[:, None]
    return roles, odds.reshape(len(KINDS), len(verbs.names), len(roles))


def choose(
    roles: list[str], odds: np.ndarray, margins: np.ndarray, taken: np.ndarray | None
) -> np.ndarray:
    """The role for each kind and verb, but none that an earlier slot of the verb has `taken`."""
    if taken is not None:
        odds = odds * np.stack([(taken != role).all(0) for role in roles], -1)
        odds = odds * np.array([role != "agent" for role in roles])
    is_core = np.isin(roles, CORE_ROLES)
    core, other = odds * is_core, odds * ~is_core
    is_other = other.sum(-1) >= margins * core.max(-1)
    return np.array(roles, object)[np.where(is_other, other.argmax(-1), core.argmax(-1))]


def mostly(seen: list[Example], slot: str, roles: set[str]) -> set[str]:
    """The verbs that have one of these roles in most of their examples of the slot."""
    votes: Counter[str] = Counter()
    for verb, _, _, role in (example for example in seen if example[1] == slot):
        votes[verb] += 1 if role in roles else -1
    return set(+votes)


def build(seen: list[Example], verbnet: Path) -> dict[str, list[str]]:
    """Each verb's cells, but for those that hold the default."""
    verbs = Verbs(verbnet, (example[0] for example in seen))
    chosen: dict[str, np.ndarray] = {}
    for slot in FITTED:
        earlier = {"sole": None, "subject": None, "object": "subject"}.get(slot, "sole")
        # The commonest kinds of argument speak for the earlier slot.
        kinds = {"subject": [ANIMATE, THING], "sole": [ANIMATE]}
        taken = None if earlier is None else chosen[earlier][kinds[earlier]]
        attested = (
            mostly(seen, slot, {*OTHER_ROLES.values()}) if slot in DEFAULT_ROLES else verbs.rows
        )
        margins = np.array([OTHER_MARGINS[verb not in attested] for verb in verbs.names])
        found = chosen[slot] = choose(*fit(verbs, slot, seen), margins, taken)
        if slot == "object":
            found[1:][found[1:] == "recipient"] = "theme"
            found[:, (taken == "stimulus").all(0)] = "experiencer"
        elif slot in ROLE_PREPOSITIONS:
            found[1:][found[1:] == "recipient"] = ""  # a place receives nothing: "sent it to Paris"
    rows: dict[str, list[str]] = {verb: [] for verb in verbs.names}
    for slot, found in chosen.items():
        for i in np.flatnonzero((found != DEFAULT_ROLES.get(slot, "")).any(0)):
            roles = found[:, i].tolist()
            while len(roles) > 1 and roles[-1] == roles[-2]:
                roles.pop()
            rows[verbs.names[i]].append(f"{slot}={'/'.join(roles)}")
    # These are too few to generalise from, so a verb has them only if most of its own examples do.
    for slot, role in (("state", "bearer"), ("indirect", "beneficiary")):
        for verb in mostly(seen, slot, {role}):
            rows[verb].append(f"{slot}={role}")
    return rows


def write(rows: dict[str, list[str]]) -> None:
    with (DATA / "verb_roles.tsv").open("w", encoding="utf-8") as file:
        file.write("# Built by scripts/build_verb_roles.py from VerbNet 3.3 and the PMB 2.2.0.\n")
        for verb, cells in rows.items():
            stem = verb.split(" ")[0]
            if cells != (rows.get(stem, []) if stem != verb else []):
                file.write(f"{verb}\t{' '.join(cells)}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds pmb/")
    parser.add_argument("--verbnet", type=Path, required=True, help="VerbNet 3.3's XML files")
    args = parser.parse_args()
    pmb = args.data / "pmb"
    dev = set((pmb / "dev-3.0.0.txt.raw").read_text(encoding="utf-8").splitlines())
    train = read_pmb(pmb / "train-2.2.0.txt", pmb / "train-2.2.0.txt.raw")
    train = [meaning for meaning in train if meaning.text not in dev]
    docs = spacy.load("en_core_web_sm", exclude=["ner"]).pipe(meaning.text for meaning in train)
    seen = [x for meaning, doc in zip(train, docs, strict=True) for x in examples(meaning, doc)]
    rows = build(seen, args.verbnet)
    write(rows)
    print(f"{len(seen)} examples, {len(rows)} verbs")


if __name__ == "__main__":
    main()
