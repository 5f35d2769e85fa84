models:
  - name: chronic_at_risk
    description: >
      Tonight's list of people at risk of chronic shelter use: active clients who are not yet
      chronic, one row each. Time on the street is not counted. Scores help staff offer support;
      they decide nothing.
    config: &client_list
      meta:
        inherits: [client_timestep, ranked_lists]
        column_defaults: {role: context}
    columns:
      - &rank {name: rank, description: Place on the list from 1}
      - &score
        name: score
        description: Chance of chronic shelter use at the horizon; empty while history is too short
      - &flagged {name: flagged, description: True for the people to look at first}
      - {name: is_newly_flagged, description: "Flagged now, and not on the previous list"}
      - &score_change {name: score_change, description: The score less the previous one}
      - {name: previous_as_of, description: The day of the previous score}
      - {name: is_model_changed, description: True when another model gave the previous score}
      - {name: run_id, description: "The run, by which to find the reasons in scored.explanations"}
      - &is_stale {name: is_stale, description: True when the feed had stopped at the last run}
      - &is_demo {name: is_demo, description: True for synthetic data}
      - &measure {name: measure, description: What chronic means here}

  - name: chronic_now
    description: >
      Active clients who are in chronic shelter use now, one row each. Time on the street is not
      counted.
    config: *client_list
    columns: [*is_stale, *is_demo, *measure]

  - name: chronic_score_history
    description: Every score for chronic shelter use. One row per living client and scored day.
    config: *client_list
    columns:
      - *score
      - *score_change
      - *rank
      - *flagged
      - {name: model_id, description: The model that gave the score}
      - {name: is_replayed, description: "True for a night replayed later, which staff never saw"}
      - *is_demo
      - *measure

  - name: chronic_caseload
    description: >
      How many of today's clients are expected to be in chronic shelter use at the horizon, in one
      row. It leaves out the dead, forgotten check-outs and people yet to arrive.
    config: *client_list
    columns:
      - {name: forecast_on, description: The day that is forecast}
      - {name: people, description: Clients of the last year}
      - {name: chronic_now, description: "Chronic now, counting the housed and inactive (blank for one to four)"}
      - {name: expected, description: "Expected to be chronic on that day: the sum of their scores"}
      - {name: low, description: "Low estimate, allowing for chance and past swings"}
      - {name: high, description: High estimate}
      - {name: expected_new, description: Expected to be newly chronic}
      - *is_stale
      - *is_demo
      - *measure

  - name: shelter_data_quality
    description: Records to correct in the source system. One row per record and problem.
    config: *client_list
    columns:
      - {name: record_id, description: "The record's id in the export, or its row"}
      - {name: started_on, description: "When the record began, or the client's first service"}
      - {name: problem, description: What is wrong}
      - {name: treatment, description: What Porchlight did about it}
      - *is_demo
