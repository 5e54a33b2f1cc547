<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.verbsbench</groupId>
    <artifactId>verbsbench</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>verbsbench-examples</artifactId>
  <description>Holds the example's sources to this project's format and lint. The example has a pom of its own.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.verbsbench</groupId>
      <artifactId>verbsbench-fixtures</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>echo/src/main/java</sourceDirectory>
  </build>
</project>
