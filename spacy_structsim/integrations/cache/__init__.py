"""A cache of answers by the meaning of their prompts, which knows no framework."""
