"""One module for each subject: its tables and the queries on them."""
