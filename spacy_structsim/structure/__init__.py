"""A parse, and what is derived from it: the DRS with its relations, and links."""
