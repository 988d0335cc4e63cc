"""What search and de-duplication share: texts parsed once, and the keys that find their like."""
