"""From the settings that two Docs carry to the scorer that compares them."""

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_structsim.errors import SettingsError
from spacy_structsim.lexicon.vectors import SpacyVectors, Vectors, WordLlamaVectors
from spacy_structsim.pipeline.factories import DEFAULT_METHOD
from spacy_structsim.pipeline.files import file_settings, model_settings
from spacy_structsim.pipeline.passage import DocPassage, users_passages
from spacy_structsim.pipeline.scorer import Scorer, live_scorers
from spacy_structsim.pipeline.settings import Settings

__all__ = ["resolve_pair"]

_DEFAULT_KEY = Settings(DEFAULT_METHOD, WordLlamaVectors.name, {}).to_json()


def resolve_pair(text: Doc | Span, other: object) -> tuple[Scorer, DocPassage, DocPassage]:
    """Two passages, and the scorer for the settings that their Docs carry."""
    a, b = users_passages([text, other])
    key_a, key_b = a.record.get("settings"), b.record.get("settings")
    if key_a and key_b and not _agree(key_a, key_b):
        raise SettingsError(
            f"These Docs come from pipelines with different settings: {key_a} and {key_b}. "
            "Choose one pipeline, and call nlp.get_pipe('struct_sim').compare(a, b)."
        )
    for bare, model in ((a, b), (b, a)):
        if not bare.record:
            bare.links_parser = model.links_parser
    owner = b if key_b and not key_a else a
    key = key_a or key_b or _DEFAULT_KEY
    scorer = owner.analysis.scorer
    if scorer is None or scorer.key != key:
        scorer = owner.analysis.scorer = _find_scorer(key, owner.own[0].vocab)
    return scorer, a, b


def _agree(a: str, b: str) -> bool:
    """Whether two keys name the same settings. One may state what has since become the default."""
    return a == b or Settings.from_json(a) == Settings.from_json(b)


def _find_scorer(key: str, vocab: Vocab) -> Scorer:
    """A Doc only names its vectors and files, so it can never make us open one or run code."""
    live = live_scorers()
    for scorer in live:
        if scorer.key == key:
            return scorer
    settings = Settings.from_json(key)
    for scorer in live:
        if scorer.settings == settings:
            return scorer
    loaded = {digest: data for scorer in live for digest, data in scorer.files.items()}
    files = {}
    for method, name, digest in file_settings(settings):
        if digest not in loaded:
            raise _not_loaded(f"{method}.{name} {digest!r}")
        files[digest] = loaded[digest]
    models = {}
    for name, value in model_settings(settings.blocks):
        holders = [x for x in live if (name, value) in model_settings(x.settings.blocks)]
        if value is not None and not holders:
            raise _not_loaded(f"{name} {value!r}")
        models[name] = holders[0].models[name] if holders else None
    sources: list[Vectors] = [WordLlamaVectors(), SpacyVectors(vocab)]
    for vectors in [*sources, *(scorer.vectors for scorer in live)]:
        if vectors.name == settings.vectors:
            return Scorer(settings, vectors, files, models)
    raise _not_loaded(f"the vectors {settings.vectors!r}")


def _not_loaded(what: str) -> SettingsError:
    return SettingsError(
        f"This Doc was made with {what}, which no component in this process has loaded. "
        "Load the pipeline that made it first, or run the Doc through another struct_sim "
        "component to give it that one's settings."
    )
