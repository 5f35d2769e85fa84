models:
  - name: weather_daily
    description: >
      One row per day with a reading on it or in the 7 days before. A missing figure is carried
      forward for up to 7 days.
    config:
      meta:
        column_defaults: {role: input, group: weather}
    data_tests:
      - porchlight.unique_key:
          arguments: {columns: [weather_on]}
    columns:
      - name: weather_on
        description: The day
        config: {meta: {role: key, group: keys}}
      - {name: temperature_max_c, description: Highest temperature (°C)}
      - {name: temperature_min_c, description: Lowest temperature (°C)}
      - {name: temperature_mean_c, description: Mean temperature (°C)}
      - {name: precipitation_probability_max, description: Highest chance of rain or snow}
      - {name: precipitation_probability_min, description: Lowest chance of rain or snow}
      - name: precipitation_mm
        description: Rain and melted snow (mm)
        config: {meta: {group: precipitation_amount}}
      - {name: has_snow, description: Snow fell}
      - {name: wind_speed_mean_ms, description: Mean wind speed (m/s)}
      - {name: wind_gust_max_ms, description: Strongest gust (m/s)}
