select day from {{ ref('revenue') }} order by rides desc
