# The warehouse's own records. None of them is published.
sources:
  - name: meta
    tables:
      - name: format
        description: The warehouse's format version, in one row.
        columns:
          - {name: version, data_type: integer, description: Rises when stored data needs migrating}

      - name: builds
        description: One row per dbt command that built or tested anything.
        columns:
          - {name: invocation_id, data_type: varchar, description: dbt's id for the command}
          - {name: started_at, data_type: timestamp, description: "When it began, in UTC"}
          - {name: is_whole, data_type: boolean, description: True for a dbt build of everything}
          - {name: status, data_type: varchar, description: "running, succeeded, failed or sampled"}
          - {name: failed_node, data_type: varchar, description: A model or test that failed}
          - {name: load_id, data_type: integer, description: The latest load at the time}
          - {name: project_fingerprint, data_type: varchar, description: Hash of the dbt project's files}
          - {name: recipe, data_type: varchar, description: "Hash of those, the variables and DuckDB's version"}
          - {name: is_incremental, data_type: boolean, description: True where unchanged alerts kept their rows}

      - name: erasures
        description: Deletions whose bytes, or what was built from them, may still be in the file.
        columns:
          - {name: requested_at, data_type: timestamp, description: "When rows were deleted, in UTC"}
          - {name: is_rewritten, data_type: boolean, description: True once only a build is awaited}

      - name: model_files
        description: The stored parts of each trained model.
        columns:
          - {name: model_id, data_type: varchar, description: The model}
          - {name: fold, data_type: varchar, description: Set for the model of one fold}
          - {name: name, data_type: varchar, description: The part}
          - {name: content, data_type: blob, description: "JSON, skops or the library's own format"}

      - name: fold_members
        description: For tasks without a time, the fold that left each training row out.
        columns:
          - {name: task, data_type: varchar, description: The task}
          - {name: model_id, data_type: varchar, description: The model}
          - {name: entity_id, data_type: varchar, description: The person}
          - {name: fold, data_type: varchar, description: The fold}

      - name: listed
        description: For tasks without a time, what each row of the current list was scored from.
        columns:
          - {name: task, data_type: varchar, description: The task}
          - {name: entity_id, data_type: varchar, description: The person}
          - {name: fingerprint, data_type: ubigint, description: "Hash of the inputs, model and settings"}
          - {name: output, data_type: double, description: The model's output before calibration}
          - {name: is_incomplete, data_type: boolean, description: True with too few inputs to score}

      - name: explained
        description: For tasks with a time, the last run's explanations, for the next to reuse.
        columns:
          - {name: task, data_type: varchar, description: The task}
          - {name: entity_id, data_type: varchar, description: The person or alert}
          - {name: method, data_type: varchar, description: "shap, lime, or anchors with their cut-off"}
          - {name: fingerprint, data_type: ubigint, description: "Hash of the inputs, model and settings"}
          - {name: content, data_type: blob, description: "64-bit floats, or JSON for an anchor"}

      - name: promotions
        description: The models that each task has used, in order. The last is the current one.
        columns:
          - {name: task, data_type: varchar, description: The task}
          - {name: position, data_type: integer, description: Counts up within the task}
          - {name: model_id, data_type: varchar, description: The model}
          - {name: promoted_on, data_type: date, description: The data's day at the time}
          - {name: history_from, data_type: date, description: The data's first day at the time}
          - {name: task_fingerprint, data_type: varchar, description: Hash of the task's definition then}
