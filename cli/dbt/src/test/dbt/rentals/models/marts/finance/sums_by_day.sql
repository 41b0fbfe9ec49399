{{ config(post_hook="analyze {{ this }}") }}

with holidays as (
    select day, count(*) as reasons from {{ ref('holidays') }} group by day
)

select day, sum(fare) as sums_by_day, count(*) as rides, any_value(reasons) as reasons,
    '{{ run_started_at.strftime("%Y") }}' as reported_in
from {{ ref('hire_fees') }}
left join holidays using (day)
group by day
