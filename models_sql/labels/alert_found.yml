models:
  - name: alert_found
    description: >
      Whether outreach found the person within 7 days. One row per alert closed as found or not
      found.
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
      - {name: label, description: "1 if the person was found within 7 days, else 0"}
      - {name: known_on, description: "The closing day or 7 days after opening, whichever is later"}
