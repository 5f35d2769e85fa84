models:
  - name: stg_weather
    description: The readings inside the source's span, with raw.weather's figures as decimals.
    columns:
      - {name: is_daily, description: "True for a whole day's reading, false for an hour's"}
