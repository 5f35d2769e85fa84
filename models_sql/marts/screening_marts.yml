models:
  - name: screening_list
    description: >
      One row per respondent, scored without the ideation items. The score is about a past suicide
      attempt, and is no forecast. A low score rules nothing out. It supports a clinician's
      assessment.
    config: &of_forms
      meta:
        inherits: [survey]
        column_defaults: {role: context}
    columns: &columns
      - {name: rank, description: "Place from 1 by status and score, among arrivals and training respondents alike"}
      - {name: is_new_arrival, description: "True for a form loaded with --respondents, which the list puts first"}
      - {name: status, description: "always_flagged, flagged, incomplete, not_flagged or not_scored"}
      - {name: flagged, description: True for those whom a clinician should see first}
      - {name: score, description: Chance that a past attempt is reported; empty if incomplete}
      - {name: rule, description: "Answers on the short form under which the model nearly always flags. Empty where no short rule holds"}
      - {name: run_id, description: "The run, by which to find the reasons in scored.explanations"}
      - {name: as_of, description: The data's day when the form was scored}
      - {name: is_stale, description: True when no new form had come for days at the last run}
      - {name: stale_at, description: "When the list goes stale without a new form, in UTC"}
      - {name: is_demo, description: True for synthetic data}

  - name: screening_ideation_list
    description: >
      One row per respondent, scored with the ideation items. The score is about a past suicide
      attempt, and is no forecast. A low score rules nothing out. It supports a clinician's
      assessment.
    config: *of_forms
    columns: *columns
