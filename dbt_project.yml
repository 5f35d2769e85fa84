name: porchlight
profile: porchlight
require-dbt-version: ">=1.11.0"

model-paths: [models_sql]
macro-paths: [dbt_project/macros]
test-paths: [dbt_project/tests]
analysis-paths: [dbt_project/analyses]
seed-paths: [seeds]

flags:
  send_anonymous_usage_stats: false

# `score run` reads this record, and refuses tables from a failed or outdated build.
on-run-start: "{{ porchlight.record_build_start() }}"
on-run-end: "{{ porchlight.record_build_end(results) }}"

vars:
  alert_radii_m: [50, 100, 250, 500, 1000, 5000, 10000]
  alert_windows_days: [7, 28, 60, 360]
  # A smoothed found rate adds this many referrals at the overall rate.
  alert_smoothing_referrals: 10
  # Chronic shelter use is this many stay days out of 365, forecast this many days ahead.
  chronic_threshold_days: 180
  chronic_horizon_days: 182
  chronic_step_days: 30

models:
  porchlight:
    +materialized: table
    staging:
      +schema: staging
      +materialized: view
      # The input layer stores their rows, so these need no relation of their own.
      hifis: {+materialized: ephemeral}
      hmis: {+materialized: ephemeral}
    inputs: {+schema: inputs}
    intermediate: {+schema: intermediate}
    features: {+schema: features}
    labels: {+schema: labels}
    # Views, so that they show a scoring run as soon as it ends.
    marts: {+schema: marts, +materialized: view}
    meta: {+schema: meta}

seeds:
  porchlight:
    +schema: seeds
