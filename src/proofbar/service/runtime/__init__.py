"""What every use case runs on: settings, the clock, secrets, backups and background work."""
