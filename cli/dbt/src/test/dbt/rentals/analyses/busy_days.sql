select day from {{ ref('sums_by_day') }} order by rides desc
