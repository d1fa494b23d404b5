"""What can stand between the internet and Proofbar: stand-ins for tunnels and platforms."""
