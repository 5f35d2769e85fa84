models:
  - name: survey
    description: >
      One row per questionnaire form, with a column for each question. Someone in the training data
      who answers again has two. A question is published only while it is on a short form.
    config:
      meta:
        column_defaults: {role: context, group: forms}
        # Their names, roles and labels come from the loaded file.
        families: [{is_questionnaire: true}]
    columns:
      - name: respondent_id
        description: The respondent's id
        config: {meta: {role: key, group: keys}}
      - {name: is_training, description: True for a form of the training questionnaire}
      - {name: is_latest, description: False for a training form whose respondent has answered again}
      - {name: loaded_on, description: The day when the form was loaded or last changed}
      - {name: is_always_flagged, description: Gave an answer that always flags}
      - {name: always_flag_reason, description: The answers that flag this person whatever the score}

  - name: survey_validation
    description: The labelled respondents of a second survey, with the questions that it shares.
    config:
      meta:
        families: [{pattern: ".*", role: private, description: An answer in the second survey}]
