models:
  - name: chronic
    description: >
      Chronic shelter use at the horizon: by default, 180 or more stay days in the 365 that end 182
      days after as_of. One row per client and day for which those 365 days lie inside the data, and
      the client is not stale at their end.
    config:
      meta:
        column_defaults: {role: context, group: labels}
    columns:
      - name: client_id
        description: The client's id
        config: &key {meta: {role: key, group: keys}}
      - {name: as_of, description: The day of the features, config: *key}
      - {name: label, description: "1 for chronic shelter use at the horizon, else 0"}
      - {name: known_on, description: "The horizon: the last of the 365 days"}
