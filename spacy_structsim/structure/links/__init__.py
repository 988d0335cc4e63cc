"""From a parse to Link-Grammar-style links, by either parser."""
