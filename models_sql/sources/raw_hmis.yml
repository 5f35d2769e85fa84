# The tables that `score load hmis` fills. raw.yml explains `meta`; meta.entity names the column
# by which a person's rows are forgotten. Codes are HUD's: see seeds/hud_codes.csv.
sources:
  - name: raw_hmis
    schema: raw
    tables:
      - name: hmis_clients
        description: One row per client, as of the export. HMIS dates none of these.
        config:
          meta: {source: hmis, entity: client_id}
        columns:
          - &client_id {name: client_id, data_type: varchar, description: PersonalID}
          - {name: born_on, data_type: date, description: DOB}
          - {name: gender, data_type: varchar, description: "The genders ticked, or else Sex"}
          - {name: race, data_type: varchar, description: The races and ethnicities ticked}
          - {name: is_indigenous, data_type: boolean, description: AmIndAKNative}
          - {name: veteran_status, data_type: integer, description: VeteranStatus}

      - name: hmis_enrollments
        description: One row per enrollment, with its project.
        config:
          meta:
            source: hmis
            entity: client_id
            household: household_id
            as_known:
              where: entered_on <= $day
              replace:
                moved_in_on: case when moved_in_on <= $day then moved_in_on end
        columns:
          - *client_id
          - &enrollment_id {name: enrollment_id, data_type: varchar, description: EnrollmentID}
          - {name: project_type, data_type: integer, description: ProjectType as coded since FY2024}
          - name: project_name
            data_type: varchar
            description: ProjectName; null where it would reveal HIV status or domestic violence
          - {name: entered_on, data_type: date, description: EntryDate}
          - {name: moved_in_on, data_type: date, description: MoveInDate}
          - {name: household_id, data_type: varchar, description: HouseholdID}
          - {name: relationship, data_type: integer, description: RelationshipToHoH}
          - {name: living_situation, data_type: integer, description: LivingSituation before entry}
          - {name: homeless_since_on, data_type: date, description: DateToStreetESSH}
          - {name: times_homeless, data_type: integer, description: TimesHomelessPastThreeYears}
          - {name: months_homeless, data_type: integer, description: MonthsHomelessPastThreeYears}
          - {name: disabling_condition, data_type: integer, description: DisablingCondition}

      - name: hmis_exits
        description: One row per enrollment that has ended. Destination 24 is a death.
        config:
          meta: {source: hmis, entity: client_id, as_known: {where: exited_on <= $day}}
        columns:
          - *client_id
          - *enrollment_id
          - {name: exited_on, data_type: date, description: ExitDate}
          - {name: destination, data_type: integer, description: Destination}

      - name: hmis_services
        description: One row per bed night or other service.
        config:
          meta: {source: hmis, entity: client_id, as_known: {where: provided_on <= $day}}
        columns:
          - *client_id
          - *enrollment_id
          - {name: service_id, data_type: varchar, description: ServicesID}
          - {name: provided_on, data_type: date, description: DateProvided}
          - {name: record_type, data_type: integer, description: RecordType; 200 is a bed night}

      - name: hmis_incomes
        description: One row per time that a client's income was asked.
        config:
          meta: &noted {source: hmis, entity: client_id, as_known: {where: noted_on <= $day}}
        columns:
          - *client_id
          - *enrollment_id
          - &noted_on {name: noted_on, data_type: date, description: The day of the answer}
          - {name: monthly_income, data_type: double, description: TotalMonthlyIncome}
          - {name: sources, data_type: "varchar[]", description: The sources ticked}

      - name: hmis_answers
        description: One row per disability, level of schooling or assessment that was noted.
        config:
          meta: *noted
        columns:
          - *client_id
          - *enrollment_id
          - *noted_on
          - name: question
            data_type: varchar
            description: disability, last_grade, assessment or, by a setting, domestic_violence
          - {name: code, data_type: integer, description: The answer}
