"""Porchlight's jobs: load, train, score, explain and publish."""
