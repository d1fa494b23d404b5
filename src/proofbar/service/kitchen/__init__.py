"""The drinks, dishes and ingredients that the owner adds to the catalogue."""
