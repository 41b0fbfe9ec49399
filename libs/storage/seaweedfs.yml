# The S3 server of the tests.
name: assay-seaweedfs
channels:
  - conda-forge
  - nodefaults
dependencies:
  - seaweedfs=4.18
