models:
  - name: alert_duplicates
    description: >
      The latest earlier alert within 50 m and 7 days. One row per alert; null without a place.
    config:
      meta:
        column_defaults: {role: input, group: duplicates}
    data_tests:
      - porchlight.unique_key:
          arguments: {columns: [alert_id]}
    columns:
      - name: alert_id
        description: The alert's id
        config: {meta: {role: key, group: keys}}
      - name: possible_duplicate_of
        description: The latest earlier alert within 50 m and 7 days
        config: {meta: {role: context}}
      - name: is_possible_duplicate
        description: Another alert came from within 50 m in the 7 days before
