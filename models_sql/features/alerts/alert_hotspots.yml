models:
  - name: alert_hotspots
    description: >
      Each alert's distance from the hotspots known before its day. One row per alert; null
      without a place. The distance is also null when no hotspot is within the largest radius.
    config:
      meta:
        column_defaults: {role: input, group: hotspots}
        families:
          - pattern: 'hotspot_within_(\d+)m'
            description: A known hotspot is within \1 m
    data_tests:
      - porchlight.unique_key:
          arguments: {columns: [alert_id]}
    columns:
      - name: alert_id
        description: The alert's id
        config: {meta: {role: key, group: keys}}
      - name: hotspot_distance_m
        description: Metres to the nearest known hotspot
        config: {meta: {phrase: "{} m from a known hotspot"}}
