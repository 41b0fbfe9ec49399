# Reads docker-compose.yml for the tests. It needs no Docker engine for that.
name: assay-compose
channels:
  - conda-forge
  - nodefaults
dependencies:
  - docker-compose=5.5.1
