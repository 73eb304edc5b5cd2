package org.loops.dsl.tests;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Installation;
import org.loops.dsl.tests.harness.Tools;

/**
 * Follows a page as its reader would, in an empty folder. A block of source is saved under the name
 * in its first line, each command of a console block must print the lines below it, and a block of
 * assembly must be in a file that was compiled by then.
 */
@Tag("slow")
class WalkthroughTest {
  private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w+)\n(.*?)```");
  private static final Pattern COMMAND = Pattern.compile("\\$ (.*)\n((?:(?!\\$ ).*\n)*)");
  private static final Installation LOOPC = new Installation();

  private final Path folder = Tools.directory();
  private final List<String> saved = new ArrayList<>();

  @AfterAll
  static void stopTheServer() throws IOException {
    LOOPC.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tutorial.md",
        "java-api.md",
        "architecture.md",
        "vector-loops.md",
        "constant-time.md",
        "targets.md",
        "testing.md",
        "validation.md"
      })
  void thePageIsTrue(String name) {
    follow(name);
  }

  @Test
  void thePageOnShippingBuildsTheExampleLibrary() {
    List<String> tools = List.of("cmake", "make", "cargo", "qemu-x86_64");
    assumeTrue(
        tools.stream().allMatch(Tools::isInstalled), "one of " + tools + " is not installed");
    follow("shipping.md");
    String page = Tools.read(Tools.ROOT.resolve("docs/shipping.md"));
    Path example = Tools.ROOT.resolve("examples/library");
    assertThat(saved).isNotEmpty();
    for (String file : saved) {
      assertThat(page).contains(Tools.read(example.resolve(file)) + "```");
    }
  }

  private void follow(String name) {
    String page = Tools.read(Tools.ROOT.resolve("docs").resolve(name));
    assertThat(page).contains("```console\n");
    for (MatchResult block : BLOCK.matcher(page).results().toList()) {
      String text = block.group(2);
      switch (block.group(1)) {
        case "console" -> type(text);
        case "asm" -> assertThat(words(assembly())).contains(words(text));
        default -> save(text);
      }
    }
  }

  private void save(String source) {
    assertThat(source).containsMatch("^(//|#) ");
    String name = source.substring(source.indexOf(' ') + 1, source.indexOf('\n'));
    Tools.write(folder.resolve(name), source);
    saved.add(name);
  }

  private void type(String console) {
    assertThat(console).startsWith("$ ");
    for (MatchResult command : COMMAND.matcher(console).results().toList()) {
      Tools.Finished finished = Tools.run(shell(command.group(1)));
      String shown = command.group(2);
      assertWithMessage("%s", command.group(1))
          .that(finished)
          .isEqualTo(
              new Tools.Finished(shown.matches("(?s).*(error\\[|\"error\").*") ? 1 : 0, shown));
    }
  }

  /** In this shell, {@code java} and {@code loopc} run the classes under test. */
  private ProcessBuilder shell(String command) {
    ProcessBuilder shell = LOOPC.shell(command);
    Path jdk = Path.of(System.getProperty("java.home"), "bin");
    shell.environment().put("PATH", jdk + File.pathSeparator + shell.environment().get("PATH"));
    shell.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    return shell.directory(folder.toFile());
  }

  private String assembly() {
    return String.join("", Tools.filesUnder(folder, ".s").stream().map(Tools::read).toList());
  }

  private static String words(String text) {
    return text.strip().replaceAll("\\s+", " ");
  }
}
