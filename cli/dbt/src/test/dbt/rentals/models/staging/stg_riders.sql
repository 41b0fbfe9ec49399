select *, app_users.joined_on + app_users.trial_days as trial_ends_on
from {{ source('fleet', 'riders') }}
