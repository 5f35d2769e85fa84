unit_tests:
  - name: chronic_needs_180_days_inside_the_window_and_a_stay_that_is_not_stale
    model: chronic
    overrides:
      vars: {chronic_horizon_days: 182, chronic_threshold_days: 180}
    given:
      # The window of 2023-07-02 is exactly the year 2023.
      - input: ref('client_span')
        rows: [{from_on: 2023-01-01, through_on: 2023-12-31}]
      - input: ref('client_days')
        format: csv
        rows: |
          client_id,as_of
          enough,2023-07-01
          enough,2023-07-02
          enough,2023-07-03
          one_day_early,2023-07-02
          stale,2023-07-02
      - input: ref('service_spells')
        format: csv
        rows: |
          client_id,service,first_on,last_on
          enough,stay,2023-01-01,2023-06-29
          one_day_early,stay,2022-12-31,2023-06-28
          stale,stay,2022-12-31,2023-12-31
      - input: ref('stale_spells')
        rows: [{client_id: stale, first_on: 2023-12-31, last_on: 2023-12-31}]
    expect:
      rows:
        - {client_id: enough, as_of: 2023-07-02, label: 1, known_on: 2023-12-31}
        - {client_id: one_day_early, as_of: 2023-07-02, label: 0, known_on: 2023-12-31}
