# NOAA's daily summaries (GHCN-Daily). The file does not state its units.
columns:
  observed_at: DATE
  station: STATION
  temperature: TAVG
  temperature_max: TMAX
  temperature_min: TMIN
  precipitation: PRCP
  snow: SNOW
  wind_speed: AWND
  wind_gust: [WSF5, WSFG]
optional:
  [station, temperature, temperature_max, temperature_min, precipitation, snow, wind_speed, wind_gust]
unit_systems:
  metric: {temperature: °C, precipitation: mm, snow: mm, wind: m/s}
  us: {temperature: °F, precipitation: inch, snow: inch, wind: mph}
  tenths: {temperature: 0.1 °C, precipitation: 0.1 mm, snow: mm, wind: 0.1 m/s}
