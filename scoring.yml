# Every setting is described in docs/tasks.md.
timezone: UTC      # whose days count; set it before the first load
max_age_days: 3    # a list is stale once no load has moved its data on for this long
retain_days: null  # days of score history to keep; null keeps it all
retain_explanation_days: 7             # days of everyone's reasons to keep,
retain_flagged_explanation_days: 90    # and of the reasons and rules of those flagged

shelter:
  exclusion_list: null    # a file of client ids that are never stored, one on each line

tasks:
  chronic:
    description: Whether the person will be in chronic shelter use six months from now
    notice: This is chronic shelter use. Time on the street is not counted.
    features: client_timestep
    labels: chronic
    keys: {entity: client_id, time: as_of}
    cohort: is_latest
    eligible: status = 'active' and not is_chronic
    flag: {capacity: 50}
    baseline: stay_days_183d
    candidates: [rnn_mlp, xgboost, random_forest, {algorithm: logistic, settings: {C: 0.01}}]
    select_by: average_precision
    until_trained: baseline
    history_years: 3
    report:
      title: Chronic shelter use
      noun: people
      outcome: became chronic
      summary: chronic_caseload
      data_quality: shelter_data_quality
      lists:
        chronic_at_risk:
          title: At risk
          show: {score: Score, flagged: Flagged, is_newly_flagged: Newly flagged, score_change: Change, stay_days_183d: Nights in 6 months}
          private: [shelter, household_id]
        chronic_now:
          title: Chronic now
          show: {stay_days_365d: Nights in a year, current_streak_days: Nights in a row, household_size: Household}
          private: [shelter, household_id]
    studies:
      paper_tables:
        description: The paper's Tables 2 and 3, training only on labels known at the time.
        threshold: 0.5
        candidates: &paper_tables
          - {name: weighted_f1, algorithm: rnn_mlp, without: &added [stay_patterns, contact, intake, household]}
          - {name: weighted_cross_entropy, algorithm: rnn_mlp_weighted_cross_entropy, without: *added}
          - {name: cross_entropy, algorithm: rnn_mlp_cross_entropy, without: *added}
          - {name: logistic, algorithm: balanced_logistic, without: *added}
          - {name: forest, algorithm: balanced_forest, without: *added}
          - {name: static_mlp, algorithm: static_mlp, without: &not_static [service_steps, stay_patterns, contact, intake, household]}
          - {name: static_logistic, algorithm: balanced_logistic, without: *not_static}
          - {name: static_forest, algorithm: balanced_forest, without: *not_static}
      paper_protocol:
        description: The same tables by the paper's own protocol.
        threshold: 0.5
        hindsight: true
        candidates: *paper_tables
      horizons:
        description: How far ahead the list can see.
        candidates: [xgboost, {algorithm: logistic, settings: {C: 0.01}}]
        vars: {chronic_horizon_days: [30, 91, 182, 273, 365]}

  alert_found:
    description: Whether outreach would find the person within a week
    features: alerts
    labels: alert_found
    keys: {entity: alert_id, time: opened_on}
    cohort: is_recent or is_open
    pending: is_open
    flag: {share: 0.2}
    confident_precision: 0.7    # what an automatic referral must reach
    baseline: provider_smoothed_found_rate_360d
    candidates: [found_forest, xgboost, logistic]
    select_by: average_precision
    topics: {location_words: 10, activity_words: 10}
    backtest: {manual_review: alert_referral}
    report:
      title: Finding rough sleepers
      noun: alerts
      outcome: led to a find
      plot_against: alert_referral
      lists:
        alert_queue:
          title: Open alerts
          show: {found_score: Chance found, referral_score: Chance referred, flagged: Flagged, urgent_words: Urgent words, hours_waiting: Hours waiting}
          as_percent: [found_score, referral_score]
          private: &place_and_text [latitude, longitude, location_text, appearance_text, concerns_text, time_seen]
        ranked_lists: &this_week {title: This week's alerts, private: *place_and_text}

  alert_referral:
    description: Whether staff would refer the alert to outreach
    features: alerts
    labels: alert_referral
    keys: {entity: alert_id, time: opened_on}
    cohort: is_recent or is_open
    pending: is_open
    flag: {share: 0.5}
    baseline: -is_possible_duplicate::integer
    candidates: [referral_forest, xgboost, logistic]
    select_by: auc
    topics: {location_words: 10, activity_words: 10}
    report:
      title: Referral by staff
      noun: alerts
      outcome: were referred
      lists: {ranked_lists: *this_week}

  screening: &screening
    description: Whether the person reports a past suicide attempt, judged without ideation items
    notice: >
      Screening scores estimate whether a person reports a past suicide attempt. They are not a
      forecast. A low score rules nothing out. They support a clinician's assessment, and never
      replace it.
    features: survey
    labels: screening
    validation: survey_validation
    keys: {entity: respondent_id}
    history: is_training
    cohort: is_latest
    pending: false
    without: [ideation]
    flag: {recall: 0.9}
    always_flag: is_always_flagged
    min_answered: 0.75
    baseline: is_always_flagged::integer
    until_trained: baseline
    candidates: [short_form_19]
    select_by: auc
    audience: screening
    report:
      title: Screening without ideation items
      noun: respondents
      outcome: reported a past attempt
      lists:
        screening_list: &screening_list
          title: Respondents
          show: {is_new_arrival: New arrival, status: Status, always_flag_reason: Disclosed, score: Chance of a past attempt, loaded_on: Loaded}
    studies:
      models: &as_in_the_screening_paper
        description: The screening paper's seven models, on every question.
        threshold: 0.5
        metrics: [accuracy, f1, weighted_precision, recall, auc, precision, log_loss,
                  true_positives, true_negatives, false_positives, false_negatives]
        candidates:
          - {name: xgboost, algorithm: screening_xgboost, impute: knn}
          - {name: forest, algorithm: screening_forest, impute: knn}
          - {name: tree, algorithm: decision_tree, impute: knn}
          - {name: network, algorithm: screening_network, impute: knn}
          - {algorithm: logistic, settings: {C: 1}, impute: knn}
          - {algorithm: linear, impute: knn}
          - {algorithm: catboost, impute: knn}
      stages:
        <<: *as_in_the_screening_paper
        description: The vote after each step of the reduction.
        candidates: &stages
          - {name: all_questions, algorithm: capped_vote}
          - {name: shap_top_27, algorithm: capped_vote, select: {by: screening_xgboost, anchored_rows: 0}}
          - {name: anchored, algorithm: capped_vote, select: {by: screening_xgboost}}
          - short_form_19
          - short_form_12
      balancing:
        <<: *as_in_the_screening_paper
        description: The seven models and the short form, with each way to balance the training rows.
        candidates:
          - name: xgboost
            algorithm: screening_xgboost
            resample: &samplers [smote, borderline_smote, svm_smote, adasyn, near_miss_1, near_miss_2, near_miss_3]
          - {name: forest, algorithm: screening_forest, resample: *samplers}
          - {name: tree, algorithm: decision_tree, resample: *samplers}
          - {name: network, algorithm: screening_network, resample: *samplers}
          - {algorithm: logistic, settings: {C: 1}, resample: *samplers}
          - {algorithm: linear, resample: *samplers}
          - {algorithm: catboost, resample: *samplers}
          - {algorithm: short_form_19, resample: *samplers}
      leave_one_out:
        <<: *as_in_the_screening_paper
        description: The reduction's stages, with every respondent left out in turn.
        folds: leave_one_out
        max_rows: 1000
        candidates: *stages

  screening_ideation:
    <<: *screening
    description: Whether the person reports a past suicide attempt, judged with ideation items
    without: []
    candidates: [short_form_12]
    report:
      title: Screening with ideation items
      noun: respondents
      outcome: reported a past attempt
      lists: {screening_ideation_list: *screening_list}

# Named models that any task can list among its candidates.
presets:
  # The alerts paper's forests on its own features, with 300 trees in place of its 10,000.
  found_forest:
    algorithm: random_forest
    settings: {max_depth: 5, min_samples_leaf: 1}
    without: &not_in_the_alerts_paper
      - duplicates
      - hour_of_day
      - precipitation_amount
      - smoothed_rates
      - time_seen
      - track_record
      - urgent_words
  referral_forest: {algorithm: found_forest, settings: {max_depth: 10}}
  found_forest_10000: {algorithm: found_forest, settings: {n_estimators: 10000}}
  referral_forest_10000: {algorithm: referral_forest, settings: {n_estimators: 10000}}
  logistic_on_paper_features: {algorithm: logistic, without: *not_in_the_alerts_paper}

  # Its searches. A whole one takes hours.
  paper_forest_grid:
    algorithm: found_forest
    grid: &forest_grid
      n_estimators: &tree_counts [100, 250, 500, 1000, 2500, 5000, 7500, 10000]
      max_depth: [1, 2, 3, 4, 5, 10, null]
  paper_extra_trees_grid: {algorithm: extra_trees, settings: {min_samples_leaf: 1}, grid: *forest_grid}
  paper_adaboost_grid:
    algorithm: adaboost
    grid: {n_estimators: *tree_counts, learning_rate: [0.01, 0.05, 0.1, 0.25, 0.5, 1.0]}
  paper_tree_grid: {algorithm: decision_tree, grid: {max_depth: [1, 2, 3, 4, 5, 6, 7, 8, 9, null]}}

  # The chronic homelessness paper's comparisons. Its own network is the algorithm rnn_mlp.
  rnn_mlp_weighted_cross_entropy: {algorithm: rnn_mlp, settings: {loss: weighted_cross_entropy}}
  rnn_mlp_cross_entropy: {algorithm: rnn_mlp, settings: {loss: cross_entropy}}
  xgboost_on_stay_counts:
    algorithm: xgboost
    only: ["stay_days_[0-5]", stay_days_total, stay_days_183d, stay_days_365d]
  static_mlp: {algorithm: rnn_mlp_weighted_cross_entropy, settings: {steps: 0}, without: [service_steps]}
  balanced_logistic: {algorithm: logistic, settings: {C: 1, class_weight: balanced}}
  balanced_forest:
    algorithm: random_forest
    settings: {n_estimators: 100, max_depth: null, min_samples_leaf: 1, class_weight: balanced}
  rnn_mlp_search:
    algorithm: rnn_mlp
    sample: 20
    grid:
      lstm_units: [2, 4, 8, 16]
      dense_layers: {low: 1, high: 8}
      first_units: [32, 64, 128]
      dropout: {low: 0.1, high: 0.6}
      l2: {low: 0.0001, high: 0.01, log: true}
      learning_rate: {low: 0.0003, high: 0.01, log: true}

  # The screening paper's models.
  screening_xgboost:
    algorithm: xgboost
    settings:
      {n_estimators: 100, max_depth: 5, learning_rate: 0.3, min_child_weight: 1, subsample: 1, colsample_bytree: 1}
  screening_forest:
    algorithm: random_forest
    settings: {n_estimators: 500, max_depth: null, min_samples_leaf: 1}
  screening_vote: {algorithm: vote, members: [screening_xgboost, screening_forest]}
  screening_network:
    algorithm: rnn_mlp
    settings: {steps: 0, dense_layers: 2, first_units: 12, first_activation: sigmoid, other_units: 8,
               dropout: 0, l2: 0, loss: cross_entropy, batch_size: 32}

  # Its method, with the forest capped so that exact SHAP stays quick.
  capped_forest: {algorithm: screening_forest, settings: {n_estimators: 100, max_leaf_nodes: 64}}
  capped_vote: {algorithm: vote, members: [screening_xgboost, capped_forest], impute: mean}
  short_form_12: {algorithm: capped_vote, select: {by: screening_xgboost, at_most: 12}}
  short_form_19: {algorithm: capped_vote, select: {by: screening_xgboost, at_most: 19}}
