models:
  - name: alert_details
    description: >
      What each alert says of itself, and when it was raised. One row per alert.
    config:
      meta:
        column_defaults: {role: input, group: dates}
    data_tests:
      - porchlight.unique_key:
          arguments: {columns: [alert_id]}
    columns:
      - name: alert_id
        description: The alert's id
        config: {meta: {role: key, group: keys}}
      - name: opened_on
        description: Day the alert was raised
        config: {meta: {role: key, group: keys}}
      - name: opened_at
        description: When the alert was raised
        config: {meta: {role: context}}
      - name: latitude
        description: Latitude of the place
        config: {meta: {role: private, group: report}}
      - name: longitude
        description: Longitude of the place
        config: {meta: {role: private, group: report}}
      - name: location_text
        description: Description of the place
        config: {meta: {role: private, group: report}}
      - name: appearance_text
        description: Description of the person
        config: {meta: {role: private, group: report}}
      - name: concerns_text
        description: Concerns about the person
        config: {meta: {role: private, group: report}}
      - name: time_seen
        description: When the person was seen, as reported
        config: {meta: {role: private, group: report}}
      - name: gender
        description: Gender, as reported
        config: {meta: {role: audit, group: demographics, is_dated: false}}
      - name: age_group
        description: Age group, as reported
        config: {meta: {role: audit, group: demographics, is_dated: false}}
      - name: channel
        description: How the alert came in
        config: {meta: {group: platform, phrase: "came in by {}"}}
      - name: reporter
        description: Kind of person who raised the alert
        config: {meta: {group: platform, phrase: "raised by {}"}}
      - name: provider
        description: Outreach provider or area
        config: {meta: {group: provider, is_dated: false}}
      - name: is_recent
        description: Raised in the data's last 7 days
        config: {meta: {role: context, group: status, is_dated: false}}
      - name: is_open
        description: Still open, with no closing time or outcome
        config: {meta: {role: context, group: status, is_dated: false}}
      - name: has_time_seen
        description: The alert says when the person was seen
        config: {meta: {group: time_seen}}
      - name: opened_hour
        description: Hour the alert was raised (0 to 23)
        config: {meta: {group: hour_of_day}}
      - name: time_of_day_sin
        description: Time of day (1 at 6 am, -1 at 6 pm)
        config: {meta: {group: hour_of_day}}
      - name: time_of_day_cos
        description: Time of day (1 at midnight, -1 at noon)
        config: {meta: {group: hour_of_day}}
      - {name: day_of_week_sin, description: "Day of the week (high on Wednesday, low on Saturday)"}
      - name: day_of_week_cos
        description: Day of the week (high on Monday, low on Thursday and Friday)
      - name: day_of_month_sin
        description: Time of the month (1 near the 8th, -1 near the 24th)
      - {name: day_of_month_cos, description: "Time of the month (1 at its turn, -1 in the middle)"}
      - {name: day_of_year_sin, description: "Time of year (1 in early April, -1 in early October)"}
      - {name: day_of_year_cos, description: "Time of year (1 at New Year, -1 in early July)"}
