package org.loops.dsl.tests.harness;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.loops.dsl.ide.server.StatusFile;

/** The real launcher over the classes under test, with a server and a working folder of its own. */
public final class Installation implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  public final Path jar = ClassPathJar.write();
  public final Path runtime = Tools.directory();
  public final Path folder = Tools.directory();

  /** A shell command, in which {@code loopc} goes through the server. */
  public ProcessBuilder shell(String script) {
    ProcessBuilder command = new ProcessBuilder("sh", "-c", script).directory(folder.toFile());
    Map<String, String> environment = command.environment();
    environment.keySet().removeIf(name -> name.matches("LOOPC_.*|JASMINPATH|.*JAVA.*_OPTIONS"));
    Path bin = Tools.ROOT.resolve("org.loops.dsl.ide/src/release/bin");
    environment.put("PATH", bin + File.pathSeparator + environment.get("PATH"));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("LOOPC_JAR", jar.toString());
    environment.put("LOOPC_SERVER", "1");
    environment.put("XDG_RUNTIME_DIR", runtime.toString());
    // No class-data archive can be made there, which saves the time to make one.
    environment.put("LOOPC_CACHE", jar.resolve("none").toString());
    environment.put("XDG_CACHE_HOME", jar.resolve("none").toString());
    return command;
  }

  public Tools.Finished run(String script) {
    return Tools.run(shell(script));
  }

  public void write(String name, String text) {
    Tools.write(folder.resolve(name), text);
  }

  public String read(String name) {
    return Tools.read(folder.resolve(name));
  }

  /** What lies in the server's folder. */
  public List<Path> entries(String glob) throws IOException {
    List<Path> entries = new ArrayList<>();
    for (Path endpoint : endpoints()) {
      entries.addAll(list(endpoint, glob));
    }
    return entries;
  }

  public List<StatusFile> servers() throws IOException {
    List<StatusFile> servers = new ArrayList<>();
    for (Path endpoint : endpoints()) {
      servers.addAll(StatusFile.ofRunning(endpoint));
    }
    return servers;
  }

  public long pid() throws IOException {
    return Iterables.getOnlyElement(servers()).pid();
  }

  public long served() throws IOException {
    String status = Iterables.getOnlyElement(servers()).text();
    return Long.parseLong(status.substring(status.lastIndexOf(' ')).strip());
  }

  public static void await(String what, Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.call()) {
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError("waited in vain until " + what);
      }
      Thread.sleep(10);
    }
  }

  private List<Path> endpoints() throws IOException {
    List<Path> endpoints = new ArrayList<>();
    for (Path own : list(runtime, "loopc-*")) {
      endpoints.addAll(list(own, "*"));
    }
    return endpoints;
  }

  public static List<Path> list(Path directory, String glob) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory, glob)) {
      return Lists.newArrayList(entries);
    }
  }

  @Override
  public void close() throws IOException {
    for (StatusFile server : servers()) {
      ProcessHandle.of(server.pid()).ifPresent(ProcessHandle::destroyForcibly);
    }
  }
}
