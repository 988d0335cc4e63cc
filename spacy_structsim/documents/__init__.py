"""Users' text and documents, as clean text with the way back to the original."""
