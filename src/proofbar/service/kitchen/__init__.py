"""The ingredients and dishes that the owner adds to the catalogue."""
