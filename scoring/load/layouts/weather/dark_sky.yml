# Dark Sky's hourly readings. The file does not state its units.
columns:
  observed_at: time
  temperature: temperature
  precipitation: precipIntensity
  precipitation_probability: precipProbability
  snow: precipAccumulation
  wind_speed: windSpeed
  wind_gust: windGust
optional: [precipitation, precipitation_probability, snow, wind_speed, wind_gust]
unit_systems:
  metric: {temperature: °C, precipitation: mm, snow: cm, wind: m/s}
  us: {temperature: °F, precipitation: inch, snow: inch, wind: mph}
  uk: {temperature: °C, precipitation: mm, snow: cm, wind: mph}
  ca: {temperature: °C, precipitation: mm, snow: cm, wind: km/h}
