"""Record what later releases must keep.

python -m tests.promises.record interface         list this release's names in interface.json
python -m tests.promises.record samples NAME      store samples, as this release writes them
python -m tests.promises.record contextual NAME   the same for contextual
python -m tests.promises.record cache NAME        the same for the LangChain cache
python -m tests.promises.record groups NAME       the same for an index with groups
python -m tests.promises.record tuned NAME        the same for a tuned judge
"""

import json
import os
import sys
from pathlib import Path
from unittest.mock import patch

import spacy
from spacy.tokens import DocBin

import spacy_structsim
from spacy_structsim.jobs.corpus import neighbours
from tests.promises import sample_cache, sample_groups, sample_tuned, samples
from tests.promises.interface import describe
from tests.promises.sample_texts import PARSES, build

HERE = Path(__file__).resolve().parent
THINGS = ["car", "door", "house", "shirt", "boat", "chair", "box", "lamp", "wall", "bag", "cup"]


def record_interface():
    text = json.dumps(describe(), indent=1, sort_keys=True)
    (HERE / "interface.json").write_text(text + "\n", "utf-8")


def write_index(nlp, path):
    samples.new_index(nlp).to_disk(path)


def rated_pairs():
    a = [f"The big red {thing} is here." for thing in THINGS]
    b = [x.replace("red", words) for words in ("green", "red wooden") for x in a]
    return a * 2, b, [5] * len(a) + [2] * len(a)


def record_samples(name):
    folder = samples.FOLDER / name
    folder.mkdir(parents=True)  # never over an earlier release's
    os.chdir(folder)
    nlp = spacy_structsim.load()
    write_index(nlp, "index")
    with patch.object(neighbours, "EXACT", 0):  # as a large index is written
        write_index(nlp, "index_with_graph")

    spacy_structsim.fit(nlp, *rated_pairs(), held_out=0).to_disk("fitted.json")

    blank = spacy.blank("en")
    block = {"weights": "fitted.json", **samples.SYNONYMS}
    blank.add_pipe("struct_sim", config={"aligned": block})
    blank.to_disk("component", exclude=samples.NOT_OURS)
    Path("fitted.json").rename("weights.json")  # the component must do without its file

    blank = spacy.blank("en")
    blank.add_pipe("struct_drs")
    blank.add_pipe("struct_links")
    blank.add_pipe("struct_sim", config={"aligned": samples.TERM_WEIGHTS})
    docs = blank.pipe(build(blank.vocab, key) for key in PARSES)
    DocBin(store_user_data=True, docs=docs).to_disk("docs.spacy")


def record_contextual(name):
    folder = samples.CONTEXTUAL / name
    folder.mkdir(parents=True)  # never over an earlier release's
    os.chdir(folder)
    nlp = spacy_structsim.load(method="contextual")
    write_index(nlp, "index")
    spacy_structsim.fit(nlp, *rated_pairs(), held_out=0).to_disk("fitted.json")
    blank = spacy.blank("en")
    block = {"weights": "fitted.json", "encoder": {"@misc": "structsim.OnnxEncoder.v1"}}
    blank.add_pipe("struct_sim", config={"method": "contextual", "contextual": block})
    blank.to_disk("component", exclude=samples.NOT_OURS)
    Path("fitted.json").rename("weights.json")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["interface"]:
            record_interface()
        case ["samples", name]:
            record_samples(name)
        case ["contextual", name]:
            record_contextual(name)
        case ["cache", name]:
            sample_cache.write(sample_cache.FOLDER / name, spacy_structsim.load())
        case ["groups", name]:
            sample_groups.write(sample_groups.FOLDER / name, spacy_structsim.load())
        case ["tuned", name]:
            sample_tuned.write(sample_tuned.FOLDER / name)
        case _:
            sys.exit(__doc__)
