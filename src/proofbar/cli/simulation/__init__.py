"""An evening run offline: reading its steps, playing them and drawing the curves."""
