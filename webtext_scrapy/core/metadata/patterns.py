"""Build sets and regular expressions from space-separated word lists."""


def build_word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def build_alternation(patterns: str) -> str:
    """Return a group that matches any of `patterns`, in which "_" stands for a space."""
    return f"(?:{'|'.join(patterns.split()).replace('_', ' ')})"
