# Every setting is described in docs/tasks.md.
timezone: UTC      # whose days count; set it before the first load
max_age_days: 3    # a list is stale once no load has moved its data on for this long

tasks:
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
  # The alerts paper's forests, with 300 trees in place of its 10,000.
  found_forest: {algorithm: random_forest, settings: {max_depth: 5, min_samples_leaf: 1}}
  referral_forest: {algorithm: random_forest, settings: {max_depth: 10}}
