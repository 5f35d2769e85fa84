# StreetLink's Salesforce extract. The outcome mapping is model-labelled.
columns:
  alert_id: alert_id
  opened_at: datetime_opened
  closed_at: closed_date
  latitude: geo_latitude
  longitude: geo_longitude
  channel: alert_origin
  provider: [local_authority_name, region]
  outcome: outcome_internal
  gender: gender
  age_group: age_group
  reporter: referrer_type
  time_seen: time_seen
  location_text: location_details
  appearance_text: appearance
  concerns_text: immediate_concerns_about_client
optional:
  [alert_id, latitude, longitude, channel, provider, gender, age_group, reporter, time_seen,
   location_text, appearance_text, concerns_text]
usual_date_order: dmy
values:
  channel: {app: [mobile, app], phone: [phone], web: [web]}
  outcome:
    duplicate: [duplicate]
    not_referred: [no alert, not enough information, details sent to]
    found: [^person found, ^person no longer rough sleeping, ^person already known]
    referred: [la did not respond, no outreach service in this area, wrong local authority]
    not_found: [person not found, street activity/begging location]
    hotspot: [identified hotspot]
