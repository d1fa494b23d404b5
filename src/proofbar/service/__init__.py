"""Use cases. The only layer with a clock, chance and transactions."""
