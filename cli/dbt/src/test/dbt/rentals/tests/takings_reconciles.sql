select 'it differs' as problem
where (select sum(takings) from {{ ref('takings') }}) <> (select sum(fare) from {{ ref('fares') }})
