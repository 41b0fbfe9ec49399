def model(dbt, session):
    return dbt.ref("sums_by_day").project("day, sums_by_day * 2 as hoped")
