"""The reasons behind each score."""
