select 'it differs' as problem
where (select sum(sums_by_day) from {{ ref('sums_by_day') }}) <> (select sum(fare) from {{ ref('hire_fees') }})
