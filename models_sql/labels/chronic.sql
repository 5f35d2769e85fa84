with

horizons as (
    select
        client_id,
        as_of,
        as_of + {{ porchlight.days_setting('chronic_horizon_days') }} as known_on
    from {{ ref('client_days') }}
),

-- A stay that nobody closed would pass for chronic use, so its outcome is unknown.
observed as (
    select horizons.*
    from horizons
    cross join {{ ref('client_span') }} as span
    anti join {{ ref('stale_spells') }} as stale
        on
            horizons.client_id = stale.client_id
            and horizons.known_on between stale.first_on and stale.last_on
    where horizons.known_on between span.from_on + 364 and span.through_on
),

counted as (
    select
        observed.client_id,
        observed.as_of,
        sum({{ porchlight.spell_days('observed.known_on', 365) }}) as stay_days
    from observed
    inner join {{ ref('service_spells') }} as spells on observed.client_id = spells.client_id
    where spells.service = 'stay'
    group by observed.client_id, observed.as_of
)

select
    observed.client_id,
    observed.as_of,
    (
        coalesce(counted.stay_days, 0) >= {{ porchlight.days_setting('chronic_threshold_days') }}
    )::integer as label,  -- noqa: RF04
    observed.known_on
from observed
left join counted on observed.client_id = counted.client_id and observed.as_of = counted.as_of
