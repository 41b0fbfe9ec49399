# A Spark for the tests. Only its jars and scripts are used, with the JDK that runs the build.
name: assay-spark
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pyspark=4.1.2
