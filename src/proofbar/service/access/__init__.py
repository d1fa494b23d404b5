"""Who may come in: the owner's key and sessions, and the limit on wrong guesses."""
