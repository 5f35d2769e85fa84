porchlight:
  target: warehouse
  outputs:
    warehouse:
      type: duckdb
      # `score check` and `score run --as-of` point this at a scratch copy.
      path: "{{ env_var('PORCHLIGHT_WAREHOUSE', 'warehouse/porchlight.duckdb') }}"
      threads: 2
      plugins:
        - module: scoring.store.dbt_plugin
