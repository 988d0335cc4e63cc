"""Parse a data set once per pipeline, and keep the parses on disk."""

import sys
from hashlib import sha256
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from benchmarks.datasets import Pairs
from spacy_structsim.atomic import atomic_file
from spacy_structsim.structure.drs.structure import RULES_VERSION

__all__ = ["DEFAULT_CACHE", "parse_pairs"]

DEFAULT_CACHE = Path(__file__).parent.parent / ".cache" / "parses"


def parse_pairs(
    nlp: Language, pairs: Pairs, cache: Path = DEFAULT_CACHE, links_parser: str = "spacy"
) -> tuple[list[Doc], list[Doc]]:
    """Both sides as Docs. Of what we derive only Link Grammar's links are kept, being slow."""
    texts = list(dict.fromkeys([*pairs.a, *pairs.b]))
    digest = sha256("\0".join([*nlp.pipe_names, *texts]).encode()).hexdigest()[:12]
    stem = f"{pairs.name}-{nlp.meta['name']}-{nlp.meta['version']}-{digest}"
    docs = _load(cache / f"{stem}.spacy", nlp)
    if docs is None:
        print(f"Parsing {pairs.name} with {nlp.meta['name']}", file=sys.stderr)
        docs = _save(cache / f"{stem}.spacy", nlp, DocBin(docs=nlp.pipe(texts, batch_size=128)))
    if links_parser != "spacy":
        path = cache / f"{stem}-{links_parser}-{RULES_VERSION}.spacy"
        linked = _load(path, nlp)
        if linked is None:
            print(f"Linking {pairs.name} with {links_parser}", file=sys.stderr)
            links = nlp.create_pipe("struct_links", config={"parser": links_parser})
            linked = _save(path, nlp, DocBin(store_user_data=True, docs=map(links, docs)))
        docs = linked
    by_text = dict(zip(texts, docs, strict=True))
    return [by_text[text] for text in pairs.a], [by_text[text] for text in pairs.b]


def _load(path: Path, nlp: Language) -> list[Doc] | None:
    return list(DocBin().from_disk(path).get_docs(nlp.vocab)) if path.is_file() else None


def _save(path: Path, nlp: Language, docs: DocBin) -> list[Doc]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(path) as file:
        file.write(docs.to_bytes())
    return list(docs.get_docs(nlp.vocab))
