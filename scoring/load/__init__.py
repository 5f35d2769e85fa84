"""Turn the files that services export into the raw tables."""
