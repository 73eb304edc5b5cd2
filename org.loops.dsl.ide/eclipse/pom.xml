<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.loops</groupId>
    <artifactId>loopc</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>org.loops.dsl.ide.eclipse</artifactId>
  <description>The Eclipse plug-in: target/loopc-eclipse_VERSION.jar, with the compiler inside.</description>

  <properties>
    <maven.build.timestamp.format>yyyyMMddHHmmss</maven.build.timestamp.format>
    <!-- Eclipse does not notice a jar that is overwritten, so each build has a name of its own. -->
    <bundle.version>${project.version}.${maven.build.timestamp}</bundle.version>
    <argLine>-XX:+UseSerialGC -XX:TieredStopAtLevel=1</argLine>
  </properties>

  <dependencies>
    <!-- Only so that loopc.jar is built first. -->
    <dependency>
      <groupId>org.loops</groupId>
      <artifactId>org.loops.dsl.ide</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!--
      These two are of Eclipse 4.31, which runs on Java 17. Xtext's BOM pins what they ask for by a
      range. .mvn/maven.config names a system for SWT; any will do, since no window is opened.
    -->
    <dependency>
      <groupId>org.eclipse.platform</groupId>
      <artifactId>org.eclipse.ui</artifactId>
      <version>3.205.100</version>
    </dependency>
    <dependency>
      <groupId>org.eclipse.platform</groupId>
      <artifactId>org.eclipse.debug.core</artifactId>
      <version>3.21.300</version>
    </dependency>
    <dependency>
      <groupId>org.eclipse.lsp4j</groupId>
      <artifactId>org.eclipse.lsp4j</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.truth</groupId>
      <artifactId>truth</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Declarative services, through which Eclipse's bundles find each other. -->
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.scr</artifactId>
      <version>2.2.12</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.component</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.util.promise</artifactId>
      <version>1.3.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.util.function</artifactId>
      <version>1.2.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>loopc-eclipse_${bundle.version}</finalName>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>../vscode</directory>
        <includes>
          <include>language-configuration.json</include>
          <include>syntaxes/jasmin.tmLanguage.json</include>
        </includes>
      </resource>
      <resource>
        <directory>../target</directory>
        <includes>
          <include>loopc.jar</include>
        </includes>
      </resource>
    </resources>
    <testResources>
      <testResource>
        <directory>src/test/resources</directory>
      </testResource>
      <!-- The tests are a bundle that stands in for LSP4E, so they hold its interface. -->
      <testResource>
        <directory>${project.build.outputDirectory}</directory>
        <includes>
          <include>org/eclipse/**</include>
        </includes>
      </testResource>
    </testResources>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <id>earlier-jars</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${project.build.directory}</directory>
                  <includes>
                    <include>*.jar</include>
                  </includes>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <plugin.jar>${project.build.finalName}.jar</plugin.jar>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <!-- They test the finished jar. -->
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <excludes>
            <exclude>org/eclipse/**</exclude>
          </excludes>
          <archive>
            <manifestEntries>
              <Bundle-ManifestVersion>2</Bundle-ManifestVersion>
              <Bundle-Name>Jasmin (loopc)</Bundle-Name>
              <Bundle-SymbolicName>${project.artifactId};singleton:=true</Bundle-SymbolicName>
              <Bundle-Version>${bundle.version}</Bundle-Version>
              <Bundle-RequiredExecutionEnvironment>JavaSE-17</Bundle-RequiredExecutionEnvironment>
              <!-- The generic editor is named so that Eclipse knows it before it reads our binding. -->
              <Require-Bundle>org.eclipse.core.runtime;bundle-version="3.31.0",org.eclipse.debug.core,org.eclipse.ui,org.eclipse.ui.genericeditor;resolution:=optional,org.eclipse.lsp4e,org.eclipse.lsp4j,org.eclipse.lsp4j.jsonrpc</Require-Bundle>
              <Import-Package>com.google.gson</Import-Package>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
