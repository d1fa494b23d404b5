"""A sentence in both of the product's languages."""

from typing import NamedTuple


class Text(NamedTuple):
    en: str
    zh: str

    def said_in(self, language: str) -> str:
        return self.zh if language.startswith("zh") else self.en
