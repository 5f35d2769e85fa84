ROLES = """
models:
  - name: mine
    config:
      meta:
        inherits: alert_details
        families:
          - pattern: >
              secret_.*
            role: private
            description: 2024
          - {pattern: 'secret_kept|other', role: input, is_dated: false, description: Other}
"""


def test_rules_hold_however_the_yaml_is_written(built):
    built.write(
        "models_sql/features/mine.sql",
        "select alert_id, 1 as secret_kept, 2 as other from {{ ref('alert_details') }}",
    )
    built.write("models_sql/features/mine.yml", ROLES)
    built.dbt("run", "--select", "mine", "catalog")
    rules = built.frame(
        "select column_name, role, is_published, is_dated from features.catalog "
        "where table_name = 'mine'"
    )
    assert rules.rows() == [
        ("alert_id", "key", True, True),
        ("secret_kept", "private", False, True),
        ("other", "input", True, False),
    ]
