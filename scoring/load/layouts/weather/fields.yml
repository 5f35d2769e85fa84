# A file whose headers are the field names, or the columns of raw.weather.
columns:
  observed_at: [observed_at, observed_at_utc, observed_on]
  station: station
  temperature: [temperature, temperature_c]
  temperature_max: [temperature_max, temperature_max_c]
  temperature_min: [temperature_min, temperature_min_c]
  precipitation: [precipitation, precipitation_mm]
  precipitation_probability: precipitation_probability
  snow: [snow, snow_mm]
  wind_speed: [wind_speed, wind_speed_ms]
  wind_gust: [wind_gust, wind_gust_ms]
optional:
  [station, temperature, temperature_max, temperature_min, precipitation,
   precipitation_probability, snow, wind_speed, wind_gust]
