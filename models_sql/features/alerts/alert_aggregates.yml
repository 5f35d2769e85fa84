models:
  - name: alert_aggregates
    description: >
      Events near each alert on the days before its own. One row per alert; null without a place.
      An alert counts on its opening day, a referral or a find on its closing day.
    config:
      meta:
        column_defaults: {role: input, group: spatial_aggregates}
        families:
          - pattern: 'alerts_(\d+)m_(\d+)d'
            description: Alerts within \1 m in the \2 days before
            phrase: '{} alerts within \1 m in the \2 days before'
          - pattern: 'alerts_(\d+)m_(\d+)d_(phone|web|app)'
            description: Alerts by \3 within \1 m in the \2 days before
            phrase: '{} alerts by \3 within \1 m in the \2 days before'
          - pattern: 'referrals_(\d+)m_(\d+)d'
            description: Referrals within \1 m in the \2 days before
            phrase: '{} referrals within \1 m in the \2 days before'
          - pattern: 'referrals_(\d+)m_(\d+)d_(phone|web|app)'
            description: Referrals of \3 alerts within \1 m in the \2 days before
            phrase: '{} referrals of \3 alerts within \1 m in the \2 days before'
          - pattern: 'found_(\d+)m_(\d+)d'
            description: People found within \1 m in the \2 days before
            phrase: '{} people found within \1 m in the \2 days before'
          - pattern: 'found_(\d+)m_(\d+)d_(phone|web|app)'
            description: People found from \3 alerts within \1 m in the \2 days before
            phrase: '{} people found from \3 alerts within \1 m in the \2 days before'
    data_tests:
      - porchlight.unique_key:
          arguments: {columns: [alert_id]}
    columns:
      - name: alert_id
        description: The alert's id
        config: {meta: {role: key, group: keys}}
