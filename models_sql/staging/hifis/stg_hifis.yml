models:
  - name: stg_hifis_services
    description: HIFIS's rows of inputs.client_services.
  - name: stg_hifis_facts
    description: HIFIS's rows of inputs.client_facts. Expenses are converted to a month's worth.
