unit_tests:
  - name: an_outcome_is_known_on_its_closing_day_and_the_span_holds
    model: stg_alerts
    given:
      - input: ref('stg_spans')
        rows: [{source: alerts, from_on: 2024-01-01, through_on: 2024-01-31}]
      - input: source('raw', 'alerts')
        format: csv
        rows: |
          alert_id,opened_at,closed_at,outcome
          too early,2023-12-31 23:59:00,,
          closed later,2024-01-01 00:00:00,2024-01-09 08:00:00,found
          never closed,2024-01-02 00:00:00,,found
          unmapped,2024-01-02 00:00:00,2024-01-03 00:00:00,
          mistyped,2024-01-31 23:59:00,2023-01-31 00:00:00,found
          too late,2024-02-01 00:00:00,,
    expect:
      rows:
        - {alert_id: closed later, outcome_on: 2024-01-09}
        - {alert_id: never closed, outcome_on: null}
        - {alert_id: unmapped, outcome_on: null}
        - {alert_id: mistyped, outcome_on: 2024-01-31}
