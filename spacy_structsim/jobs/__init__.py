"""Whole jobs over many texts: each is a function with a result object."""
