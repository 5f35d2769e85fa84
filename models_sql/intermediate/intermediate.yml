# Steps from the input layer to features.client_timestep. The tables look past any one day, so a
# feature must read them only up to its as_of.
models:
  - name: service_records
    description: One row per record begun by the data's last day, with the days that it counts on.
    columns:
      - {name: first_on, description: The first day that counts; null if none does}
      - {name: last_on, description: "The last, which is at most the data's last day"}
      - {name: cut_short_by, description: "death or move_in, where that came before its own end"}

  - name: service_spells
    description: >
      One row per client, timed service and unbroken run of days. A client's spells of one service
      never overlap.
    columns:
      - {name: days_away, description: Days without the service since the spell before}

  - name: stale_spells
    description: One row per run of days on which a client is in a stay, with no record for a year.

  - name: client_days
    description: The rows of features.client_timestep and labels.chronic, with each one's status.
    columns:
      - {name: step, description: "The number of the step that holds as_of, from 2000-01-01"}

  - name: client_news
    description: >
      Clients whom the export shows to have died, or to have been housed after its last day. Exits
      do not extend the span, so without this they would be on tonight's list.

  - name: client_service_use
    description: >
      The use of the ten services in each step that has any, and the totals, which stand until
      next_step. Rows with is_latest count in steps that end on the data's last day.

  - name: client_service_counts
    description: Each client-day with its use of the ten services, in total and in the six latest steps.

  - name: client_stay_patterns
    description: Windows, streaks and episodes, for each client-day that follows a stay.

  - name: client_circumstances
    description: >
      What had been noted about the client, at each step in which that changed. It stands until
      next_step.

  - name: household_sizes
    description: A household's members from each day on which some joined, until it grew again.
