{{ porchlight.neighbourhood_counts(
    points=ref('stg_alerts'),
    key='alert_id',
    point_day='opened_on',
    events=ref('stg_alert_events'),
    event_day='happened_on',
    counts=porchlight.alert_counts(),
    radii_m=porchlight.alert_radii_m(),
    windows_days=porchlight.alert_windows_days()
) }}
