{#
    What the YAML says about each table's columns, as rows for features.catalog.
    A rule names one column, or a family of them by pattern. Of those that fit, the first wins.
    They travel as JSON, since DuckDB binds a long `values` list anew for every query of the view.
#}
{% macro column_rules() %}
    {% set sources = graph.sources.values() | list if execute else [] %}
    {% set fields = ['name', 'pattern', 'role', 'group', 'description', 'phrase', 'is_dated', 'is_questionnaire'] %}
    {% set rows = [] %}
    {% for node in porchlight.project_models() + sources %}
        {%- for rule in porchlight.rules_of(node) %}
            {%- set row = {'table': [node.schema, node.get('alias', node.name)], 'priority': loop.index} %}
            {#- YAML's folded text ends in a line break, with which a pattern would match nothing. #}
            {%- for field, value in rule.items() if field in fields and value is not none %}
                {%- do row.update({field: value | trim}) %}
            {%- endfor %}
            {%- do rows.append(row) %}
        {%- endfor %}
    {%- endfor %}
    select
        written.table[1] as table_schema,
        written.table[2] as table_name,
        written.priority,
        written.name as column_name,
        written.pattern,
        written.role as column_role,
        written.group as feature_group,
        written.description,
        written.phrase,
        coalesce(written.is_dated, true) as is_dated,
        coalesce(written.is_questionnaire, false) as is_questionnaire
    from unnest(from_json({{ porchlight.text_literal(tojson(rows)) }}, '[{
        "table": ["text"], "priority": "int", "name": "text", "pattern": "text", "role": "text",
        "group": "text", "description": "text", "phrase": "text", "is_dated": "bool", "is_questionnaire": "bool"
    }]')) as listed (written)
{% endmacro %}

{# A table's own columns, then its families, then the rules of the models that it inherits. #}
{% macro rules_of(node) %}
    {% set meta = node.config.get('meta') or {} %}
    {% set rules = [] %}
    {% set inherited = [] %}
    {% set parents = porchlight.as_list(meta.get('inherits')) + porchlight.as_list(meta.get('parts')) %}
    {% for parent in porchlight.project_models() if parent.name in parents %}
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
        [{% for part in porchlight.as_list(meta.get('parts')) %}{{ porchlight.text_literal(part) }}, {% endfor %}]::varchar[]
    )
    {%- endfor %}
{% endmacro %}

{# One name needs no brackets in YAML. #}
{% macro as_list(names) %}
    {{ return([names] if names is string else names or []) }}
{% endmacro %}
