"""Past evenings, as the owner reads them and as the agent remembers them."""
