"""The two ways of `proofbar connect`: editing a host's files, and showing what to paste."""
