package org.loops.dsl.tests.server;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.ide.server.Declined;
import org.loops.dsl.ide.server.WorkingFolder;
import org.loops.dsl.tests.harness.Tools;

@EnabledOnOs(OS.LINUX)
class WorkingFolderTest {
  private final Path path = Tools.directory();
  private final WorkingFolder folder = new WorkingFolder(path);

  @BeforeEach
  void furnish() throws IOException {
    Tools.write(path.resolve("deep/file"), "");
    Files.createSymbolicLink(path.resolve("near"), Path.of("deep"));
    Files.createSymbolicLink(path.resolve("input"), Path.of("/dev/stdin"));
    Files.createSymbolicLink(path.resolve("devices"), Path.of("/dev"));
    Files.createSymbolicLink(path.resolve("circle"), Path.of("circle"));
    Tools.succeed("mkfifo", path.resolve("pipe"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"deep/file", "near/file", "near/../deep", "missing/file", "/dev/null"})
  void anOrdinaryFileIsLocated(String name) {
    assertThat(folder.locate(Path.of(name)).toString()).isEqualTo(path.resolve(name).toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/dev/stdout",
        "/dev/fd/63",
        "/proc/self/cwd/file",
        "input",
        "devices/../proc/self",
        "pipe",
        "circle"
      })
  void aFileThatOnlyTheClientCanOpenIsDeclined(String name) {
    assertThrows(Declined.class, () -> folder.locate(Path.of(name)));
  }
}
