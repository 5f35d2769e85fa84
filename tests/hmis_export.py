"""A small HMIS export whose clients are named for what happens to them."""

FILES = {
    "Export": """ExportID,ExportStartDate,ExportEndDate,ExportDirective
old,2015-01-01,2016-01-01,2
E,2020-01-01,2023-12-31,2
""",
    "Project": """ProjectID,ProjectName,ProjectType,TargetPopulation
beds,Main Shelter,0,4
mats,Night Shelter,1,4
flats,Flats,3,4
refuge,Rose House,0,1
""",
    "Client": """PersonalID,FirstName,LastName,SSN,DOB,Woman,Man,White,AmIndAKNative,DateDeleted
early,Zebedee,Quill,078051120,1980-06-01,0,1,1,0,
nightly,,,,1990-01-01,1,0,1,1,
died,,,,1950-01-01,0,1,0,0,
forgotten,,,,1850-01-01,,,,,
head,,,,1985-01-01,1,0,1,0,
child,,,,2015-01-01,0,1,1,0,
rented,,,,,,,,,
backwards,,,,,,,,,
survivor,,,,,,,,,
deleted,,,,,,,,,2023-01-01 10:00:00
""",
    "Enrollment": """EnrollmentID,PersonalID,ProjectID,EntryDate,MoveInDate,HouseholdID,\
RelationshipToHoH,MonthsHomelessPastThreeYears,DateDeleted,ExportID
1,early,beds,2019-12-01,,h1,1,99,,E
2,nightly,mats,2023-06-01,,h2,1,107,,E
3,died,beds,2023-01-01,,h3,1,,,E
4,died,flats,2022-12-01,,h4,1,,,E
5,forgotten,beds,2021-03-01,,h5,1,,,E
6,head,beds,2023-05-01,,h6,1,,,E
7,child,beds,2023-05-01,,h6,2,,,E
8,head,flats,2023-05-05,2023-05-21,h7,1,,,E
9,child,flats,2023-05-05,,h7,2,,,E
10,rented,beds,2023-06-01,,h8,1,,,E
11,backwards,beds,2023-06-10,,h9,1,,,E
12,survivor,refuge,2022-12-01,,h10,1,,,E
13,deleted,beds,2023-06-01,,h11,1,,,E
14,early,beds,2023-06-01,,h12,1,,2023-06-02 09:00:00,E
""",
    "Exit": """EnrollmentID,PersonalID,ExitDate,Destination,DateDeleted
1,early,2020-02-01,116,
2,nightly,2023-07-05,116,2023-07-06 09:00:00
4,died,2023-02-01,24,
10,rented,2023-06-11,426,
11,backwards,2023-06-05,30,
""",
    "Services": """ServicesID,EnrollmentID,PersonalID,DateProvided,RecordType
a,2,nightly,2023-05-31,200
b,2,nightly,2023-06-01,200
c,2,nightly,2023-06-01,200
d,2,nightly,2023-06-30,200
e,2,nightly,2023-06-15,143
f,2,nightly,2023-06-16,141
""",
    "Disabilities": """EnrollmentID,PersonalID,InformationDate,DisabilityType,DisabilityResponse
2,nightly,2023-06-01,8,1
2,nightly,2023-06-01,5,99
2,nightly,2023-06-30,9,1
""",
    "IncomeBenefits": """EnrollmentID,PersonalID,InformationDate,TotalMonthlyIncome,Earned,SSI
2,nightly,2023-06-01,"1,200.50",1,0
2,nightly,2023-06-30,900,0,1
""",
    "HealthAndDV": """EnrollmentID,PersonalID,InformationDate,DomesticViolenceSurvivor
12,survivor,2022-12-01,1
""",
    "Assessment": "EnrollmentID,PersonalID,AssessmentDate\n",
}
FY2022 = {
    "Project": """ProjectID,ProjectName,ProjectType,TrackingMethod,TargetPopulation
beds,Main Shelter,1,0,4
mats,Night Shelter,1,3,4
flats,Flats,3,,4
refuge,Rose House,1,,1
""",
    "Client": FILES["Client"].replace("Woman,Man", "Female,Male"),
}


def write_hmis(folder, **changes):
    """A file that is changed to None is left out."""
    folder.mkdir(exist_ok=True)
    for name, text in (FILES | changes).items():
        (folder / f"{name}.csv").unlink(missing_ok=True)
        if text is not None:
            (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    return folder
