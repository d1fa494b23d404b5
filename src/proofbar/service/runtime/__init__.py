"""What every use case runs on: settings, the clock, secrets and backups."""
