"""Whether sources support a claim, by the rules, the encoder and the judge together."""
