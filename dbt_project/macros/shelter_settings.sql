{# A dbt variable that counts days. #}
{% macro days_setting(name) %}
    {% set days = var(name) %}
    {% if days is not integer or days < 1 %}
        {% do exceptions.raise_compiler_error(name ~ ' must be a whole number above 0, but is ' ~ days) %}
    {% endif %}
    {{ return(days) }}
{% endmacro %}

{# Steps are numbered from 2000-01-01. A day belongs to the first that ends on or after it. #}
{% macro step_of(day) -%}
    ceil(({{ day }} - date '2000-01-01') / {{ porchlight.days_setting('chronic_step_days') }})::integer
{%- endmacro %}

{% macro end_of_step(step) -%}
    (date '2000-01-01' + ({{ step }}) * {{ porchlight.days_setting('chronic_step_days') }})
{%- endmacro %}

{# For a table with a row only where something changes, which stands until its next_step. #}
{% macro stands_at(table, step) -%}
    {{ step }} >= {{ table }}.step and {{ step }} < coalesce({{ table }}.next_step, 2147483647)
{%- endmacro %}

{# The services that last, and so are measured in days. The others are counted. #}
{% macro timed_services() %}
    {{ return(['stay', 'case_management', 'housing', 'housing_subsidy', 'storage']) }}
{% endmacro %}

{% macro counted_services() %}
    {{ return(['reservations', 'turnaways', 'food_bank', 'goods_and_services', 'spdat']) }}
{% endmacro %}

{# Each service, and how its columns begin. #}
{% macro service_columns() %}
    {% set names = {} %}
    {% for service in porchlight.timed_services() %}
        {% do names.update({service: service ~ '_days'}) %}
    {% endfor %}
    {% for service in porchlight.counted_services() %}
        {% do names.update({service: service}) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}

{% macro is_timed(service) -%}
    {{ service }} in ('{{ porchlight.timed_services() | join("', '") }}')
{%- endmacro %}

{# How many days of a row of service_spells, aliased `spells`, lie in the `days` ending on `last`. #}
{% macro spell_days(last, days) -%}
    greatest(least(spells.last_on, {{ last }}) - greatest(spells.first_on - 1, {{ last }} - {{ days }}), 0)
{%- endmacro %}

{# The words that every list of clients carries. #}
{% macro chronic_definition() -%}
    'Chronic shelter use: {{ porchlight.days_setting("chronic_threshold_days") }} or more days in shelter out of 365. Time on the street is not counted.'
{%- endmacro %}

{# Nobody is served before their birth, or first served at over 110. #}
{% macro is_possible_birth(born_on, first_service_on) -%}
    {{ born_on }} between {{ first_service_on }} - interval 110 year and {{ first_service_on }}
{%- endmacro %}
