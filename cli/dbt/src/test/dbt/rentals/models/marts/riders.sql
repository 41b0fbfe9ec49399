with minutes as (
    select rider_id, sum(minutes) as minutes from {{ ref('int_minutes') }} group by rider_id
)

select r.id as rider_id, r.plan, r.trial_ends_on, r.rating, m.minutes, m.minutes // 60 as hours
from {{ ref('stg_riders') }} as r
left join minutes as m on m.rider_id = r.id
