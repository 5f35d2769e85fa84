models:
  - name: alerts
    description: >
      Every feature of every alert, as known when it was raised. One row per alert. The weather is
      that of the day before.
    config:
      meta:
        inherits: [weather_daily]
        parts:
          - alert_details
          - alert_duplicates
          - alert_text
          - alert_hotspots
          - alert_providers
          - alert_smoothed_rates
          - alert_track_record
          - alert_aggregates
    data_tests:
      - porchlight.unique_key:
          arguments: {columns: [alert_id]}
    columns:
      - {name: temperature_max_c, description: Highest temperature the day before (°C)}
      - {name: temperature_min_c, description: Lowest temperature the day before (°C)}
      - {name: temperature_mean_c, description: Mean temperature the day before (°C)}
      - name: precipitation_probability_max
        description: Highest chance of rain or snow the day before
      - name: precipitation_probability_min
        description: Lowest chance of rain or snow the day before
      - {name: precipitation_mm, description: Rain and melted snow the day before (mm)}
      - {name: has_snow, description: Snow fell the day before}
      - {name: wind_speed_mean_ms, description: Mean wind speed the day before (m/s)}
      - {name: wind_gust_max_ms, description: Strongest gust the day before (m/s)}
