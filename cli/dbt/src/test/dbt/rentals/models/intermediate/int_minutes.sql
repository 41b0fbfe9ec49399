with timed as (
    select ride_id, rider_id, started_at, cast(epoch(duration) / 60 as integer) as minutes
    from {{ ref('stg_rides') }}
)

select * from timed
