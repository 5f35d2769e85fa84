# The tables that `score load survey` fills. raw.yml explains `meta`.
sources:
  - name: raw_survey
    schema: raw
    tables:
      - name: survey_respondents
        description: One row per form. A person may have one in the training data and one since.
        config:
          meta: &of_people {source: survey, entity: respondent_id}
        columns:
          - &respondent_id {name: respondent_id, data_type: varchar, description: The layout's id}
          - &is_training {name: is_training, data_type: boolean, description: False for --respondents}
          - {name: fingerprint, data_type: ubigint, description: Hash of the row in its file}
          - {name: loaded_on, data_type: date, description: The day when it was new or last changed}

      - name: survey_answers
        description: One row per form.
        config:
          meta: *of_people
        columns:
          - *respondent_id
          - *is_training
          - &answers {name: answers, data_type: "double[]", description: At each question's position}

      - name: survey_validation
        description: One row per respondent of a second survey, without ids.
        config:
          meta: {source: survey}
        columns:
          - {name: row_number, data_type: bigint, description: Row of the file}
          - *answers

      # These two name no source. The catalog reads them, and it belongs to every audience.
      - name: survey_questions
        description: One row per stored column of the training or validation survey.
        columns:
          - &survey {name: survey, data_type: varchar, description: training or validation}
          - {name: position, data_type: integer, description: Place in the list of answers from 1}
          - &question {name: question, data_type: varchar, description: Its column in features.survey}
          - {name: header, data_type: varchar, description: Its column in the file}
          - {name: label, data_type: varchar, description: The question in words}
          - {name: kind, data_type: varchar, description: "number, coded (among its options) or category (text)"}
          - {name: role, data_type: varchar, description: Its role in the catalog}
          - {name: feature_group, data_type: varchar, description: "answers, ideation, demographics, exclude or target"}
          - {name: missing, data_type: "varchar[]", description: Codes that are read as no answer}

      - name: survey_options
        description: One row per question and known answer.
        columns:
          - *survey
          - *question
          - {name: code, data_type: double, description: The stored number; for text a hash}
          - {name: label, data_type: varchar, description: The answer in words}
          - {name: always_flags, data_type: boolean, description: True if it flags whatever the score}
          - {name: target_label, data_type: integer, description: "1 or 0, for the target's answers"}
