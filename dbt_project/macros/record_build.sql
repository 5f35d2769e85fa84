{# A build that crashes stays `running`, which `score run` treats as failed. #}
{% macro record_build_start() %}
    {% set args = invocation_args_dict %}
    {# `dbt retry` passes for the command that failed, but selects nothing. #}
    {% set is_partial = not selected_resources or args.get('select') or args.get('exclude') or args.get('selector')
        or args.get('resource_types') or args.get('exclude_resource_types') %}
    {% set drops_rows = args.get('empty') or args.get('sample') %}
    {% set is_whole = args.get('which') == 'build' and not is_partial %}
    {% set may_keep_rows = is_whole and not drops_rows and not args.get('full_refresh')
        and porchlight.can_build_incrementally() %}
    insert into meta.builds by name
    select
        '{{ invocation_id }}' as invocation_id,
        timezone('UTC', now()) as started_at,
        {{ is_whole }} as is_whole,
        '{{ "sampled" if drops_rows else "running" }}' as status,
        (select coalesce(max(load_id), 0) from raw.loads) as load_id,
        getvariable('project_fingerprint') as project_fingerprint,
        {{ porchlight.build_recipe() }} as recipe,
        -- Only straight after a whole build that passed are the tables known to be in step.
        {{ may_keep_rows }} and {{ porchlight.build_recipe() }} in (
            select recipe from meta.builds
            where is_whole and status = 'succeeded' and rowid = (select max(rowid) from meta.builds)
        ) and not exists (select 1 from meta.erasures)
        -- An edited model may look at days or columns that alert_changes does not hash.
        and not getvariable('has_edited_alert_sql') as is_incremental
{% endmacro %}

{% macro record_build_end(results) %}
    {% set failures = [] %}
    {% for result in results if result.status in ('error', 'fail', 'skipped') %}
        {# Skipped nodes follow from a failure, so the failure is named first. #}
        {% do failures.insert(failures | length if result.status == 'skipped' else 0, result.node.name) %}
    {% endfor %}
    update meta.builds
    set
        status = '{{ "failed" if failures else "succeeded" }}',
        failed_node = {{ porchlight.text_literal(failures[0] if failures else none) }}
    where invocation_id = '{{ invocation_id }}' and status = 'running'
{% endmacro %}
