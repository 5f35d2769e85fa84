models:
  - name: client_timestep
    description: >
      Each client as they stood at the end of a day. One row per client_id and as_of, for clients
      with any service in the 365 days up to as_of. A month here is one step: 30 days by default.
    config:
      meta:
        column_defaults: {role: input}
        families:
          - pattern: stay_days_0
            group: service_steps
            description: Days in shelter in the last month
            phrase: "stayed {} of the last {{ var('chronic_step_days') }} nights"
          - {pattern: stay_days_1, group: service_steps, description: Days in shelter in the month before last}
          - {pattern: 'stay_days_([2-5])', group: service_steps, description: 'Days in shelter in the month to \1 months ago'}
          - {pattern: stay_days_total, group: service_totals, description: Days in shelter so far}
          - {pattern: case_management_days_0, group: service_steps, description: Days of case management in the last month}
          - {pattern: case_management_days_1, group: service_steps, description: Days of case management in the month before last}
          - {pattern: 'case_management_days_([2-5])', group: service_steps, description: 'Days of case management in the month to \1 months ago'}
          - {pattern: case_management_days_total, group: service_totals, description: Days of case management so far}
          - {pattern: housing_days_0, group: service_steps, description: Days in supportive housing in the last month}
          - {pattern: housing_days_1, group: service_steps, description: Days in supportive housing in the month before last}
          - {pattern: 'housing_days_([2-5])', group: service_steps, description: 'Days in supportive housing in the month to \1 months ago'}
          - {pattern: housing_days_total, group: service_totals, description: Days in supportive housing so far}
          - {pattern: housing_subsidy_days_0, group: service_steps, description: Days with a housing subsidy in the last month}
          - {pattern: housing_subsidy_days_1, group: service_steps, description: Days with a housing subsidy in the month before last}
          - {pattern: 'housing_subsidy_days_([2-5])', group: service_steps, description: 'Days with a housing subsidy in the month to \1 months ago'}
          - {pattern: housing_subsidy_days_total, group: service_totals, description: Days with a housing subsidy so far}
          - {pattern: storage_days_0, group: service_steps, description: Days of storage in the last month}
          - {pattern: storage_days_1, group: service_steps, description: Days of storage in the month before last}
          - {pattern: 'storage_days_([2-5])', group: service_steps, description: 'Days of storage in the month to \1 months ago'}
          - {pattern: storage_days_total, group: service_totals, description: Days of storage so far}
          - {pattern: reservations_0, group: service_steps, description: Bed reservations in the last month}
          - {pattern: reservations_1, group: service_steps, description: Bed reservations in the month before last}
          - {pattern: 'reservations_([2-5])', group: service_steps, description: 'Bed reservations in the month to \1 months ago'}
          - {pattern: reservations_total, group: service_totals, description: Bed reservations so far}
          - {pattern: turnaways_0, group: service_steps, description: Times turned away from a shelter in the last month}
          - {pattern: turnaways_1, group: service_steps, description: Times turned away from a shelter in the month before last}
          - {pattern: 'turnaways_([2-5])', group: service_steps, description: 'Times turned away from a shelter in the month to \1 months ago'}
          - {pattern: turnaways_total, group: service_totals, description: Times turned away from a shelter so far}
          - {pattern: food_bank_0, group: service_steps, description: Meals and food bank visits in the last month}
          - {pattern: food_bank_1, group: service_steps, description: Meals and food bank visits in the month before last}
          - {pattern: 'food_bank_([2-5])', group: service_steps, description: 'Meals and food bank visits in the month to \1 months ago'}
          - {pattern: food_bank_total, group: service_totals, description: Meals and food bank visits so far}
          - {pattern: goods_and_services_0, group: service_steps, description: Goods and services received in the last month}
          - {pattern: goods_and_services_1, group: service_steps, description: Goods and services received in the month before last}
          - {pattern: 'goods_and_services_([2-5])', group: service_steps, description: 'Goods and services received in the month to \1 months ago'}
          - {pattern: goods_and_services_total, group: service_totals, description: Goods and services received so far}
          - {pattern: spdat_0, group: service_steps, description: SPDAT or other assessments in the last month}
          - {pattern: spdat_1, group: service_steps, description: SPDAT or other assessments in the month before last}
          - {pattern: 'spdat_([2-5])', group: service_steps, description: 'SPDAT or other assessments in the month to \1 months ago'}
          - {pattern: spdat_total, group: service_totals, description: SPDAT or other assessments so far}
    data_tests:
      - porchlight.unique_key:
          arguments: {columns: [client_id, as_of]}
    columns:
      - name: client_id
        description: The client's id
        config: &key_keys {meta: {role: key, group: keys}}
      - name: as_of
        description: The last day that the row covers
        config: *key_keys
      - name: is_latest
        description: True on the last day of the data
        config: &context_status {meta: {role: context, group: status}}
      - name: status
        description: >-
          deceased, housed, inactive (no service in 90 days), stale (in a stay open for a year
          with no other record) or active. On the last day, also a later death or move-in
        config: *context_status
      - name: is_chronic
        description: In chronic shelter use already, by default 180 days of the last 365
        config: *context_status
      - name: stay_days_7d
        description: Days in shelter in the last week
        config: &stay_patterns {meta: {group: stay_patterns}}
      - name: stay_days_90d
        description: Days in shelter in the last 90
        config: *stay_patterns
      - name: stay_days_183d
        description: Days in shelter in the last six months
        config: *stay_patterns
      - name: stay_days_365d
        description: Days in shelter in the last year
        config: *stay_patterns
      - name: stay_days_kept_at_horizon
        description: Days in shelter that will still count on the day of the forecast
        config: *stay_patterns
      - name: current_streak_days
        description: Days in a row in shelter, up to today
        config: *stay_patterns
      - name: longest_streak_365d
        description: Most days in a row in shelter in the last year
        config: *stay_patterns
      - name: streaks_365d
        description: Separate runs of days in shelter in the last year
        config: *stay_patterns
      - name: current_episode_days
        description: Days since this episode of shelter use began. 30 days away end an episode
        config: *stay_patterns
      - name: episodes_365d
        description: Episodes of shelter use begun in the last year
        config: *stay_patterns
      - name: episodes_total
        description: Episodes of shelter use so far
        config: *stay_patterns
      - name: days_since_first_stay
        description: Days since the first day in shelter on record
        config: *stay_patterns
      - name: days_since_last_stay
        description: Days since the last day in shelter
        config: *stay_patterns
      - name: shelter_type
        description: The kind of shelter last used
        config: *stay_patterns
      - name: shelter_mean_stay_days
        description: >-
          Average days in shelter in the last year, among this week's guests of the same shelter
        config: *stay_patterns
      - name: days_since_last_service
        description: Days since any service
        config: {meta: {group: contact}}
      - name: service_types
        description: Kinds of service received so far
        config: &services_used {meta: {group: services_used}}
      - name: organizations
        description: Organizations or projects that have served the client
        # For someone who has used one shelter, this is where they sleep.
        config: {meta: {role: private, group: whereabouts}}
      - name: service_reasons
        description: Reasons given for services so far
        config: *services_used
      - name: restriction_reasons
        description: Reasons for past service restrictions
        config: *services_used
      - name: is_housed
        description: In housing
        config: {meta: {group: housing}}
      - name: monthly_income
        description: Monthly income
        config: &finances {meta: {group: finances}}
      - name: income_types
        description: Sources of income
        config: *finances
      - name: monthly_expenses
        description: Routine expenses a month
        config: *finances
      - name: expense_types
        description: Kinds of expense
        config: *finances
      - name: expense_necessities
        description: Whether expenses are essential
        config: *finances
      - name: expense_frequency
        description: How often the newest expense falls due
        config: *finances
      - name: health_issues
        description: Health issues on record
        config: &health {meta: {group: health}}
      - name: has_diagnosed_issue
        description: Has a diagnosed health issue
        config: *health
      - name: has_self_reported_issue
        description: Has a self-reported health issue
        config: *health
      - name: has_suspected_issue
        description: Has a suspected health issue
        config: *health
      - name: spdat_score
        description: Latest VI-SPDAT score
        config: &assessments {meta: {group: assessments}}
      - name: prescreen_periods
        description: Points at which the client was screened
        config: *assessments
      - name: contributing_factors
        description: Factors that contributed to the client's situation
        config: &history {meta: {group: history}}
      - name: life_events
        description: Significant life events
        config: *history
      - name: behavioural_factors
        description: Behavioural risks on record
        config: *history
      - name: behaviour_severities
        description: Severity of those risks
        config: *history
      - name: education_levels
        description: Levels of education reported
        config: *history
      - name: reported_months_homeless
        description: >-
          Self-reported months homeless in the three years before intake; 13 means over 12
        config: &intake {meta: {group: intake}}
      - name: reported_times_homeless
        description: >-
          Self-reported times homeless in the three years before intake; 4 means 4 or more
        config: *intake
      - name: reported_days_homeless
        description: Self-reported days that this spell of homelessness had lasted at intake
        config: *intake
      - name: prior_situation
        description: Where the client slept before the latest intake
        config: *intake
      - name: exit_destination
        description: Where the client last said they were leaving for
        config: *intake
      - name: has_disabling_condition
        description: Reported a disabling condition at intake
        config: *intake
      - name: has_family
        description: Has a family on record
        config: &family {meta: {group: family, is_dated: false}}
      - name: relationships
        description: Roles in a family or household
        config: *family
      - name: household_size
        description: Clients in the latest household
        config: {meta: {group: household, is_dated: false}}
      - name: age_years
        description: Age in years
        config: {meta: {group: demographics}}
      - name: weight_kg
        description: Weight in kilograms
        config: &demographics_undated {meta: {group: demographics, is_dated: false}}
      - name: veteran_status
        description: Veteran status
        config: *demographics_undated
      - name: gender
        description: Gender, or sex where the export has only that
        config: &audit_demographics {meta: {role: audit, group: demographics, is_dated: false}}
      - name: race
        description: Race and ethnicity
        config: *audit_demographics
      - name: indigenous_status
        description: Indigenous status
        config: *audit_demographics
      - name: citizenship
        description: Citizenship
        config: *audit_demographics
      - name: shelter
        description: The shelter last used
        config: {meta: {role: private, group: whereabouts}}
      - name: household_id
        description: The latest household or family
        config: {meta: {role: private, group: whereabouts, is_dated: false}}
