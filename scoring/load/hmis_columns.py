"""The columns that are read from an HMIS export. Names and identity numbers are not among them."""

from scoring.load.hmis_files import File

# Each is a column of ones and zeros, under any of its headers since FY2022.
GENDERS = {
    "Woman": "Woman|Female",
    "Man": "Man|Male",
    "Non-binary": "NonBinary|NoSingleGender",
    "Culturally specific identity": "CulturallySpecific",
    "Transgender": "Transgender",
    "Questioning": "Questioning",
    "Different identity": "DifferentIdentity",
}
INDIGENOUS = "American Indian, Alaska Native or Indigenous"
RACES = {
    INDIGENOUS: "AmIndAKNative",
    "Asian": "Asian",
    "Black": "BlackAfAmerican",
    "Hispanic or Latino": "HispanicLatinaeo|HispanicLatinao|Ethnicity",
    "Middle Eastern or North African": "MidEastNAfrican",
    "Native Hawaiian or Pacific Islander": "NativeHIPacific",
    "White": "White",
}
INCOMES = {
    "Employment": "Earned",
    "Unemployment insurance": "Unemployment",
    "SSI": "SSI",
    "SSDI": "SSDI",
    "VA disability compensation": "VADisabilityService",
    "VA disability pension": "VADisabilityNonService",
    "Private disability insurance": "PrivateDisability",
    "Workers' compensation": "WorkersComp",
    "TANF": "TANF",
    "General assistance": "GA",
    "Social Security retirement": "SocSecRetirement",
    "Pension": "Pension",
    "Child support": "ChildSupport",
    "Alimony": "Alimony",
    "Other": "OtherIncomeSource",
}

_OF_ENROLLMENT = {"client_id": "PersonalID", "enrollment_id": "EnrollmentID"}
_NOTED = _OF_ENROLLMENT | {"noted_on": "InformationDate"}

EXPORT = File(
    "Export.csv",
    {"export_id": "ExportID", "from_on": "ExportStartDate", "through_on": "ExportEndDate"},
    {"directive": "ExportDirective"},
    is_essential=True,
)
CLIENT = File(
    "Client.csv",
    {"client_id": "PersonalID"},
    {"born_on": "DOB", "sex": "Sex", "veteran_status": "VeteranStatus"} | GENDERS | RACES,
    is_essential=True,
)
PROJECT = File(
    "Project.csv",
    {"project_id": "ProjectID", "project_type": "ProjectType"},
    {
        "project_name": "ProjectName",
        "organization_id": "OrganizationID",
        "tracking_method": "TrackingMethod",
        "target_population": "TargetPopulation",
    },
    is_essential=True,
)
ORGANIZATION = File(
    "Organization.csv",
    {"organization_id": "OrganizationID"},
    {"serves_victims": "VictimServiceProvider|VictimServicesProvider"},
)
ENROLLMENT = File(
    "Enrollment.csv",
    _OF_ENROLLMENT | {"project_id": "ProjectID", "entered_on": "EntryDate"},
    {
        "moved_in_on": "MoveInDate",
        "household_id": "HouseholdID",
        "relationship": "RelationshipToHoH",
        "living_situation": "LivingSituation",
        "homeless_since_on": "DateToStreetESSH",
        "times_homeless": "TimesHomelessPastThreeYears",
        "months_homeless": "MonthsHomelessPastThreeYears",
        "disabling_condition": "DisablingCondition",
        "export_id": "ExportID",
    },
    is_essential=True,
)
EXIT = File(
    "Exit.csv",
    _OF_ENROLLMENT | {"exited_on": "ExitDate", "destination": "Destination"},
    is_essential=True,
    # A lost exit would leave a stay open, or a dead person on the list.
    max_set_aside=0,
)
SERVICES = File(
    "Services.csv",
    _OF_ENROLLMENT | {"provided_on": "DateProvided", "record_type": "RecordType"},
    {"service_id": "ServicesID"},
)
DISABILITIES = File(
    "Disabilities.csv", _NOTED | {"code": "DisabilityType", "response": "DisabilityResponse"}
)
INCOME = File(
    "IncomeBenefits.csv",
    _NOTED,
    {"has_income": "IncomeFromAnySource", "monthly_income": "TotalMonthlyIncome"} | INCOMES,
)
EDUCATION = File("EmploymentEducation.csv", _NOTED, {"code": "LastGradeCompleted"})
ASSESSMENT = File("Assessment.csv", _OF_ENROLLMENT | {"noted_on": "AssessmentDate"})
VIOLENCE = File(
    "HealthAndDV.csv", _NOTED, {"code": "DomesticViolenceSurvivor|DomesticViolenceVictim"}
)
