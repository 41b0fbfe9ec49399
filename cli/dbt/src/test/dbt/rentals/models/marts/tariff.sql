{{ config(materialized='view') }}
select distinct * from {{ ref('plans') }}
