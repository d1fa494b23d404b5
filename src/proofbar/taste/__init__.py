"""What a cup tastes and looks like, computed from its recipe."""
