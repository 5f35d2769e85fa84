timezone: Europe/London
max_age_days: 3
retain_days: null
retain_explanation_days: 7
retain_flagged_explanation_days: 90
shelter:
  exclusion_list: null
tasks:
  chronic:
    description: Whether the person will be in chronic shelter use six months from
      now
    notice: This is chronic shelter use. Time on the street is not counted.
    features: client_timestep
    labels: chronic
    keys:
      entity: client_id
      time: as_of
    cohort: is_latest
    eligible: status = 'active' and not is_chronic
    flag:
      capacity: 3
    baseline: stay_days_183d
    candidates:
    - small_logistic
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
          show:
            score: Score
            flagged: Flagged
            is_newly_flagged: Newly flagged
            score_change: Change
            stay_days_183d: Nights in 6 months
          private:
          - shelter
          - household_id
        chronic_now:
          title: Chronic now
          show:
            stay_days_365d: Nights in a year
            current_streak_days: Nights in a row
            household_size: Household
          private:
          - shelter
          - household_id
    studies:
      paper_tables:
        description: The paper's Tables 2 and 3, training only on labels known at
          the time.
        threshold: 0.5
        candidates: &id003
        - name: weighted_f1
          algorithm: rnn_mlp
          without: &id001
          - stay_patterns
          - contact
          - intake
          - household
        - name: weighted_cross_entropy
          algorithm: rnn_mlp_weighted_cross_entropy
          without: *id001
        - name: cross_entropy
          algorithm: rnn_mlp_cross_entropy
          without: *id001
        - name: logistic
          algorithm: balanced_logistic
          without: *id001
        - name: forest
          algorithm: balanced_forest
          without: *id001
        - name: static_mlp
          algorithm: static_mlp
          without: &id002
          - service_steps
          - stay_patterns
          - contact
          - intake
          - household
        - name: static_logistic
          algorithm: balanced_logistic
          without: *id002
        - name: static_forest
          algorithm: balanced_forest
          without: *id002
      paper_protocol:
        description: The same tables by the paper's own protocol.
        threshold: 0.5
        hindsight: true
        candidates: *id003
      horizons:
        description: How far ahead the list can see.
        candidates:
        - xgboost
        - algorithm: logistic
          settings:
            C: 0.01
        vars:
          chronic_horizon_days:
          - 30
          - 91
          - 182
          - 273
          - 365
    explain:
      lime_samples: 1000
    reasons: 2
    backtest:
      folds: 2
  alert_found:
    description: Whether outreach would find the person within a week
    features: alerts
    labels: alert_found
    keys:
      entity: alert_id
      time: opened_on
    cohort: is_recent or is_open
    pending: is_open
    flag:
      share: 0.2
    confident_precision: 0.7
    baseline: provider_smoothed_found_rate_360d
    candidates:
    - logistic
    select_by: average_precision
    topics:
      location_words: 2
    backtest:
      folds: 2
    report:
      title: Finding rough sleepers
      noun: alerts
      outcome: led to a find
      plot_against: alert_referral
      lists:
        alert_queue:
          title: Open alerts
          show:
            found_score: Chance found
            referral_score: Chance referred
            flagged: Flagged
            urgent_words: Urgent words
            hours_waiting: Hours waiting
          as_percent:
          - found_score
          - referral_score
          private: &id004
          - latitude
          - longitude
          - location_text
          - appearance_text
          - concerns_text
          - time_seen
        ranked_lists: &id005
          title: This week's alerts
          private: *id004
    explain:
      lime_samples: 1000
    reasons: 2
    without:
    - dates
    - duplicates
    - hotspots
    - hour_of_day
    - manual_topics
    - platform
    - precipitation_amount
    - provider
    - spatial_aggregates
    - temporal_aggregates
    - time_seen
    - track_record
    - urgent_words
    - weather
    - word_counts
  alert_referral:
    description: Whether staff would refer the alert to outreach
    features: alerts
    labels: alert_referral
    keys:
      entity: alert_id
      time: opened_on
    cohort: is_recent or is_open
    pending: is_open
    flag:
      share: 0.5
    baseline: -is_possible_duplicate::integer
    candidates:
    - referral_forest
    - xgboost
    - logistic
    select_by: auc
    topics:
      location_words: 10
      activity_words: 10
    report:
      title: Referral by staff
      noun: alerts
      outcome: were referred
      lists:
        ranked_lists: *id005
  screening:
    description: Whether the person reports a past suicide attempt, judged without
      ideation items
    notice: 'Screening scores estimate whether a person reports a past suicide attempt.
      They are not a forecast. A low score rules nothing out. They support a clinician''s
      assessment, and never replace it.

      '
    features: survey
    labels: screening
    validation: survey_validation
    keys: &id009
      entity: respondent_id
    history: is_training
    cohort: is_latest
    pending: false
    without:
    - ideation
    flag: &id010
      recall: 0.9
    always_flag: is_always_flagged
    min_answered: 0.75
    baseline: is_always_flagged::integer
    until_trained: baseline
    candidates:
    - small_form
    select_by: auc
    audience: screening
    report:
      title: Screening without ideation items
      noun: respondents
      outcome: reported a past attempt
      lists:
        screening_list: &id011
          title: Respondents
          show:
            status: Status
            always_flag_reason: Disclosed
            score: Chance of a past attempt
    studies: &id012
      models:
        description: The screening paper's seven models, on every question.
        threshold: 0.5
        metrics: &id006
        - accuracy
        - f1
        - weighted_precision
        - recall
        - auc
        - precision
        - log_loss
        - true_positives
        - true_negatives
        - false_positives
        - false_negatives
        candidates:
        - name: xgboost
          algorithm: screening_xgboost
          impute: knn
        - name: forest
          algorithm: screening_forest
          impute: knn
        - name: tree
          algorithm: decision_tree
          impute: knn
        - name: network
          algorithm: screening_network
          impute: knn
        - algorithm: logistic
          settings:
            C: 1
          impute: knn
        - algorithm: linear
          impute: knn
        - algorithm: catboost
          impute: knn
      stages:
        description: The vote after each step of the reduction.
        threshold: 0.5
        metrics: *id006
        candidates: &id008
        - name: all_questions
          algorithm: capped_vote
        - name: shap_top_27
          algorithm: capped_vote
          select:
            by: screening_xgboost
            anchored_rows: 0
        - name: anchored
          algorithm: capped_vote
          select:
            by: screening_xgboost
        - short_form_19
        - short_form_12
      balancing:
        description: The seven models and the short form, with each way to balance
          the training rows.
        threshold: 0.5
        metrics: *id006
        candidates:
        - name: xgboost
          algorithm: screening_xgboost
          resample: &id007
          - smote
          - borderline_smote
          - svm_smote
          - adasyn
          - near_miss_1
          - near_miss_2
          - near_miss_3
        - name: forest
          algorithm: screening_forest
          resample: *id007
        - name: tree
          algorithm: decision_tree
          resample: *id007
        - name: network
          algorithm: screening_network
          resample: *id007
        - algorithm: logistic
          settings:
            C: 1
          resample: *id007
        - algorithm: linear
          resample: *id007
        - algorithm: catboost
          resample: *id007
        - algorithm: short_form_19
          resample: *id007
      leave_one_out:
        description: The reduction's stages, with every respondent left out in turn.
        threshold: 0.5
        metrics: *id006
        candidates: *id008
        folds: leave_one_out
        max_rows: 1000
    explain:
      lime_samples: 1000
    reasons: 2
    backtest:
      folds: 2
  screening_ideation:
    description: Whether the person reports a past suicide attempt, judged with ideation
      items
    notice: 'Screening scores estimate whether a person reports a past suicide attempt.
      They are not a forecast. A low score rules nothing out. They support a clinician''s
      assessment, and never replace it.

      '
    features: survey
    labels: screening
    validation: survey_validation
    keys: *id009
    history: is_training
    cohort: is_latest
    pending: false
    without: []
    flag: *id010
    always_flag: is_always_flagged
    min_answered: 0.75
    baseline: is_always_flagged::integer
    until_trained: baseline
    candidates:
    - short_form_12
    select_by: auc
    audience: screening
    report:
      title: Screening with ideation items
      noun: respondents
      outcome: reported a past attempt
      lists:
        screening_ideation_list: *id011
    studies: *id012
