models:
  - name: alert_referral
    description: >
      Whether an alert was referred to outreach. One row per alert with a known outcome.
    config:
      meta:
        column_defaults: {role: context, group: labels}
    data_tests:
      - porchlight.unique_key:
          arguments: {columns: [alert_id]}
    columns:
      - name: alert_id
        description: The alert's id
        config: {meta: {role: key, group: keys}}
      - {name: label, description: "1 if the alert was referred, else 0"}
      - {name: known_on, description: "The closing day or 7 days after opening, whichever is later"}
