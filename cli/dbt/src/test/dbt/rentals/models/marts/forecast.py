def model(dbt, session):
    return dbt.ref("revenue").project("day, revenue * 2 as hoped")
