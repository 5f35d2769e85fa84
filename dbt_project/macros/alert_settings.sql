{% macro alert_radii_m() %}
    {{ return(porchlight.whole_numbers(var('alert_radii_m'), 'alert_radii_m')) }}
{% endmacro %}

{% macro alert_windows_days() %}
    {{ return(porchlight.whole_numbers(var('alert_windows_days'), 'alert_windows_days')) }}
{% endmacro %}

{# The baseline rule reads a provider's 360 days, so that window is always there. #}
{% macro provider_windows_days() %}
    {{ return((porchlight.alert_windows_days() + [360]) | unique | sort) }}
{% endmacro %}

{# The columns of alert_aggregates, and the rows of stg_alert_events that each one counts. #}
{% macro alert_counts() %}
    {% set counts = {} %}
    {% for name, condition in [('alerts', 'is_alert'), ('referrals', 'is_referral'), ('found', 'is_found')] %}
        {% do counts.update({name ~ '_{R}m_{W}d': condition}) %}
        {% for channel in ['phone', 'web', 'app'] %}
            {% do counts.update({name ~ '_{R}m_{W}d_' ~ channel: condition ~ " and channel = '" ~ channel ~ "'"}) %}
        {% endfor %}
    {% endfor %}
    {{ return(counts) }}
{% endmacro %}
