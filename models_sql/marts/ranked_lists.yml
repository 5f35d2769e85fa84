models:
  - name: ranked_lists
    description: >
      Every task's current list, with its main reasons as columns. One row per task and ranked person
      or alert. Scores help staff offer support; they decide nothing.
    config:
      meta:
        audience: "*"
        column_defaults: {role: context}
    columns:
      - {name: task, description: "The task, as scoring.yml names it"}
      - {name: rank, description: Place on the list from 1}
      - {name: entity_id, description: The person or alert}
      - {name: score, description: Chance of the outcome; empty while there are too few labels}
      - {name: flagged, description: True for those to look at first}
      - {name: status, description: "flagged, not_flagged, always_flagged or incomplete"}
      - {name: reason_1, description: What raised the score most}
      - {name: reason_2, description: What raised the score next most}
      - {name: reason_3, description: What raised the score third most}
      - {name: reason_against_1, description: What lowered the score most}
      - {name: reason_against_2, description: What lowered the score next most}
      - {name: rule, description: "An if-then rule behind the flag, where one is reliable"}
      - {name: run_id, description: "The run, by which to find all reasons in scored.explanations"}
      - {name: as_of, description: The last day of the data that was scored}
      - {name: is_stale, description: True when a feed had stopped at the last run}
      - {name: stale_at, description: "When the list goes stale unless a later run replaces it, in UTC"}
      - {name: is_demo, description: True for synthetic data}
