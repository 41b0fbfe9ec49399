# Who reads your tables, and where they are told of changes and of rejected rows.
#
# consumers:
#   - name: finance
#     reads: [gold.seats_by_plan]
#     notify: ["https://hooks.example.com/finance", "mailto:finance@example.com"]
