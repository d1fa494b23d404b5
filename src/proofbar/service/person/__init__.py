"""What is known of a person: sensing it, taking it from other sources, and correcting it."""
