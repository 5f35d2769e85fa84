"""The warehouse, the dbt project that builds it, and the copies published from it."""
