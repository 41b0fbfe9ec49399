# A reader of Iceberg that shares no code with Assay.
name: assay-second-reader
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pyiceberg=0.11.1
  - pyarrow=25.0.0
