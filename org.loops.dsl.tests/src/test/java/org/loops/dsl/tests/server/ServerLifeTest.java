package org.loops.dsl.tests.server;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.loops.dsl.tests.harness.Installation.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Installation;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;
import org.loops.dsl.tests.harness.Tools.Finished;

/** How the resident compiler starts and ends, and what its clients do meanwhile. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class ServerLifeTest {
  private static final Finished SILENCE = new Finished(0, "");
  private static final String UNROLLED =
      """
      export fn f(reg u64 x) -> reg u64 {
        inline int i;
        for i = 0 to COPIES { x += i; x <<r= 7; }
        return x;
      }
      """;

  private final Installation loopc = new Installation();

  @BeforeEach
  void writePrograms() {
    loopc.write("small.jazz", UNROLLED.replace("COPIES", "2"));
    loopc.write("large.jazz", UNROLLED.replace("COPIES", "10000"));
  }

  @AfterEach
  void stop() throws IOException {
    loopc.close();
  }

  @Test
  void parallelClientsShareOneServer() throws Exception {
    List<Path> examples = Tools.filesUnder(Tools.ROOT.resolve("examples"), ".jazz");
    List<Process> clients = new ArrayList<>();
    for (Path example : examples) {
      ProcessBuilder client = loopc.shell("loopc \"$0\" -o " + clients.size());
      client.command().add(example.toString());
      clients.add(client.start());
    }
    for (int index = 0; index < clients.size(); index++) {
      assertThat(clients.get(index).waitFor()).isEqualTo(0);
      assertThat(loopc.read(String.valueOf(index)))
          .isEqualTo(Invocation.of(examples.get(index), "-pasm").out());
    }
    assertThat(loopc.served()).isEqualTo(examples.size());
  }

  @Test
  void anInterruptedClientLeavesNoFileAndTheServerGoesOn() throws Exception {
    Process client = startLargeCompilation();
    long pid = loopc.pid();
    client.destroy();
    await("the server has dropped the call", () -> loopc.entries("call.*").isEmpty());
    assertThat(Installation.list(loopc.folder, "{*.s,.*}")).isEmpty();
    assertThat(loopc.run("loopc small.jazz")).isEqualTo(SILENCE);
    assertThat(loopc.pid()).isEqualTo(pid);
    assertThat(loopc.served()).isEqualTo(1);
  }

  @Test
  void aClientThatIsInterruptedBeforeItsCallIsTakenLeavesNoFile() throws Exception {
    assertThat(loopc.run("loopc -version").status()).isEqualTo(0);
    assertThat(loopc.run("kill -STOP " + loopc.pid())).isEqualTo(SILENCE);
    Process client = loopc.shell("exec loopc small.jazz -o small.s").start();
    await(
        "the client waits",
        () ->
            client
                .children()
                .anyMatch(child -> child.info().commandLine().orElse("").endsWith("sleep 5")));
    client.destroy();
    client.waitFor();
    assertThat(loopc.run("kill -CONT " + loopc.pid())).isEqualTo(SILENCE);
    await("the server has dropped the call", () -> loopc.entries("call.*").isEmpty());
    assertThat(Installation.list(loopc.folder, "*.s")).isEmpty();
  }

  @Test
  void theClientOfAKilledServerFinishesAloneAndPrintsOnce() throws Exception {
    Process client = startLargeCompilation();
    loopc.close();
    assertThat(client.waitFor()).isEqualTo(0);
    Invocation direct =
        Invocation.of(loopc.folder.resolve("large.jazz"), "--dump-after=frontend", "-pasm");
    assertThat(loopc.read("printed") + loopc.read("large.s")).isEqualTo(direct.out());
    assertThat(loopc.servers()).isEmpty();
    assertThat(loopc.run("loopc -version").status()).isEqualTo(0);
    assertThat(loopc.served()).isEqualTo(1);
  }

  /** Returns when the front end is done. */
  private Process startLargeCompilation() throws Exception {
    Process client =
        loopc.shell("exec loopc large.jazz --dump-after=frontend -o large.s >printed 2>&1").start();
    await(
        "the compilation is under way",
        () ->
            loopc.entries("call.*").stream().anyMatch(call -> Files.exists(call.resolve("0.out"))));
    return client;
  }

  @Test
  void aNewJarReplacesTheServerAndAnIdleOneExits() throws Exception {
    assertThat(loopc.run("loopc -version").status()).isEqualTo(0);
    long old = loopc.pid();
    Files.setLastModifiedTime(loopc.jar, FileTime.fromMillis(0));
    assertThat(loopc.run("LOOPC_SERVER_IDLE=1 loopc -version").status()).isEqualTo(0);
    assertThat(loopc.servers().stream().filter(server -> server.pid() != old).toList()).hasSize(1);
    await("both have exited", () -> loopc.servers().isEmpty());
    assertThat(loopc.entries("*.{queue,status}")).isEmpty();
  }

  /** The second command finds the server of the first, and the third must go on without it. */
  @ParameterizedTest
  @ValueSource(strings = {"dash", "bash", "busybox"})
  void theClientRunsUnder(String shell) throws IOException {
    assumeTrue(Tools.isInstalled(shell), shell + " is not installed");
    String tools =
        "mkdir tools && busybox --install -s tools && PATH=$PWD/tools:$PATH && shell=sh;";
    String script =
        """
        launcher=$(command -v loopc) && $shell "$launcher" small.jazz && $shell "$launcher" small.jazz -o small.s &&
        $shell "$launcher" small.jazz -o /dev/fd/4 4>&1 | cmp - small.s
        """;
    String setting = shell.equals("busybox") ? tools : "shell=" + shell + ";";
    assertThat(loopc.run(setting + script)).isEqualTo(SILENCE);
    assertThat(loopc.read("small.s")).contains("\nf:");
    assertThat(loopc.served()).isEqualTo(2);
  }

  /** The pipe on descriptor 9 must end with the client, though the server lives on. */
  @Test
  void theServerKeepsNothingOfItsFirstClientAndCanBeStopped() throws Exception {
    assertThat(loopc.run("loopc -version 9>&1 >/dev/null | cat")).isEqualTo(SILENCE);
    long pid = loopc.pid();
    Finished status = loopc.run("LOOPC_SERVER= loopc server status");
    assertThat(status.status()).isEqualTo(0);
    assertThat(status.output()).startsWith("pid: " + pid + "\n");
    assertThat(loopc.run("loopc server stop"))
        .isEqualTo(new Finished(0, "stopped the server, process " + pid + "\n"));
    assertThat(loopc.run("loopc server status"))
        .isEqualTo(new Finished(1, "no server is running\n"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mkdir -m 750 $own",
        "mkdir -m 700 elsewhere && ln -s \"$PWD/elsewhere\" $own",
        "chmod 777 $XDG_RUNTIME_DIR",
        "mkdir -m 700 $own && chown 12345 $own",
      })
  void aFolderThatIsNotPrivateIsNotUsed(String preparation) throws IOException {
    assumeTrue(loopc.run("own=$XDG_RUNTIME_DIR/loopc-$(id -u); " + preparation).status() == 0);
    // In the place of Java, so that the cold run shows and takes no time.
    Path java = Tools.write(loopc.folder.resolve("bin/java"), "#!/bin/sh\necho cold\n");
    assertThat(java.toFile().setExecutable(true)).isTrue();
    assertThat(loopc.run("JAVA_HOME=$PWD loopc small.jazz")).isEqualTo(new Finished(0, "cold\n"));
    assertThat(loopc.entries("*")).isEmpty();
    Finished status = loopc.run("loopc server status");
    assertThat(status.status()).isEqualTo(1);
    assertThat(status.output()).contains("is not a folder of mode 0700");
  }
}
