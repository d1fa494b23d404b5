"""What follows from swallowing: how many mouthfuls go down, which cups still act, and remedies."""
