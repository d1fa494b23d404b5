"""Making a request what the model may see. `request.py` is the way in."""
