"""Seeded synthetic data, to try Porchlight without real records."""
