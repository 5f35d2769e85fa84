"""Questionnaires: wide files of coded answers, whose columns are known only once loaded."""
