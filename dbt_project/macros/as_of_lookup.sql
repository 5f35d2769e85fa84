{#
    For each point, the latest record from before its day that has the same values in the
    `sharing` columns. Of several on one day, the greatest by `columns` is taken, so that a
    rebuild gives the same.

    columns   column name -> SQL expression on a record

    The other arguments are those of windowed_counts. Gives the key, then the columns, which are
    null where there is no such record.
#}
{% macro as_of_lookup(points, events, key, point_day, event_day, columns, sharing=[]) %}
    with

    lookup_points as (
        select
            {%- for column in sharing %}
            {{ column }} as shared_{{ loop.index }},
            {%- endfor %}
            {{ key }} as point_key,
            ({{ point_day }})::date as lookup_day
        from {{ points }}
    ),

    lookup_days as (
        select
            {%- for column in sharing %}
            {{ column }} as shared_{{ loop.index }},
            {%- endfor %}
            ({{ event_day }})::date as lookup_day,
            max({
                {%- for name, expression in columns.items() %}
                '{{ name }}': {{ expression }}{{ ',' if not loop.last }}
                {%- endfor %}
            }) as found
        from {{ events }}
        group by all
    )

    select
        lookup_points.point_key as {{ key }}
        {%- for name in columns %},
        lookup_days.found['{{ name }}'] as {{ name }}
        {%- endfor %}
    from lookup_points
    asof left join lookup_days
        on
            {%- for column in sharing %}
            lookup_points.shared_{{ loop.index }} = lookup_days.shared_{{ loop.index }} and
            {%- endfor %}
            lookup_points.lookup_day > lookup_days.lookup_day
{% endmacro %}
