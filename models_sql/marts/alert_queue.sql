with

alerts as (
    select * from {{ ref('alerts') }}
),

scores as (
    select
        lists.*,
        latest.is_confident,
        lists.score > runs.base_rate as is_likely
    from {{ ref('ranked_lists') }} as lists
    inner join {{ source('scored', 'latest') }} as latest
        on lists.task = latest.task and lists.entity_id = latest.entity_id
    inner join {{ source('scored', 'runs') }} as runs on lists.run_id = runs.run_id
),

-- The data's own clock, so that the queue does not depend on when it is read.
data_end as (
    select max(opened_at) as latest_at from alerts
),

open_alerts as (
    select
        alerts.alert_id,
        alerts.opened_at,
        alerts.provider,
        alerts.channel,
        alerts.urgent_words,
        alerts.possible_duplicate_of,
        finding.score as found_score,
        finding.rank as found_rank,
        finding.flagged,
        finding.is_confident,
        finding.is_likely as is_likely_found,
        {{ porchlight.reason_columns('finding') }},
        referral.score as referral_score,
        referral.is_likely as is_likely_referred,
        coalesce(finding.as_of, referral.as_of) as as_of,
        coalesce(finding.is_stale, referral.is_stale) as is_stale,
        coalesce(finding.stale_at, referral.stale_at) as stale_at,
        round(date_diff('second', alerts.opened_at, data_end.latest_at) / 3600, 1) as hours_waiting
    from alerts
    cross join data_end
    left join scores as finding
        on alerts.alert_id = finding.entity_id and finding.task = 'alert_found'
    left join scores as referral
        on alerts.alert_id = referral.entity_id and referral.task = 'alert_referral'
    where alerts.is_open
)

-- noqa: disable=RF03
select
    row_number() over (
        order by
            urgent_words is null asc,
            found_rank asc nulls last,
            referral_score desc nulls last,
            opened_at asc,
            alert_id asc
    )::integer as rank,  -- noqa: RF04
    alert_id,
    opened_at,
    hours_waiting,
    provider,
    channel,
    urgent_words,
    found_score,
    referral_score,
    coalesce(flagged, false) or urgent_words is not null as flagged,
    case is_likely_found when true then 'likely' when false then 'unlikely' end
    || ' to be found, '
    || case is_likely_referred when true then 'likely' when false then 'unlikely' end
    || ' to be referred' as quadrant,
    possible_duplicate_of,
    coalesce(is_confident, false) and possible_duplicate_of is null as suggest_auto_refer,
    {{ porchlight.reason_columns('open_alerts') }},
    as_of,
    is_stale,
    stale_at,
    (select bool_or(loads.is_demo) from {{ source('raw', 'loads') }} as loads) as is_demo
from open_alerts
order by rank
