name: rentals
profile: rentals
packages-install-path: packages
vars:
  first_day: "2026-03-01"
models:
  rentals:
    staging: {+materialized: view}
    intermediate: {+materialized: ephemeral}
    marts: {+materialized: table}
on-run-end: ["checkpoint"]
