# A file whose headers are the field names.
columns:
  alert_id: alert_id
  opened_at: opened_at
  closed_at: closed_at
  latitude: [latitude, lat]
  longitude: [longitude, lon, long, lng]
  place: place
  channel: channel
  provider: provider
  outcome: outcome
  gender: gender
  age_group: age_group
  reporter: reporter
  time_seen: time_seen
  location_text: location_text
  appearance_text: appearance_text
  concerns_text: concerns_text
optional:
  [alert_id, closed_at, latitude, longitude, place, channel, provider, outcome, gender, age_group,
   reporter, time_seen, location_text, appearance_text, concerns_text]
