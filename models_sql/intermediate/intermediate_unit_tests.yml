unit_tests:
  - name: a_stay_day_needs_15_minutes_and_ends_at_a_later_move_in_or_death
    model: service_records
    given:
      - input: ref('client_span')
        rows: [{through_on: 2024-03-31}]
      - input: ref('clients')
        rows: [{client_id: died, died_on: 2024-03-10}]
      - input: ref('client_services')
        format: csv
        rows: |
          client_id,service,started_at,ended_at,is_move_in
          just_enough,stay,2024-03-01 23:45,2024-03-02 00:14,false
          split_by_midnight,stay,2024-03-01 23:50,2024-03-02 00:10,false
          died,stay,2024-03-01,,false
          moved,stay,2024-03-01,,false
          moved,housing,2024-03-05,2024-03-20,true
          moved,stay,2024-03-20,,false
    expect:
      format: csv
      rows: |
        client_id,service,first_on,last_on,cut_short_by
        just_enough,stay,2024-03-01,2024-03-01,
        split_by_midnight,stay,,,
        died,stay,2024-03-01,2024-03-09,death
        moved,stay,2024-03-01,2024-03-04,move_in
        moved,housing,2024-03-05,2024-03-19,
        moved,stay,2024-03-20,2024-03-31,

  - name: an_exit_to_housing_holds_until_another_stay_or_exit
    model: client_days
    given:
      - input: ref('client_span')
        rows: [{from_on: 2024-03-31, through_on: 2024-03-31}]
      - input: ref('clients')
        rows: [{client_id: housed}, {client_id: returned}, {client_id: evicted}]
      - input: ref('service_records')
        format: csv
        rows: |
          client_id,service,started_on,first_on,last_on
          housed,stay,2024-03-01,2024-03-01,2024-03-31
          returned,stay,2024-03-10,2024-03-10,2024-03-11
          evicted,stay,2024-03-01,2024-03-01,2024-03-09
      - input: ref('client_facts')
        format: csv
        rows: |
          client_id,kind,wording,started_on
          housed,exit_destination,Permanent housing,2024-03-10
          returned,exit_destination,Permanent housing,2024-03-10
          evicted,exit_destination,Permanent housing,2024-03-10
          evicted,exit_destination,Unsheltered,2024-03-20
      - {input: ref('service_spells'), rows: []}
      - {input: ref('stale_spells'), rows: []}
    expect:
      rows:
        - {client_id: housed, status: housed}
        - {client_id: returned, status: active}
        - {client_id: evicted, status: active}
