# The tables that `score` writes back. They exist, empty, from the first build.
# `score run` checks its output before it commits, so the tests here only warn.
sources:
  - name: scored
    config:
      meta:
        column_defaults: {role: context}
    tables:
      - name: runs
        description: One row per run of a task, including those that were skipped or failed.
        columns:
          - &run_id {name: run_id, data_type: varchar, description: The run}
          - &task {name: task, data_type: varchar, description: "The task, as scoring.yml names it"}
          - &model_id {name: model_id, data_type: varchar, description: The model}
          - &as_of {name: as_of, data_type: date, description: The last day of the data}
          - {name: status, data_type: varchar, description: "succeeded, replayed, skipped or failed"}
          - {name: reason, data_type: varchar, description: "Why the run was skipped, failed or is stale"}
          - {name: started_at, data_type: timestamp, description: "When the run began, in UTC"}
          - {name: rows_scored, data_type: integer, description: Rows given a score}
          - {name: rows_flagged, data_type: integer, description: Rows flagged}
          - {name: cutoff, data_type: double, description: The score that the run flagged at}
          - {name: base_rate, data_type: double, description: Share of 1s among the model's latest labels}
          - {name: is_stale, data_type: boolean, description: True when a source has stopped moving}
          - {name: stale_at, data_type: timestamp, description: "When its list goes stale without newer data, in UTC"}
          - {name: is_demo, data_type: boolean, description: True for synthetic data}

      - name: models
        description: One row per trained model.
        columns:
          - *model_id
          - *task
          - {name: algorithm, data_type: varchar, description: The candidate's name; the rule is baseline}
          - {name: settings, data_type: varchar, description: "Algorithm and settings, as JSON"}
          - {name: seed, data_type: integer, description: Seed of every random choice}
          - {name: trained_for, data_type: date, description: The model saw only labels known by this day}
          - {name: trained_at, data_type: timestamp, description: "When it was trained, in UTC"}
          - {name: training_rows, data_type: integer, description: Labelled rows that it learned from}
          - {name: training_positives, data_type: integer, description: Those of them labelled 1}
          - {name: sample_share, data_type: double, description: "The share of the history's rows that was read; 1 unless it was sampled"}
          - {name: data_fingerprint, data_type: varchar, description: Hash of the training rows}
          - {name: versions, data_type: varchar, description: "Versions of the libraries, as JSON"}
          - {name: reason, data_type: varchar, description: Why this candidate was trained}
          - {name: is_current, data_type: boolean, description: True for the model that the task uses}

      - name: model_columns
        description: The columns that each model reads, and the audit and private ones that it does not.
        columns:
          - *task
          - *model_id
          - {name: feature, data_type: varchar, description: Column of the feature table}
          - {name: description, data_type: varchar, description: The column in plain words}
          - {name: feature_group, data_type: varchar, description: The group of related features}
          - {name: role, data_type: varchar, description: Its role when the model was trained}
          - {name: is_used, data_type: boolean, description: True if the model reads it}

      - name: training_curves
        description: How each network learned. One row per model and epoch.
        columns:
          - *task
          - *model_id
          - {name: epoch, data_type: integer, description: Pass through the training rows from 1}
          - {name: training_loss, data_type: double, description: Mean loss on the training rows}
          - {name: validation_loss, data_type: double, description: Loss on the held-out rows}

      - name: scores
        description: Score history. One row per task, entity and day; a day's last run stands.
        data_tests:
          - porchlight.unique_key:
              arguments: {columns: [task, entity_id, as_of]}
              config: {severity: warn}
        columns: &score_columns
          - *run_id
          - *task
          - &entity_id {name: entity_id, data_type: varchar, description: The person or alert}
          - *as_of
          - *model_id
          - &score {name: score, data_type: double, description: Calibrated probability; null until labels exist}
          - {name: rank, data_type: integer, description: Place on the list from 1; null if not eligible}
          - &flagged {name: flagged, data_type: boolean, description: True for the rows to look at first}
          - name: is_confident
            data_type: boolean
            description: True where held-out rows with such a score met the task's confident_precision
          - {name: status, data_type: varchar, description: "flagged, not_flagged, always_flagged or incomplete"}
          - {name: fold, data_type: varchar, description: "For a training row, the fold whose model scored it"}

      - name: latest
        description: The current list of each task. One row per task and entity.
        columns: *score_columns

      - name: forecasts
        description: The first score of each eligible row made while its outcome was still to come.
        columns:
          - *run_id
          - *task
          - *entity_id
          - {name: row_on, data_type: date, description: The day of the feature row}
          - *as_of
          - *score
          - *flagged

      - name: explanations
        description: The strongest reasons for each score. One row per reason.
        columns:
          - *run_id
          - *task
          - *entity_id
          - &method {name: method, data_type: varchar, description: shap or lime}
          - {name: position, data_type: integer, description: 1 is the strongest reason}
          - &feature {name: feature, data_type: varchar, description: Column of the feature table}
          - &description {name: description, data_type: varchar, description: The feature in plain words}
          - {name: value, data_type: varchar, description: The row's value; null where it is missing}
          - name: wording
            data_type: varchar
            description: The reason in words. SHAP's gives the value, and LIME's the range it lies in
          - {name: weight, data_type: double, description: "Above 0 raises the score, below 0 lowers it"}

      - name: explanation_fits
        description: >
          One row per explanation. Its base_value + the weights + remainder = output.
        columns:
          - *run_id
          - *task
          - *entity_id
          - *method
          - {name: variant, data_type: varchar, description: The form of the method}
          - {name: background, data_type: varchar, description: What the row is compared with}
          - {name: units, data_type: varchar, description: "probability, log_odds or the rule's own"}
          - {name: base_value, data_type: double, description: "The output for the background, or LIME's intercept"}
          - {name: remainder, data_type: double, description: What the listed reasons leave unexplained}
          - {name: output, data_type: double, description: The model's output before calibration}
          - {name: fit, data_type: double, description: "1 for SHAP; for LIME, the surrogate's weighted R squared"}

      - name: anchors
        description: An if-then rule for each flagged row. Only a rule whose status is met holds.
        columns:
          - *run_id
          - *task
          - *entity_id
          - {name: flagged, data_type: boolean, description: True where the rule explains reaching the cut-off}
          - {name: rule, data_type: varchar, description: The conditions in plain words}
          - {name: rule_sql, data_type: varchar, description: The same as a SQL condition on the feature table}
          - {name: conditions, data_type: integer, description: How many conditions it has}
          - name: precision
            data_type: double
            description: Share of fresh samples that meet the rule and get the same decision
          - {name: coverage, data_type: double, description: Share of sampled training rows that meet the rule}
          - {name: status, data_type: varchar, description: "met, or not_met where precision misses the target"}
          - {name: variant, data_type: varchar, description: "batch, or package where anchor-exp found it"}

      - name: global_explanations
        description: >
          What drives each task's current list. For SHAP, one row per feature or feature group.
          For LIME, one per range of a feature in the explanations that submodular pick chose.
        columns:
          - *run_id
          - *task
          - *model_id
          - *method
          - {name: feature_group, data_type: varchar, description: The group of related features}
          - {name: feature, data_type: varchar, description: The column; null for a whole group}
          - *description
          - {name: wording, data_type: varchar, description: "For LIME, the range in words"}
          - name: weight
            data_type: double
            description: For SHAP, the mean size of its effect. For LIME, its mean signed weight
          - {name: picks, data_type: integer, description: "For LIME, the picked explanations that have it"}

      - name: metrics
        description: Each task's latest backtest. One row per candidate, fold, slice and metric.
        columns:
          - *task
          - &algorithm {name: algorithm, data_type: varchar, description: The candidate; the rule is baseline}
          - &fold {name: fold, data_type: varchar, description: "The fold's first day or number, or all"}
          - &slice {name: slice, data_type: varchar, description: "all rows, or the eligible ones"}
          - &metric {name: metric, data_type: varchar, description: What was measured}
          - &value {name: value, data_type: double, description: The figure}
          - &low {name: low, data_type: double, description: Lower end of its 95% interval}
          - &high {name: high, data_type: double, description: Upper end of its 95% interval}

      - name: studies
        description: The latest run of each named study, in the form of scored.metrics.
        columns:
          - *task
          - {name: study, data_type: varchar, description: "The study, as scoring.yml names it"}
          - {name: variant, data_type: varchar, description: "The dbt variables that it set, if any"}
          - *algorithm
          - *fold
          - *slice
          - *metric
          - *value
          - *low
          - *high

      - name: comparisons
        description: Paired differences between candidates, over the folds of the latest backtest.
        columns:
          - *task
          - *algorithm
          - {name: reference, data_type: varchar, description: The candidate that it is compared with}
          - *slice
          - *metric
          - {name: difference, data_type: double, description: The candidate's figure less the reference's}
          - *low
          - *high

      - name: overlaps
        description: How far two candidates flagged the same rows in the latest backtest.
        columns:
          - *task
          - *algorithm
          - {name: other, data_type: varchar, description: The other candidate}
          - {name: jaccard, data_type: double, description: Rows flagged by both over rows flagged by either}

      - name: fairness
        description: >
          Rates per audit group on the latest backtest's eligible rows. No group has under five people,
          and no rate counts under five outcomes.
        columns:
          - *task
          - *algorithm
          - {name: attribute, data_type: varchar, description: "The audit column, two joined by &, or all"}
          - {name: group_name, data_type: varchar, description: Its value}
          - {name: people, data_type: integer, description: People in the group}
          - *metric
          - *value
          - *low
          - *high

      - name: calibration
        description: >
          What happened in each band of scores, on the latest backtest's eligible rows. No band has
          under twenty people.
        columns:
          - *task
          - *algorithm
          - {name: people, data_type: integer, description: People in the band}
          - {name: mean_score, data_type: double, description: Their rows' mean score}
          - {name: observed_rate, data_type: double, description: Share of those rows labelled 1}

      - name: model_results
        description: >
          The last backtest of each model's candidate, and of the rule, up to when the model was
          replaced. One row per metric, on eligible rows, overall and by audit group.
        columns:
          - *task
          - *model_id
          - *algorithm
          - {name: attribute, data_type: varchar, description: As in scored.fairness; null for overall figures}
          - {name: group_name, data_type: varchar, description: Its value}
          - {name: people, data_type: integer, description: People in the group}
          - *metric
          - *value
          - *low
          - *high
          - {name: folds, data_type: integer, description: Folds of the backtest}
          - {name: first_fold, data_type: varchar, description: The first of them}
          - {name: last_fold, data_type: varchar, description: The last of them}

      - name: drift
        description: How each run differs from training and from the run before. One row per check.
        columns:
          - *run_id
          - *task
          - *as_of
          - {name: kind, data_type: varchar, description: "feature, missingness, score, list or live"}
          - {name: feature, data_type: varchar, description: "The column, for checks of one"}
          - *metric
          - *value
          - {name: expected, data_type: double, description: The figure in training or on usual nights}
          - {name: status, data_type: varchar, description: "ok, changed or broken"}

      - name: short_form
        description: >
          The questions that each task's current model selected, in the order to ask them, then any
          others whose answers always flag. One row per task and question.
        columns:
          - *task
          - *model_id
          - {name: position, data_type: integer, description: Place on the form from 1}
          - *feature
          - {name: description, data_type: varchar, description: The question in plain words}
          - {name: is_scored, data_type: boolean, description: False if it is asked only to always flag}
          - {name: rules_using, data_type: integer, description: Anchors of the selection step that use it}
          - {name: rule_share, data_type: double, description: The same as a share of those anchors}
          - {name: shap_weight, data_type: double, description: Mean size of its SHAP value among all inputs}

      - name: short_form_options
        description: The answers to tick. A question without any takes a number.
        columns:
          - *task
          - *model_id
          - *feature
          - {name: position, data_type: integer, description: Place among the question's answers from 1}
          - {name: value, data_type: varchar, description: What to enter in a file of respondents}
          - {name: label, data_type: varchar, description: The answer in words}
          - {name: always_flags, data_type: boolean, description: True if it flags whatever the score}

      - name: short_form_correlations
        description: One row per ordered pair of the short form's scored questions.
        columns:
          - *task
          - *model_id
          - *feature
          - {name: other_feature, data_type: varchar, description: The other question}
          - name: correlation
            data_type: double
            description: Pearson's, on training rows that answer both; null if under five do

      - name: short_form_performance
        description: >
          Out-of-fold performance against the number of questions. Each fold selects its own
          questions. One row per task, stage, number and metric.
        columns:
          - *task
          - *model_id
          - name: stage
            data_type: varchar
            description: first_questions (the start of the form), short_form or all_questions
          - {name: questions, data_type: integer, description: Questions used; the most in any fold}
          - {name: metric, data_type: varchar, description: "auc, average_precision or auc_less_all_questions"}
          - *value
          - *low
          - *high

      - name: leaks
        description: Inputs kept out of each task's current model, because they give its label away.
        columns:
          - *task
          - *model_id
          - *feature
          - *description
          - {name: reason, data_type: varchar, description: How it gives the label away}
