select 'it differs' as problem
where (select sum(revenue) from {{ ref('revenue') }}) <> (select sum(fare) from {{ ref('fares') }})
