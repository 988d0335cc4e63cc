"""The entry points. Every spaCy pipeline imports this module, so it imports next to nothing.

Settings are typed `Any`, so that a wrong one reaches our own checks, which name the fix.
"""

from inspect import Parameter, Signature, signature
from typing import Any

from spacy.language import Language
from spacy.util import registry

from spacy_structsim.errors import MissingFolderError
from spacy_structsim.pipeline.extensions import register_extensions
from spacy_structsim.pipeline.settings import DEFAULT_METHOD, METHODS

__all__ = [
    "DEFAULT_METHOD",
    "make_gensim_vectors",
    "make_onnx_encoder",
    "make_onnx_judge",
    "make_spacy_vectors",
    "make_struct_drs",
    "make_struct_links",
    "make_struct_sim",
    "make_wordllama_vectors",
]

_REQUIRES = ["token.dep", "token.head"]

register_extensions()


@Language.factory(
    "struct_drs", requires=_REQUIRES, assigns=["doc._.struct_drs", "doc._.struct_relations"]
)
def make_struct_drs(nlp: Language, name: str) -> Any:
    """Attach the DRS and its relations."""
    from spacy_structsim.pipeline.components import StructDrs

    return StructDrs(nlp, name)


@Language.factory(
    "struct_links",
    default_config={"parser": "spacy"},
    requires=_REQUIRES,
    assigns=["doc._.struct_links"],
)
def make_struct_links(nlp: Language, name: str, parser: Any) -> Any:
    """Attach links, mapped from spaCy's parse or found by Link Grammar."""
    from spacy_structsim.pipeline.components import StructLinks

    return StructLinks(nlp, name, parser=parser)


def _with_method_blocks(factory: Any) -> Any:
    """spaCy takes a factory's settings from its signature, so name each method's block there."""
    *own, _ = signature(factory).parameters.values()
    blocks = [Parameter(name, Parameter.KEYWORD_ONLY, annotation=Any) for name in METHODS]
    factory.__signature__ = Signature([*own, *blocks], return_annotation=Any)
    return factory


@Language.factory(
    "struct_sim",
    default_config={
        "method": DEFAULT_METHOD,
        "vectors": {"@misc": "structsim.WordLlamaVectors.v1"},
        "hook": True,
        **{name: {} for name in METHODS},
    },
    requires=_REQUIRES,
    assigns=["doc._.struct_similarity", "doc._.struct_coverage", "doc._.struct_compare"],
)
@_with_method_blocks
def make_struct_sim(
    nlp: Language, name: str, method: Any, vectors: Any, hook: Any, **blocks: Any
) -> Any:
    """Compare Docs and Spans by their structure."""
    from spacy_structsim.pipeline.components import StructSim

    return StructSim(nlp, name, method=method, vectors=vectors, hook=hook, blocks=blocks)


@registry.misc("structsim.WordLlamaVectors.v1")
def make_wordllama_vectors() -> Any:
    """The table that ships inside the `wordllama` package."""
    from spacy_structsim.lexicon.vectors import WordLlamaVectors

    return WordLlamaVectors()


@registry.misc("structsim.SpacyVectors.v1")
def make_spacy_vectors() -> Any:
    """The static vectors of the pipeline that the component is added to."""
    from spacy_structsim.lexicon.vectors import SpacyVectors

    return SpacyVectors()


@registry.misc("structsim.GensimVectors.v1")
def make_gensim_vectors(path: Any, format: Any = "auto", limit: Any = None) -> Any:
    """A word2vec, GloVe, fastText or gensim file."""
    from spacy_structsim.lexicon.vector_files import GensimVectors

    return GensimVectors(path, format=format, limit=limit)


@registry.misc("structsim.OnnxEncoder.v1")
def make_onnx_encoder(
    model: Any = None, revision: Any = None, providers: Any = None, threads: Any = None
) -> Any:
    """A sentence encoder, by its name on the Hugging Face Hub or its folder."""
    from spacy_structsim.models.encoder import DEFAULT_ENCODER, OnnxEncoder

    name = DEFAULT_ENCODER if model is None else model
    return OnnxEncoder(name, revision=revision, providers=providers, threads=threads)


@registry.misc("structsim.OnnxJudge.v1")
def make_onnx_judge(
    model: Any = None, revision: Any = None, providers: Any = None, threads: Any = None
) -> Any:
    """An entailment judge, by its name on the Hugging Face Hub or its folder."""
    from spacy_structsim.models.judge import DEFAULT_JUDGE, OnnxJudge

    name = DEFAULT_JUDGE if model is None else model
    try:
        return OnnxJudge(name, revision=revision, providers=providers, threads=threads)
    except MissingFolderError:  # a saved pipeline may yet bring its content
        return OnnxJudge(providers=providers, threads=threads).carrying(str(name), {})
