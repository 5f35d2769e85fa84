# Each test fixes the variables and words that it needs, so it passes whatever a workspace sets.
# 0.001 degrees of latitude are 111.19508 m.
unit_tests:
  - name: counts_stop_at_the_ends_of_the_window_and_need_a_place
    model: alert_aggregates
    overrides:
      vars: {alert_radii_m: [111], alert_windows_days: [7]}
    given:
      - input: ref('stg_alerts')
        rows:
          - {alert_id: placed, opened_on: 2024-01-10, latitude: 0, longitude: 0}
          - {alert_id: no place, opened_on: 2024-01-10}
      - input: ref('stg_alert_events')
        format: csv
        rows: |
          alert_id,happened_on,latitude,longitude,channel,is_alert,is_found
          8 days before,2024-01-02,0,0,web,true,false
          7 days before,2024-01-03,0,0,web,true,false
          the day before,2024-01-09,0.00099,0,,true,false
          too far,2024-01-09,0.001,0,web,true,false
          found too late,2024-01-10,0,0,web,false,true
    expect:
      rows:
        - {alert_id: placed, alerts_111m_7d: 2, alerts_111m_7d_web: 1, found_111m_7d: 0}
        - {alert_id: no place, alerts_111m_7d: null, alerts_111m_7d_web: null, found_111m_7d: null}

  - name: a_hotspot_counts_from_the_day_after_it_is_known
    model: alert_hotspots
    overrides:
      vars: {alert_radii_m: [200]}
    given:
      - input: ref('stg_alerts')
        format: csv
        rows: |
          alert_id,opened_on,latitude,longitude,outcome,outcome_on
          hotspot,2024-01-01,0,0,hotspot,2024-01-05
          that day,2024-01-05,0,0,,
          next day,2024-01-06,0.001,0,,
          too far,2024-01-06,0.002,0,,
          no place,2024-01-06,,,,
    expect:
      rows:
        - {alert_id: hotspot, hotspot_distance_m: null, hotspot_within_200m: false}
        - {alert_id: that day, hotspot_distance_m: null, hotspot_within_200m: false}
        - {alert_id: next day, hotspot_distance_m: 111.19508, hotspot_within_200m: true}
        - {alert_id: too far, hotspot_distance_m: null, hotspot_within_200m: false}
        - {alert_id: no place, hotspot_distance_m: null, hotspot_within_200m: null}

  - name: weather_is_carried_for_seven_days_and_daily_readings_come_first
    model: weather_daily
    given:
      - input: ref('stg_weather')
        format: csv
        rows: |
          observed_on,is_daily,temperature_c,temperature_max_c,snow_mm
          2024-01-01,false,1,,
          2024-01-01,false,3,,
          2024-01-01,true,,5,2
          2024-01-02,false,9,,
    expect:
      format: csv
      rows: |
        weather_on,temperature_max_c,temperature_mean_c,has_snow
        2024-01-01,5,2,true
        2024-01-02,9,9,true
        2024-01-03,9,9,true
        2024-01-04,9,9,true
        2024-01-05,9,9,true
        2024-01-06,9,9,true
        2024-01-07,9,9,true
        2024-01-08,9,9,true
        2024-01-09,9,9,
