models:
  - name: stg_spans
    description: The days that each source covers, from its latest load. One row per loaded source.
    columns:
      - {name: source, description: "alerts, weather and so on"}
      - {name: from_on, description: The first day}
      - {name: through_on, description: The last day}
