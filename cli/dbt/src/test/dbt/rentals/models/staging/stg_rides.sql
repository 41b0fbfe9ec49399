-- Test rides, from before the first day, are left out.
select
    id as ride_id,
    rider_id,
    started_at,
    ended_at - started_at as duration,
    km,
    status
from {{ source('fleet', 'rides') }}
where started_at >= '{{ var("first_day") }}'
