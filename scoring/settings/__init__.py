"""What users configure: scoring.yml, and the workspace that holds it."""
