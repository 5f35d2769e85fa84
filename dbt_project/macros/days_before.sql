{# A window frame over dates: that many days before the row's own. #}
{% macro days_before(days) -%}
    range between interval {{ days }} day preceding and interval 1 day preceding
{%- endmacro %}
