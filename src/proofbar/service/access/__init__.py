"""Who may come in: the owner's key and sessions, OAuth grants, and the limit on wrong guesses."""
