seeds:
  - name: hifis_service_types
    description: What each HIFIS ServiceType counts as. Any other counts only as contact.
    config:
      column_types: {service_type: varchar, service: varchar}
    columns:
      - {name: service_type, description: "ServiceType, in lower case"}
      - name: service
        description: One of the ten services; fact, for a circumstance; or unused, if never stored

  - name: hud_codes
    description: >
      HUD's codes in plain words, for FY2022 onwards. One row per list and code; a code that is not
      listed is unknown. The grouping of project types and living situations is model-labelled.
    config:
      column_types: {list: varchar, code: integer, meaning: varchar}
    columns:
      - {name: list, description: The coded field}
      - {name: code, description: HUD's code}
      - {name: meaning, description: "Its meaning or, for project_service, what it counts as"}
