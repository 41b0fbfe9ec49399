# The benchmark's Polars.
name: assay-polars
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - polars=1.44.2
