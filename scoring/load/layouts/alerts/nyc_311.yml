# New York City's 311 service requests. The outcome mapping is model-labelled.
columns:
  alert_id: Unique Key
  opened_at: Created Date
  closed_at: [Closed Date, Resolution Action Updated Date]
  status: Status
  latitude: Latitude
  longitude: Longitude
  place: Location
  channel: Open Data Channel Type
  provider: Community Board
  outcome: Resolution Description
  location_text: Location Type
optional: [status, latitude, longitude, place, channel, provider, location_text]
keep:
  Complaint Type: [Encampment, Homeless Encampment, Homeless Person Assistance]
usual_date_order: mdy
values:
  status: {open: [in progress, assigned, pending, started], closed: [closed]}
  channel: {app: [mobile], web: [online], other: [unknown]}
  outcome:
    duplicate: [duplicate]
    not_found: [could not find, no encampment was found, no evidence, were gone, unable to gain entry]
    found:
      - offered services
      - accepted assistance
      - refused services
      - did not want assistance
      - individual was found
      - visited the location and has referred
      - visited the location and is coordinating
      - took action
      - issued a summons
      - made an arrest
    referred: [referred this request, action was not necessary, report was prepared]
    not_referred:
      - not have enough information
      - insufficient contact information
      - not within its jurisdiction
      - does not fall under
      - provided additional information
