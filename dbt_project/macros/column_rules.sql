{#
    What the YAML says about each table's columns, as a `values` list for features.catalog.
    A rule names one column, or a family of them by pattern. Of those that fit, the first wins.
#}
{% macro column_rules() %}
    {% set sources = graph.sources.values() | list if execute else [] %}
    values
    (null, null, null, null, null, null, null, null, null, null, null)
    {%- for node in porchlight.project_models() + sources %}
        {%- for rule in porchlight.rules_of(node) %}
    , (
        {{ porchlight.text_literal(node.schema) }},
        {{ porchlight.text_literal(node.get('alias', node.name)) }},
        {{ loop.index }},
        {{ porchlight.text_literal(rule.get('name')) }},
        {{ porchlight.text_literal(rule.get('pattern')) }},
        {{ porchlight.text_literal(rule.get('role')) }},
        {{ porchlight.text_literal(rule.get('group')) }},
        {{ porchlight.text_literal(rule.get('description')) }},
        {{ porchlight.text_literal(rule.get('phrase')) }},
        {{ rule.get('is_dated', true) }},
        {{ rule.get('is_questionnaire', false) }}
    )
        {%- endfor %}
    {%- endfor %}
{% endmacro %}

{# A table's own columns, then its families, then the rules of the models that it inherits. #}
{% macro rules_of(node) %}
    {% set meta = node.config.get('meta') or {} %}
    {% set rules = [] %}
    {% set inherited = [] %}
    {% for parent in porchlight.project_models() if parent.name in meta.get('inherits', []) + meta.get('parts', []) %}
        {% do inherited.extend(porchlight.rules_of(parent)) %}
    {% endfor %}
    {% for column in node.columns.values() %}
        {# A column listed only for its tests keeps what it inherits. #}
        {% set rule = dict(meta.get('column_defaults', {})) %}
        {% set own = column.get('config', {}).get('meta') or column.get('meta') or {} %}
        {% if own or column.description %}
            {% do rule.update(inherited | selectattr('name', 'eq', column.name) | first | default({})) %}
            {% do rule.update(own, name=column.name) %}
            {% do rule.update({'description': column.description} if column.description else {}) %}
            {% do rules.append(rule) %}
        {% endif %}
    {% endfor %}
    {% for family in meta.get('families', []) %}
        {% do rules.append(dict(meta.get('column_defaults', {}), **family)) %}
    {% endfor %}
    {{ return(rules + inherited) }}
{% endmacro %}

{# Each table's description, audience and parts, as a `values` list for meta.tables. #}
{% macro table_rules() %}
    {% set sources = graph.sources.values() | list if execute else [] %}
    values
    (null, null, null, null, null)
    {%- for node in porchlight.project_models() + sources %}
        {%- set meta = node.config.get('meta') or {} %}
    , (
        {{ porchlight.text_literal(node.schema) }},
        {{ porchlight.text_literal(node.get('alias', node.name)) }},
        {{ porchlight.text_literal(node.description) }},
        {{ porchlight.text_literal(meta.get('audience')) }},
        [{% for part in meta.get('parts', []) %}{{ porchlight.text_literal(part) }}, {% endfor %}]::varchar[]
    )
    {%- endfor %}
{% endmacro %}
