-- The definition of the neighbourhood counts, on a sample. Gives the counts that differ from it.

with

sampled as (
    select * from {{ ref('stg_alerts') }}
    where latitude is not null and longitude is not null
    order by md5(alert_id)
    limit 20
),

pairs as (
    select
        sampled.alert_id,
        events.channel,
        events.is_alert,
        events.is_referral,
        events.is_found,
        sampled.opened_on - events.happened_on as days_before,
        {{ porchlight.great_circle_m('sampled', 'events') }} as distance_m
    from sampled
    inner join {{ ref('stg_alert_events') }} as events
        on
            sampled.opened_on > events.happened_on
            and sampled.opened_on - {{ porchlight.alert_windows_days() | max }}
            <= events.happened_on
    where events.latitude is not null and events.longitude is not null
),

counts as (
    select
        {% for name, condition in porchlight.alert_counts().items() %}
            count_if({{ condition }}) as "{{ name }}",
        {% endfor %}
        pairs.alert_id,
        radii.radius_m,
        windows.window_days
    from pairs
    inner join unnest({{ porchlight.alert_radii_m() }}) as radii (radius_m)
        on pairs.distance_m <= radii.radius_m
    inner join unnest({{ porchlight.alert_windows_days() }}) as windows (window_days)
        on pairs.days_before <= windows.window_days
    group by pairs.alert_id, radii.radius_m, windows.window_days
),

expected as (
    select
        alert_id,
        expected_count,
        replace(replace(pattern, '{R}', radius_m::varchar), '{W}', window_days::varchar)
            as column_name
    from counts
    unpivot (expected_count for pattern in (columns('\{R\}')))
),

built_sample as (
    select aggregates.*
    from {{ ref('alert_aggregates') }} as aggregates
    inner join sampled on aggregates.alert_id = sampled.alert_id
),

built as (
    select * from built_sample
    unpivot (built_count for column_name in (columns('_\d+m_')))
)

select
    built.built_count,
    expected.expected_count,
    coalesce(built.alert_id, expected.alert_id) as alert_id,
    coalesce(built.column_name, expected.column_name) as column_name
from built
full join expected
    on built.alert_id = expected.alert_id and built.column_name = expected.column_name
where built.built_count is distinct from coalesce(expected.expected_count, 0)
