# The input layer. Nothing after it knows which system the data came from: see docs/shelter.md.
models:
  - name: clients
    description: One row per client. No system dates these attributes, apart from the death.
    data_tests:
      - porchlight.unique_key:
          arguments: {columns: [client_id]}
    columns:
      - &client_id {name: client_id, description: "The client's id, as text"}
      - {name: born_on, description: Date of birth}
      - {name: died_on, description: "Date of death, where the system records one"}
      - {name: gender, description: "Gender, in the system's own words"}
      - {name: race, description: Race and ethnicity}
      - {name: indigenous_status, description: Indigenous status}
      - {name: citizenship, description: Citizenship}
      - {name: veteran_status, description: Veteran status}
      - {name: weight_kg, description: Weight in kilograms}

  - name: client_services
    description: >
      One row per record of a service, as the system has it. Records may overlap, repeat or end
      before they start. A date without a time is midnight, so date-only stays count nights.
    columns:
      - *client_id
      - {name: record_id, description: How staff would find the record in the export}
      - name: service
        description: One of the ten services, or other for a record that counts only as contact
        data_tests:
          - accepted_values:
              arguments:
                values:
                  [stay, case_management, housing, housing_subsidy, storage, reservations,
                   turnaways, food_bank, goods_and_services, spdat, other]
      - {name: service_type, description: The system's own name for the kind of service}
      - {name: started_at, description: "When it began, in the workspace's zone. Required"}
      - {name: ended_at, description: When it ended; null while it goes on}
      - {name: is_move_in, description: True where the client is housed from its start to its end}
      - {name: organization, description: The shelter or other provider}
      - {name: service_reason, description: Why the service was given}

  - name: client_facts
    description: One row per thing noted about a client. It has a wording or an amount.
    columns:
      - *client_id
      - {name: kind, description: What was noted. docs/shelter.md lists the kinds}
      - {name: wording, description: "The value, for kinds that are text"}
      - {name: amount, description: "The value, for kinds that are numbers"}
      - {name: started_on, description: The day from which it was known; null if undated}
      - {name: ended_on, description: The first day on which an income or expense no longer held}

  - name: client_span
    description: The days that the shelter data covers, in one row. Empty until some is loaded.
    columns:
      - {name: from_on, description: The first day}
      - {name: through_on, description: The last day}
