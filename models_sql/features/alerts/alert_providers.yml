models:
  - name: alert_providers
    description: >
      The record of each alert's provider on the days before its own. One row per alert; null
      without a provider. Rates and response times are of the referrals closed in the window.
    config:
      meta:
        column_defaults: {role: input, group: temporal_aggregates}
        families:
          - pattern: 'provider_alerts_(\d+)d'
            description: The provider's alerts in the \1 days before
            phrase: '{} alerts for the provider in the \1 days before'
          - pattern: 'provider_referrals_(\d+)d'
            description: The provider's referrals in the \1 days before
            phrase: '{} referrals to the provider in the \1 days before'
          - pattern: 'provider_found_(\d+)d'
            description: People found by the provider in the \1 days before
            phrase: '{} people found by the provider in the \1 days before'
          - pattern: 'provider_found_rate_(\d+)d'
            group: provider
            description: The provider's found rate in the \1 days before
          - pattern: 'provider_response_hours_(\d+)d'
            group: provider
            description: The provider's mean hours to respond in the \1 days before
            phrase: 'the provider took {} hours to respond in the \1 days before'
    data_tests:
      - porchlight.unique_key:
          arguments: {columns: [alert_id]}
    columns:
      - name: alert_id
        description: The alert's id
        config: {meta: {role: key, group: keys}}
