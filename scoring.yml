# Every setting is described in docs/tasks.md.
timezone: UTC      # whose days count; set it before the first load
max_age_days: 3    # a list is stale once no load has moved its data on for this long

shelter:
  exclusion_list: null    # a file of client ids that are never stored, one on each line

tasks:
  chronic:
    description: Whether the person will be in chronic shelter use six months from now
    features: client_timestep
    labels: chronic
    keys: {entity: client_id, time: as_of}
    cohort: is_latest
    eligible: status = 'active' and not is_chronic
    flag: {capacity: 50}
    baseline: stay_days_183d
    candidates: [xgboost, random_forest, logistic]
    select_by: average_precision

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
