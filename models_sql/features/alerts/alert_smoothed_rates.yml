models:
  - name: alert_smoothed_rates
    description: >
      Found rates pulled towards the overall rate before the alert's day, so that a few referrals
      cannot give 0 or 1. One row per alert. Without a provider, its rates are the overall one.
    config:
      meta:
        column_defaults: {role: input, group: smoothed_rates}
        families:
          - pattern: 'provider_smoothed_found_rate_(\d+)d'
            description: The provider's smoothed found rate in the \1 days before
          - pattern: 'smoothed_found_rate_(\d+)m_(\d+)d'
            description: Smoothed found rate within \1 m in the \2 days before
    data_tests:
      - porchlight.unique_key:
          arguments: {columns: [alert_id]}
    columns:
      - name: alert_id
        description: The alert's id
        config: {meta: {role: key, group: keys}}
      - name: overall_smoothed_found_rate_360d
        description: Found rate everywhere in the 360 days before
