models:
  - name: alert_track_record
    description: >
      The share of searches that found someone in the 360 days before the alert's day. Each is
      pulled towards that of the wider group around it: 50 m, 250 m, 1,000 m, the provider,
      everywhere. One row per alert.
    config:
      meta:
        column_defaults: {role: input, group: track_record}
        families:
          - pattern: 'success_(\d+)m'
            description: Share of past searches within \1 m that found someone
    data_tests:
      - porchlight.unique_key:
          arguments: {columns: [alert_id]}
    columns:
      - name: alert_id
        description: The alert's id
        config: {meta: {role: key, group: keys}}
      - name: time_of_day_success
        description: Share of past searches for alerts at this time of day that found someone
      - name: provider_success
        description: Share of the provider's past searches that found someone
      - name: provider_shift_success
        description: Share of the provider's past searches on this shift that found someone
