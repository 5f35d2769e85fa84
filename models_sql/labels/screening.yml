models:
  - name: screening
    description: >
      Whether the respondent reported the questionnaire's target, a past suicide attempt. One row
      per training respondent who answered it.
    config:
      meta:
        column_defaults: {role: context, group: labels}
    columns:
      - name: respondent_id
        description: The respondent's id
        config: {meta: {role: key, group: keys}}
      - name: label
        description: "1 for a positive answer, else 0. It is an answer outside the short form"
        config: {meta: {role: private}}
      - {name: known_on, description: The first day of the source}
