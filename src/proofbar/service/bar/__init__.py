"""The menu, cups and links, and each agent's ledger of what it drank."""
