select sum(hoped) as hoped from {{ ref('forecast') }}
