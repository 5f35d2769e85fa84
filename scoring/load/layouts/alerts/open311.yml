# Open311 GeoReport v2 service requests. Cities word their notes freely, so these model-labelled
# phrases are only a start.
columns:
  alert_id: service_request_id
  opened_at: requested_datetime
  closed_at: [closed_datetime, closed_date, updated_datetime]
  status: status
  kind: service_name
  latitude: lat
  longitude: long
  provider: agency_responsible
  outcome: status_notes
  location_text: address
  concerns_text: description
optional:
  [alert_id, closed_at, kind, latitude, longitude, provider, outcome, location_text, concerns_text]
values:
  kind: {alert: [homeless, unhoused, encampment, rough sleep]}
  status: {closed: [^closed]}
  outcome:
    duplicate: [duplicate]
    not_found:
      [unable to locate, could not locate, not found, could not find, gone on arrival, no one found,
       nobody found, no person found, nothing found, no contact made]
    not_referred: [insufficient information, not enough information]
    found: [^person found, ^contact made, ^made contact, offered services, services offered]
    referred: [transferred, referred to]
