# The result of the client export query that the City of London, Ontario publishes.
# CurrentAge, InHousing and MovedInDate describe the day of the export, so they are not read.
columns:
  client_id: ClientID
  service_type: ServiceType
  started_at: [DateStart, EducationStartDate]
  ended_at: DateEnd
  consent: ConsentType
  family_id: FamilyID
  relationship: RelationshipType
  born_on: DOB
  gender: Gender
  indigenous_status: AboriginalIndicator
  citizenship: Citizenship
  veteran_status: VeteranStatus
  weight_kg: ClientWeightKG
  service_id: ServiceID
  organization: OrganizationName
  service_reason: ReasonForService
  income_type: IncomeType
  monthly_income: MonthlyAmount
  expense_type: ExpenseType
  expense_amount: ExpenseAmount
  expense_frequency: ExpenseFrequency
  is_essential: IsEssentialYN
  education_level: EducationLevel
  health_issue: HealthIssue
  is_diagnosed: DiagnosedYN
  is_self_reported: SelfReportedYN
  is_suspected: SuspectedYN
  contributing_factor: ContributingFactor
  behavioural_factor: BehavioralFactor
  severity: Severity
  life_event: LifeEvent
  prescreen_period: PreScreenPeriod
  spdat_score: TotalScore
  restriction_reason: Reason
optional:
  [consent, family_id, relationship, born_on, gender, indigenous_status, citizenship,
   veteran_status, weight_kg, service_id, organization, service_reason, income_type, monthly_income,
   expense_type, expense_amount, expense_frequency, is_essential, education_level, health_issue,
   is_diagnosed, is_self_reported, is_suspected, contributing_factor, behavioural_factor, severity,
   life_event, prescreen_period, spdat_score, restriction_reason]
