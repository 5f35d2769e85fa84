models:
  - name: catalog
    description: Every column of the features, labels, marts and scored schemas, in plain words.
    config:
      meta:
        column_defaults: {role: context}
    columns:
      - {name: table_schema, description: Schema of the table}
      - {name: table_name, description: Name of the table}
      - {name: column_name, description: Name of the column}
      - {name: column_index, description: "Place of the column in its table, from 1"}
      - {name: data_type, description: SQL type of the column}
      - name: role
        description: >
          key, input (models see it), context (for readers), audit (for fairness checks) or private
          (never published). A column without a role is neither used nor published
        data_tests:
          - accepted_values:
              arguments: {values: [key, input, context, audit, private]}
      - {name: feature_group, description: The group of related features that the column belongs to}
      - name: is_dated
        description: False where the source does not date the attribute, so past rows hold today's value
      - {name: description, description: What the column holds}
      - name: phrase
        description: How a reason words the column, with {} standing for its value
      - {name: options, description: "A question's answers as JSON: value, label and always_flags"}
      - {name: is_question, description: True for a question of a loaded questionnaire}
      - name: is_published
        description: False for a private column, and for a question that is on no short form
