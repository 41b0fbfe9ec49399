def model(dbt, session):
    return dbt.ref("takings").project("day, takings * 2 as hoped")
