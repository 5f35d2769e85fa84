{#
    For each point, count the events on the `window_days` before its day that have the same
    values in the `sharing` columns. A null is shared with nothing.

    counts   column name -> SQL condition on an event

    The other arguments are those of neighbourhood_counts. Gives the key, then the counts.
#}
{% macro windowed_counts(points, events, key, point_day, event_day, counts, window_days, sharing=[]) %}
    with

    timeline as (
        select
            {{ key }} as point_key,
            {%- for column in sharing %}
            {{ column }},
            {%- endfor %}
            ({{ point_day }})::date as timeline_day
        from {{ points }}
        union all by name
        select
            {%- for column in sharing %}
            {{ column }},
            {%- endfor %}
            {%- for name, condition in counts.items() %}
            count_if({{ condition }}) as {{ name }},
            {%- endfor %}
            ({{ event_day }})::date as timeline_day
        from {{ events }}
        where timeline_day is not null
            {%- for column in sharing %} and {{ column }} is not null{% endfor %}
        group by all
    )

    select
        point_key as {{ key }}
        {%- for name in counts %},
        coalesce(sum({{ name }}) over days_before, 0)::integer as {{ name }}
        {%- endfor %}
    from timeline
    window days_before as (
        {{ 'partition by ' ~ sharing | join(', ') if sharing }}
        order by timeline_day
        range between interval {{ window_days }} day preceding and interval 1 day preceding
    )
    qualify point_key is not null
{% endmacro %}
