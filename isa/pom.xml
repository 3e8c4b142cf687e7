<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.wavesmith</groupId>
    <artifactId>wavesmith</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>wavesmith-isa</artifactId>
  <description>Processors, formats and instructions: encode, decode, print.</description>

  <dependencies>
    <dependency>
      <groupId>dev.wavesmith</groupId>
      <artifactId>wavesmith-base</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <id>write-keys</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>${project.basedir}/src/main/java/dev/wavesmith/isa/tables/KeyWriter.java</argument>
                <argument>${project.basedir}/src/main/tables</argument>
                <argument>${project.build.directory}/generated-sources/keys</argument>
              </arguments>
              <sourceRoot>${project.build.directory}/generated-sources/keys</sourceRoot>
            </configuration>
          </execution>
          <execution>
            <id>compile-tables</id>
            <phase>process-classes</phase>
            <goals>
              <goal>java</goal>
            </goals>
            <configuration>
              <mainClass>dev.wavesmith.isa.tables.TableCompiler</mainClass>
              <arguments>
                <argument>${project.basedir}/src/main/tables</argument>
                <argument>${project.build.outputDirectory}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
