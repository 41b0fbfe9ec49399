# What feeds your datasets. A folder must be under ASSAY_DROP_ROOTS when the stack starts.
#
# sources:
#   - {dataset: signups, folder: drop/signups, schedule: "*/5 * * * *"}

# Who reads your tables, and where they are told of changes and of rejected rows.
#
# consumers:
#   - name: finance
#     reads: [gold.seats_by_plan]
#     notify: ["https://hooks.example.com/finance", "mailto:finance@example.com"]
