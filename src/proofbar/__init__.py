"""A body, a voice and a sense of its person for an AI companion."""
