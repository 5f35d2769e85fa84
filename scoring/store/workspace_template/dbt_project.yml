# Your own dbt project. Porchlight's models are a package of it, in dbt_packages/porchlight.
name: workspace
profile: porchlight

model-paths: [models_sql]
macro-paths: [dbt_project/macros]
test-paths: [dbt_project/tests]
analysis-paths: [dbt_project/analyses]
seed-paths: [seeds]

flags:
  send_anonymous_usage_stats: false
  # The folders below are empty until you add models.
  warn_error_options: {silence: [UnusedResourceConfigPath]}

dispatch:
  - macro_namespace: dbt
    search_order: [workspace, porchlight, dbt]

models:
  workspace:
    +materialized: table
    features: {+schema: features}
    labels: {+schema: labels}
    marts: {+schema: marts, +materialized: view}

# Porchlight's unit tests check its SQL on made-up rows, so a night gains nothing by repeating them.
# Its data tests, and your own unit tests, still run.
unit_tests:
  porchlight: {+enabled: false}
