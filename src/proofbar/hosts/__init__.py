"""Agent hosts: their hooks and plugin, readers of their logs, and connecting them."""
