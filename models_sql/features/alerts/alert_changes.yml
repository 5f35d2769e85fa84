models:
  - name: alert_changes
    description: Which alerts' features may differ from the last build's. One row per alert.
    columns:
      - {name: digest, description: A hash of everything that the alert's features are made from}
      - {name: has_changed, description: True where the last build did not have that hash}
