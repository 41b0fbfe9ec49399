{{ config(materialized='incremental', unique_key='ride_id') }}

select
    m.ride_id,
    m.rider_id,
    cast(m.started_at as date) as day,
    {{ euros('greatest(m.minutes - p.free_minutes, 0) * p.cents_per_minute') }} as fare
from {{ ref('int_minutes') }} as m
join {{ ref('stg_riders') }} as r on r.id = m.rider_id
join {{ ref('plans') }} as p using (plan)
{% if is_incremental() %}
where m.started_at > (select max(day) from {{ this }})
{% endif %}
