"""From a dependency parse to a discourse representation and its relations."""
