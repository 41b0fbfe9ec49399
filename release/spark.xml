<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>spark</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <baseDirectory>assay-${project.version}</baseDirectory>

  <fileSets>
    <fileSet>
      <directory>../engines/spark/target/spark</directory>
      <outputDirectory>modules/spark</outputDirectory>
      <fileMode>0644</fileMode>
    </fileSet>
  </fileSets>
</assembly>
