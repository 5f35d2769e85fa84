-- How often did each provider find the person, by month? Months under five referrals are left out.
select
    alerts.provider,
    date_trunc('month', alerts.opened_on)::date as month_began_on,
    count(*) as referrals,
    avg(labels.label) as found_rate
from {{ ref('alerts') }} as alerts
inner join {{ ref('alert_found') }} as labels on alerts.alert_id = labels.alert_id
group by alerts.provider, month_began_on
having count(*) >= 5
order by alerts.provider, month_began_on
