with

enrollments as (
    select
        *,
        'EnrollmentID ' || enrollment_id as record_id,
        service in ('housing', 'housing_subsidy') as is_housing
    from {{ ref('stg_hmis_enrollments') }}
),

-- Until the move-in, a housing project is helping with the search.
entries as (
    select
        client_id,
        record_id,
        case when is_housing then 'case_management' else service end as service,
        service_type,
        entered_on as started_on,
        coalesce(moved_in_on, exited_on) as ended_on,
        false as is_move_in,
        project_name
    from enrollments
    where moved_in_on is distinct from entered_on
),

move_ins as (
    select
        client_id,
        record_id,
        service,
        service_type,
        moved_in_on as started_on,
        exited_on as ended_on,
        true as is_move_in,
        project_name
    from enrollments
    where moved_in_on is not null
),

provided as (
    select
        services.client_id,
        coalesce('ServicesID ' || services.service_id, enrollments.record_id) as record_id,
        case
            when services.record_type <> 200 then 'goods_and_services'
            when
                enrollments.project_type = 1
                and services.provided_on < coalesce(enrollments.exited_on, date '9999-12-31')
                then 'stay'
            else 'other'
        end as service,
        enrollments.service_type,
        services.provided_on as started_on,
        services.provided_on + 1 as ended_on,
        false as is_move_in,
        enrollments.project_name
    from {{ source('raw_hmis', 'hmis_services') }} as services
    inner join enrollments on services.enrollment_id = enrollments.enrollment_id
    where services.provided_on >= enrollments.entered_on
),

assessments as (
    select
        client_id,
        'EnrollmentID ' || enrollment_id as record_id,
        'spdat' as service,
        'Assessment' as service_type,
        noted_on as started_on,
        noted_on as ended_on,
        false as is_move_in,
        null as project_name
    from {{ source('raw_hmis', 'hmis_answers') }}
    where question = 'assessment'
),

services as (
    select * from entries
    union all
    select * from move_ins
    union all
    select * from provided
    union all
    select * from assessments
)

select  -- noqa: ST06
    client_id,
    record_id,
    service,
    lower(service_type) as service_type,
    started_on::timestamp as started_at,
    ended_on::timestamp as ended_at,
    is_move_in,
    project_name as organization,
    null::varchar as service_reason
from services
