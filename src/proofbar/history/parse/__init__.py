"""Reading a request as exchanges, lines and clauses."""
