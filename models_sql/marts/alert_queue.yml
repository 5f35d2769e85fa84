models:
  - name: alert_queue
    description: >
      The open alerts in the order to review them, one row per alert. Scores help staff offer
      support; they decide nothing.
    config:
      meta:
        inherits: [ranked_lists]
        column_defaults: {role: context}
    columns:
      - name: rank
        description: Place in the queue. Alerts with urgent words come first, then by found_score
      - name: alert_id
        description: The alert
        config: {meta: {role: key}}
        data_tests:
          - unique: {config: {severity: warn}}
      - {name: opened_at, description: When the alert was raised}
      - {name: hours_waiting, description: Hours from then to the newest alert in the data}
      - {name: provider, description: The outreach provider or area}
      - {name: channel, description: How the alert came in}
      - {name: urgent_words, description: Words in its text that need a look whatever the score}
      - {name: found_score, description: Chance that outreach would find the person within a week}
      - {name: referral_score, description: "Chance that staff would refer it, going by the past"}
      - {name: flagged, description: True for urgent alerts and the top of the week's found_score}
      - name: quadrant
        description: >
          Whether each score is above its task's average. Alerts likely to be found but unlikely to
          be referred are those that today's review misses
      - {name: possible_duplicate_of, description: The latest earlier alert within 50 m and 7 days}
      - name: suggest_auto_refer
        description: True where such a score met the set precision, and no duplicate is suspected
      - {name: as_of, description: The last day of the data that was scored}
      - {name: is_stale, description: True when a feed had stopped at the last run}
      - {name: is_demo, description: True for synthetic data}
