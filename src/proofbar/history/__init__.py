"""Knowing a turn, placing notes and hiding turns: one set of rules for every protocol."""
