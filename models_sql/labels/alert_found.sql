select
    alert_id,
    (outcome = 'found' and outcome_on <= opened_on + 7)::integer as label,  -- noqa: RF04
    -- Waiting out the week keeps quick outcomes from being over-represented.
    greatest(outcome_on, opened_on + 7) as known_on
from {{ ref('stg_alerts') }}
where outcome in ('found', 'not_found') and outcome_on is not null
