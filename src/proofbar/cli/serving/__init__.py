"""The ways in which `proofbar serve` reaches a phone: the home network, and tunnels."""
