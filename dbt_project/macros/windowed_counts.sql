{#
    For each point, count the events on the `window_days` before its day that have the same
    values in the `sharing` columns. A null is shared with nothing.

    counts   column name -> SQL condition on an event

    The other arguments are those of neighbourhood_counts. Gives the key, then the counts.
#}
{% macro windowed_counts(points, events, key, point_day, event_day, counts, window_days, sharing=[]) %}
    {%- set group = sharing + ['timeline_day'] %}
    with

    counted_points as (
        select
            {%- for column in sharing %}
            {{ column }},
            {%- endfor %}
            {{ key }} as point_key,
            ({{ point_day }})::date as timeline_day
        from {{ points }}
    ),

    timeline as (
        select distinct {{ group | join(', ') }}, true as has_points from counted_points
        union all by name
        select
            {%- for column in sharing %}
            {{ column }},
            {%- endfor %}
            {%- for name, condition in counts.items() %}
            count_if({{ condition }})::integer as {{ name }},
            {%- endfor %}
            ({{ event_day }})::date as timeline_day
        from {{ events }}
        where timeline_day is not null
        group by all
    ),

    days_counted as (
        select
            {{ group | join(', ') }}
            {%- for name in counts %},
            sum({{ name }}) over days_before as {{ name }}
            {%- endfor %}
        from timeline
        window days_before as (
            {{ 'partition by ' ~ sharing | join(', ') if sharing }}
            order by timeline_day
            {{ porchlight.days_before(window_days) }}
        )
        qualify has_points
    )

    select
        point_key as {{ key }}
        {%- for name in counts %},
        coalesce({{ name }}, 0)::integer as {{ name }}
        {%- endfor %}
    from counted_points
    left join days_counted using ({{ group | join(', ') }})
{% endmacro %}
