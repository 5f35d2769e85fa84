with

enrollments as (
    select * from {{ source('raw_hmis', 'hmis_enrollments') }}
),

codes as (
    select * from {{ ref('hud_codes') }}
),

-- HUD asks for the move-in date of the head of household only.
household_move_ins as (
    select
        household_id,
        min(greatest(moved_in_on, entered_on)) as moved_in_on
    from enrollments
    where relationship = 1 and moved_in_on is not null
    group by household_id
),

joined as (
    select
        enrollments.* exclude (moved_in_on),  -- noqa: RF02
        exits.exited_on,
        exits.destination,
        project_types.meaning as service_type,
        coalesce(services.meaning, 'other') as service,
        case
            when enrollments.project_type = 2 then enrollments.entered_on
            when enrollments.project_type in (3, 9, 10, 13)
                then least(enrollments.moved_in_on, household_move_ins.moved_in_on)
        end as stated_move_in_on
    from enrollments
    left join {{ source('raw_hmis', 'hmis_exits') }} as exits
        on enrollments.enrollment_id = exits.enrollment_id
    left join household_move_ins on enrollments.household_id = household_move_ins.household_id
    left join codes as project_types
        on enrollments.project_type = project_types.code and project_types.list = 'project_type'
    left join codes as services
        on enrollments.project_type = services.code and services.list = 'project_service'
)

select
    * exclude (stated_move_in_on),  -- noqa: AM04
    case
        when stated_move_in_on <= coalesce(exited_on, stated_move_in_on)
            then greatest(stated_move_in_on, entered_on)
    end as moved_in_on
from joined
