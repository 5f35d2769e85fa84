# What lies downstream of dbt, for the lineage graph of `dbt docs generate`.
exposures:
  - name: score_run
    label: score run
    type: ml
    description: Trains on the features and labels, and writes the scored tables.
    owner: &owner {name: Porchlight}
    depends_on:
      - ref('client_timestep')
      - ref('chronic')
      - ref('alerts')
      - ref('alert_found')
      - ref('alert_referral')
      - ref('catalog')
      - source('scored', 'runs')
      - source('scored', 'models')
      - source('scored', 'scores')
      - source('scored', 'latest')
      - source('scored', 'explanations')
      - source('scored', 'anchors')

  - name: working_lists
    label: Working lists
    type: application
    description: The list pages in published/report/, `score export` and BI tools.
    owner: *owner
    depends_on:
      - ref('ranked_lists')
      - ref('alert_queue')
      - ref('chronic_at_risk')
      - ref('chronic_now')
      - ref('chronic_score_history')

  - name: overviews
    label: Overviews and model cards
    type: dashboard
    description: The pages in published/report/ that name nobody.
    owner: *owner
    depends_on:
      - ref('chronic_caseload')
      - ref('shelter_data_quality')
      - source('scored', 'metrics')
      - source('scored', 'comparisons')
      - source('scored', 'calibration')
      - source('scored', 'fairness')
      - source('scored', 'drift')
      - source('scored', 'global_explanations')
      - source('scored', 'model_columns')
      - source('scored', 'model_results')
      - source('scored', 'training_curves')
