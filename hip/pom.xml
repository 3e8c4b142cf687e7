<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.wavesmith</groupId>
    <artifactId>wavesmith</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>wavesmith-hip</artifactId>
  <description>HIP's runtime over the emulator.</description>

  <dependencies>
    <dependency>
      <groupId>dev.wavesmith</groupId>
      <artifactId>wavesmith-base</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.wavesmith</groupId>
      <artifactId>wavesmith-isa</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.wavesmith</groupId>
      <artifactId>wavesmith-codeobject</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.wavesmith</groupId>
      <artifactId>wavesmith-emulator</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
