"""Core roles and negation scope on the PMB's dev split, beside Boxer's.

python -m benchmarks.structure --data DIR [--counter DRS_parsing/evaluation]
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import spacy
from spacy.tokens import Doc

from benchmarks.pmb import CORE_ROLES, Meaning, Role, Spans, overlap, read_pmb
from spacy_structsim import DRS
from spacy_structsim.structure.drs.build import build_structure
from spacy_structsim.structure.drs.model import read_drs
from spacy_structsim.structure.parse import Parse

SPEAKERS = ("i", "you", "we")  # constants in the PMB, with no span to match


def our_meaning(doc: Doc) -> Meaning:
    """Our structure in the PMB's terms."""
    structure = build_structure(Parse.from_doc(doc))
    concepts = {node.token: node.concept for node in structure.nodes}
    negated = [False]
    for box in structure.boxes[1:]:
        negated.append(box.kind == "not" or negated[box.parent])

    def spans(i: int) -> Spans:
        return frozenset({(doc[i].idx, doc[i].idx + len(doc[i]))})

    roles = [
        (edge.name, spans(edge.head), spans(edge.dependent))
        for edge in structure.edges
        if doc[edge.head].pos_ in ("VERB", "AUX") and concepts.get(edge.dependent) not in SPEAKERS
    ]
    predicates = [(spans(node.token), negated[node.box]) for node in structure.nodes]
    return Meaning(doc.text, roles, predicates, any(negated))


def unmatched(gold: Meaning, guess: Meaning, labelled: bool) -> tuple[list[Role], list[Role]]:
    """The core roles that were missed, and those that were made up. Matching is one to one."""
    missed = [role for role in gold.roles if role[0] in CORE_ROLES]
    wrong = []
    for name, verb, argument in (role for role in guess.roles if role[0] in CORE_ROLES):
        for role in missed:
            if (name == role[0] or not labelled) and overlap(verb, role[1]):  # noqa: SIM102
                if overlap(argument, role[2]):
                    missed.remove(role)
                    break
        else:
            wrong.append((name, verb, argument))
    return missed, wrong


def role_f1(pairs: Iterable[tuple[Meaning, Meaning]], labelled: bool) -> dict[str, float]:
    """F1 for each core role, and for "all"."""
    total: Counter[str] = Counter()
    missed: Counter[str] = Counter()
    wrong: Counter[str] = Counter()
    for gold, guess in pairs:
        core = [role for role in gold.roles if role[0] in CORE_ROLES]
        for counts, roles in zip(
            (total, missed, wrong), (core, *unmatched(gold, guess, labelled)), strict=True
        ):
            counts.update(name for role in roles for name in (role[0], "all"))
    right = {name: total[name] - missed[name] for name in total}
    return {name: 2 * n / (2 * n + missed[name] + wrong[name]) for name, n in right.items()}


def negation_scores(pairs: Iterable[tuple[Meaning, Meaning]]) -> tuple[float, float, int]:
    """Over texts that either side negates: predicates on the right side, whole texts, and count."""
    texts = []
    for gold, guess in pairs:
        if gold.has_negation or guess.has_negation:
            inside = [spans for spans, negated in guess.predicates if negated]
            texts.append(
                [
                    negated == any(overlap(spans, s) for s in inside)
                    for spans, negated in gold.predicates
                ]
            )
    marks = [mark for text in texts for mark in text]
    return sum(marks) / len(marks), sum(map(all, texts)) / len(texts), len(texts)


def our_clauses(docs: list[Doc]) -> str:
    structures = (read_drs(build_structure(Parse.from_doc(doc)), doc[:], DRS) for doc in docs)
    return "\n".join(drs.to_clauses() for drs in structures)


def counter_scores(tools: Path, guess: Path, gold: Path) -> tuple[float, int]:
    """Counter's F1 over all clauses, and how many DRSs its Referee refused."""
    options = ["-f1", guess, "-f2", gold, "-g", tools / "clf_signature.yaml", "-ill", "dummy"]
    command = [sys.executable, tools / "counter.py", *options, "-r", "5"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(re.findall(r"F-score *: ([\d.]+)", output)[-1]), output.count("ill-formed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds pmb/")
    parser.add_argument("--model", default="en_core_web_sm")
    parser.add_argument("--counter", type=Path, help="the folder that holds the PMB's counter.py")
    args = parser.parse_args()
    if args.counter and not (args.counter / "counter.py").is_file():
        parser.error(f"{args.counter} has no counter.py. Give RikVN/DRS_parsing's evaluation/.")
    raw = args.data / "pmb/dev-3.0.0.txt.raw"
    gold = read_pmb(args.data / "pmb/dev-3.0.0.txt", raw)
    nlp = spacy.load(args.model, exclude=["ner"])
    docs = list(nlp.pipe(meaning.text for meaning in gold))
    systems = {
        "ours": [our_meaning(doc) for doc in docs],
        "Boxer": read_pmb(args.data / "pmb/dev-3.0.0.boxer.txt", raw),
    }
    columns = ["labelled", "unlabelled", *CORE_ROLES, "negation: predicates", "negation: texts"]
    print("| | " + " | ".join(columns) + " |\n" + "| --- " * (len(columns) + 1) + "|")
    for name, guesses in systems.items():
        pairs = list(zip(gold, guesses, strict=True))
        labelled = role_f1(pairs, True)
        *negation, count = negation_scores(pairs)
        figures = [labelled["all"], role_f1(pairs, False)["all"]]
        figures += [*(labelled[role] for role in CORE_ROLES), *negation]
        print(f"| {name} | " + " | ".join(f"{x:.3f}" for x in figures) + f" of {count} |")
    if args.counter:
        with tempfile.TemporaryDirectory() as folder:
            ours = Path(folder, "ours.txt")
            ours.write_text(our_clauses(docs), encoding="utf-8")
            for name, path in (("ours", ours), ("Boxer", args.data / "pmb/dev-3.0.0.boxer.txt")):
                score, refused = counter_scores(args.counter, path, raw.with_suffix(""))
                print(f"Counter, {name}: F1 {score:.3f}; {refused} refused", flush=True)


if __name__ == "__main__":
    main()
