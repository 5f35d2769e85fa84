unit_tests:
  - name: found_means_found_within_seven_days
    model: alert_found
    given:
      - input: ref('stg_alerts')
        format: csv
        rows: |
          alert_id,opened_on,outcome,outcome_on
          same day,2024-01-01,found,2024-01-01
          day 7,2024-01-01,found,2024-01-08
          day 8,2024-01-01,found,2024-01-09
          missed,2024-01-01,not_found,2024-01-02
          result unknown,2024-01-01,referred,2024-01-02
          never closed,2024-01-01,found,
    expect:
      rows:
        - {alert_id: same day, label: 1, known_on: 2024-01-08}
        - {alert_id: day 7, label: 1, known_on: 2024-01-08}
        - {alert_id: day 8, label: 0, known_on: 2024-01-09}
        - {alert_id: missed, label: 0, known_on: 2024-01-08}
