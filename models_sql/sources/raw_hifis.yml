# The tables that `score load hifis` fills. raw.yml explains `meta`; meta.entity names the column
# by which a person's rows are forgotten.
sources:
  - name: raw_hifis
    schema: raw
    tables:
      - name: hifis_clients
        description: One row per client, as of the export. HIFIS dates none of these.
        config:
          meta: {source: hifis, entity: client_id}
        columns:
          - &client_id {name: client_id, data_type: varchar, description: ClientID}
          - {name: born_on, data_type: date, description: DOB}
          - {name: gender, data_type: varchar, description: Gender}
          - {name: indigenous_status, data_type: varchar, description: AboriginalIndicator}
          - {name: citizenship, data_type: varchar, description: Citizenship}
          - {name: veteran_status, data_type: varchar, description: VeteranStatus}
          - {name: weight_kg, data_type: double, description: ClientWeightKG}

      - name: hifis_families
        description: One row per client, family and role in it, as of the export.
        config:
          meta: {source: hifis, entity: client_id, household: family_id}
        columns:
          - *client_id
          - {name: family_id, data_type: varchar, description: FamilyID}
          - {name: relationship, data_type: varchar, description: RelationshipType}

      - name: hifis_records
        description: One row per service or other dated record. Times are in the workspace's zone.
        config:
          meta:
            source: hifis
            entity: client_id
            as_known:
              where: started_at::date <= $day
              replace:
                ended_at: case when ended_at::date <= $day then ended_at end
        columns:
          - *client_id
          - {name: row_number, data_type: bigint, description: Row of the file}
          - {name: service_id, data_type: varchar, description: ServiceID}
          - {name: service_type, data_type: varchar, description: "ServiceType, in lower case"}
          - {name: started_at, data_type: timestamp, description: DateStart}
          - {name: ended_at, data_type: timestamp, description: DateEnd; null while it goes on}
          - {name: organization, data_type: varchar, description: OrganizationName}
          - {name: service_reason, data_type: varchar, description: ReasonForService}
          - {name: income_type, data_type: varchar, description: IncomeType}
          - {name: monthly_income, data_type: double, description: MonthlyAmount}
          - {name: expense_type, data_type: varchar, description: ExpenseType}
          - {name: expense_amount, data_type: double, description: ExpenseAmount}
          - {name: expense_frequency, data_type: varchar, description: ExpenseFrequency}
          - {name: is_essential, data_type: boolean, description: IsEssentialYN}
          - {name: education_level, data_type: varchar, description: EducationLevel}
          - {name: health_issue, data_type: varchar, description: HealthIssue}
          - {name: is_diagnosed, data_type: boolean, description: DiagnosedYN}
          - {name: is_self_reported, data_type: boolean, description: SelfReportedYN}
          - {name: is_suspected, data_type: boolean, description: SuspectedYN}
          - {name: contributing_factor, data_type: varchar, description: ContributingFactor}
          - {name: behavioural_factor, data_type: varchar, description: BehavioralFactor}
          - {name: severity, data_type: varchar, description: Severity}
          - {name: life_event, data_type: varchar, description: LifeEvent}
          - {name: prescreen_period, data_type: varchar, description: PreScreenPeriod}
          - {name: spdat_score, data_type: double, description: TotalScore}
          - {name: restriction_reason, data_type: varchar, description: Reason}
