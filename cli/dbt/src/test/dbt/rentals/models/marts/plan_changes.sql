select id as rider_id, count(*) - 1 as changes, max(dbt_valid_from) as since
from {{ ref('rider_plans') }}
group by id