presets:
  found_forest:
    algorithm: random_forest
    settings:
      max_depth: 5
      min_samples_leaf: 1
    without: &id013
    - duplicates
    - hour_of_day
    - precipitation_amount
    - smoothed_rates
    - time_seen
    - track_record
    - urgent_words
  referral_forest:
    algorithm: found_forest
    settings:
      max_depth: 10
  found_forest_10000:
    algorithm: found_forest
    settings:
      n_estimators: 10000
  referral_forest_10000:
    algorithm: referral_forest
    settings:
      n_estimators: 10000
  logistic_on_paper_features:
    algorithm: logistic
    without: *id013
  paper_forest_grid:
    algorithm: found_forest
    grid: &id014
      n_estimators: &id015
      - 100
      - 250
      - 500
      - 1000
      - 2500
      - 5000
      - 7500
      - 10000
      max_depth:
      - 1
      - 2
      - 3
      - 4
      - 5
      - 10
      - null
  paper_extra_trees_grid:
    algorithm: extra_trees
    settings:
      min_samples_leaf: 1
    grid: *id014
  paper_adaboost_grid:
    algorithm: adaboost
    grid:
      n_estimators: *id015
      learning_rate:
      - 0.01
      - 0.05
      - 0.1
      - 0.25
      - 0.5
      - 1.0
  paper_tree_grid:
    algorithm: decision_tree
    grid:
      max_depth:
      - 1
      - 2
      - 3
      - 4
      - 5
      - 6
      - 7
      - 8
      - 9
      - null
  rnn_mlp_weighted_cross_entropy:
    algorithm: rnn_mlp
    settings:
      loss: weighted_cross_entropy
  rnn_mlp_cross_entropy:
    algorithm: rnn_mlp
    settings:
      loss: cross_entropy
  xgboost_on_stay_counts:
    algorithm: xgboost
    only:
    - stay_days_[0-5]
    - stay_days_total
    - stay_days_183d
    - stay_days_365d
  static_mlp:
    algorithm: rnn_mlp_weighted_cross_entropy
    settings:
      steps: 0
    without:
    - service_steps
  balanced_logistic:
    algorithm: logistic
    settings:
      C: 1
      class_weight: balanced
  balanced_forest:
    algorithm: random_forest
    settings:
      n_estimators: 100
      max_depth: null
      min_samples_leaf: 1
      class_weight: balanced
  rnn_mlp_search:
    algorithm: rnn_mlp
    sample: 20
    grid:
      lstm_units:
      - 2
      - 4
      - 8
      - 16
      dense_layers:
        low: 1
        high: 8
      first_units:
      - 32
      - 64
      - 128
      dropout:
        low: 0.1
        high: 0.6
      l2:
        low: 0.0001
        high: 0.01
        log: true
      learning_rate:
        low: 0.0003
        high: 0.01
        log: true
  screening_xgboost:
    algorithm: xgboost
    settings:
      n_estimators: 100
      max_depth: 5
      learning_rate: 0.3
      min_child_weight: 1
      subsample: 1
      colsample_bytree: 1
  screening_forest:
    algorithm: random_forest
    settings:
      n_estimators: 500
      max_depth: null
      min_samples_leaf: 1
  screening_vote:
    algorithm: vote
    members:
    - screening_xgboost
    - screening_forest
  screening_network:
    algorithm: rnn_mlp
    settings:
      steps: 0
      dense_layers: 2
      first_units: 12
      first_activation: sigmoid
      other_units: 8
      dropout: 0
      l2: 0
      loss: cross_entropy
      batch_size: 32
  capped_forest:
    algorithm: screening_forest
    settings:
      n_estimators: 100
      max_leaf_nodes: 64
  capped_vote:
    algorithm: vote
    members:
    - screening_xgboost
    - capped_forest
    impute: mean
  short_form_12:
    algorithm: capped_vote
    select:
      by: screening_xgboost
      at_most: 12
  short_form_19:
    algorithm: capped_vote
    select:
      by: screening_xgboost
      at_most: 19
  small_random_forest:
    algorithm: random_forest
    only: &id016
    - stay_days_?
    - stay_days_183d
    settings:
      n_estimators: 3
      max_depth: 3
  small_extra_trees:
    algorithm: extra_trees
    only: *id016
    settings:
      n_estimators: 3
      max_depth: 3
  small_decision_tree:
    algorithm: decision_tree
    only: *id016
  small_adaboost:
    algorithm: adaboost
    only: *id016
    settings:
      n_estimators: 3
  small_logistic:
    algorithm: logistic
    only: *id016
  small_linear:
    algorithm: linear
    only: *id016
  small_xgboost:
    algorithm: xgboost
    only: *id016
    settings: &id017
      n_estimators: 5
  small_catboost:
    algorithm: catboost
    only: *id016
    settings:
      iterations: 5
      depth: 2
  small_rnn_mlp:
    algorithm: rnn_mlp
    only: *id016
  small_vote:
    algorithm: vote
    only: *id016
    members:
    - xgboost
    - logistic
  small_form:
    algorithm: xgboost
    settings: *id017
    impute: knn
    select:
      anchored_rows: 0
      at_most: 4
