"""Results for people to read: static pages and spreadsheets, made from the published copy."""
