"""Neural models that take plain strings: a sentence encoder and an entailment judge."""
