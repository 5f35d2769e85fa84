# The tables that `score load` fills. Porchlight creates them from the files in this folder.
#
# meta.source names the source that a table belongs to. meta.as_known cuts the table back to a past
# day: $day is the last day on which records began, $settled the last whose other events are known.
sources:
  - name: raw
    tables:
      - name: loads
        description: One row per load. A source's span is that of its latest load.
        config:
          meta:
            as_known:
              replace: {through_on: "least(through_on, $day)"}
        columns:
          - {name: load_id, data_type: integer, description: Counts up from 1}
          - {name: source, data_type: varchar, description: "alerts, weather and so on"}
          - {name: file_name, data_type: varchar, description: Name of the loaded file}
          - {name: layout, data_type: varchar, description: The layout that mapped it}
          - {name: loaded_at, data_type: timestamp, description: "When it was loaded, in UTC"}
          - {name: timezone, data_type: varchar, description: The zone of the stored times}
          - {name: from_on, data_type: date, description: First day of the source after the load}
          - {name: through_on, data_type: date, description: Last day of the source after the load}
          - {name: rows_taken, data_type: bigint, description: Rows of the file that were stored}
          - {name: rows_set_aside, data_type: bigint, description: Rows that could not be used}
          - {name: is_demo, data_type: boolean, description: True for synthetic data}

      - name: set_aside
        description: Rows of a loaded file that could not be used. Their cells are not kept.
        columns:
          - {name: load_id, data_type: integer, description: The load}
          - {name: file_name, data_type: varchar, description: The file that holds the row}
          - {name: row_number, data_type: bigint, description: Row of the file}
          - {name: column_name, data_type: varchar, description: "The column at fault, if one is"}
          - {name: reason, data_type: varchar, description: Why the row was set aside}

      - name: alerts
        description: One row per rough-sleeper alert. Times are in the workspace's zone.
        config:
          meta:
            source: alerts
            entity: alert_id
            as_known:
              where: opened_at::date <= $day
              replace:
                closed_at: case when closed_at::date <= $settled then closed_at end
                outcome: case when closed_at::date <= $settled then outcome end
        columns:
          - {name: alert_id, data_type: varchar, description: The alert's id}
          - {name: opened_at, data_type: timestamp, description: When it was raised}
          - {name: closed_at, data_type: timestamp, description: When it was closed}
          - {name: latitude, data_type: double, description: Degrees north; null without a usable place}
          - {name: longitude, data_type: double, description: Degrees east; null without a usable place}
          - {name: channel, data_type: varchar, description: "phone, web, app or other"}
          - {name: provider, data_type: varchar, description: The outreach provider or area}
          - name: outcome
            data_type: varchar
            description: found, not_found, referred, hotspot, duplicate or not_referred
          - {name: gender, data_type: varchar, description: Gender as reported}
          - {name: age_group, data_type: varchar, description: Age group as reported}
          - {name: reporter, data_type: varchar, description: The kind of person who raised it}
          - {name: time_seen, data_type: varchar, description: "When the person was seen, as reported"}
          - {name: location_text, data_type: varchar, description: Description of the place}
          - {name: appearance_text, data_type: varchar, description: Description of the person}
          - {name: concerns_text, data_type: varchar, description: Concerns about the person}

      - name: weather
        description: Weather readings in metric units. One row per hour, or per day for daily files.
        config:
          meta:
            source: weather
            # It adds to other sources' rows, and does not say which day a task has reached.
            is_supplement: true
            as_known:
              where: observed_on <= $settled
        columns:
          - {name: observed_on, data_type: date, description: Day in the workspace's zone}
          - {name: observed_at_utc, data_type: timestamp, description: The hour; null for a daily row}
          - {name: temperature_c, data_type: double, description: "Temperature, or the day's mean"}
          - {name: temperature_max_c, data_type: double, description: The day's highest temperature}
          - {name: temperature_min_c, data_type: double, description: The day's lowest temperature}
          - {name: precipitation_mm, data_type: double, description: Precipitation}
          - {name: precipitation_probability, data_type: double, description: From 0 to 1}
          - {name: snow_mm, data_type: double, description: Snowfall}
          - {name: wind_speed_ms, data_type: double, description: Mean wind speed in m/s}
          - {name: wind_gust_ms, data_type: double, description: Strongest gust in m/s}
