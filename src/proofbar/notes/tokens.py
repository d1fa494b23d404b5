"""Estimating what text costs, without a tokenizer."""


def estimate_tokens(text: str) -> float:
    """Four letters to a token, and about one Chinese character, which takes three bytes."""
    wide = (len(text.encode(errors="surrogatepass")) - len(text)) // 2
    return (len(text) - wide) / 4 + 0.9 * wide
