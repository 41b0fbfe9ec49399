<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.assay</groupId>
    <artifactId>assay</artifactId>
    <version>0.2.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>assay-ingest-service</artifactId>
  <packaging>pom</packaging>
  <description>Lands files and appends them to bronze</description>

  <modules>
    <module>core</module>
    <module>app</module>
  </modules>

  <dependencies>
    <!-- So that `-pl ingest-service -am` builds and tests all of the service. -->
    <dependency>
      <groupId>dev.assay</groupId>
      <artifactId>assay-ingest-app</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
    </dependency>
  </dependencies>
</project>
