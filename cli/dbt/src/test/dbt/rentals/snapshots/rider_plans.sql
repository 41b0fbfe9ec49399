{% snapshot rider_plans %}
{{ config(unique_key='id', strategy='timestamp', updated_at='updated_at') }}
select id, plan, updated_at from {{ source('fleet', 'riders') }}
{% endsnapshot %}
