-- One SELECT over silver. The file's name is the table's: gold.seats_by_plan.
SELECT plan, count(*) AS accounts, sum(seats) AS seats
FROM silver.signups
GROUP BY plan
