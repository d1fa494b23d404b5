"""What a person says of their own state, and for how long it counts."""
