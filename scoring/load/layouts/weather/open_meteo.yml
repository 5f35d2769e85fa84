# Open-Meteo's CSV, hourly or daily. Its headers state the units, and a location block the offset.
columns:
  observed_at: time
  station: location_id
  temperature: [temperature_2m, temperature_2m_mean]
  temperature_max: temperature_2m_max
  temperature_min: temperature_2m_min
  precipitation: [precipitation, precipitation_sum, rain, rain_sum]
  precipitation_probability: [precipitation_probability, precipitation_probability_max]
  snow: [snowfall, snowfall_sum]
  wind_speed: [wind_speed_10m, wind_speed_10m_mean]
  wind_gust: [wind_gusts_10m, wind_gusts_10m_max]
optional:
  [station, temperature, temperature_max, temperature_min, precipitation,
   precipitation_probability, snow, wind_speed, wind_gust]
timezone: UTC
unit_systems:
  metric: {temperature: °C, precipitation: mm, snow: cm, wind: km/h}
  us: {temperature: °F, precipitation: inch, snow: inch, wind: mph}
