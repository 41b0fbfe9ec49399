# The servers that `assay up` installs. PostgreSQL's major version must match the embedded one in cli/stack/pom.xml.
name: assay-servers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - postgresql=18.6
  - temporalio-cli=1.7.0
  - jaeger-all-in-one=1.31.0
