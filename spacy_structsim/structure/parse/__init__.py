"""A Doc's dependency parse, as the rules read it: plain lists, with `en_core_web`'s labels."""

from spacy_structsim.structure.parse.model import SUBJECTS, Parse

__all__ = ["SUBJECTS", "Parse"]
