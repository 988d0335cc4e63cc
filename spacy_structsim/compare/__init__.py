"""Similarity methods: structures in, scores out."""
