select day from {{ ref('takings') }} order by rides desc
