package org.loops.dsl.tests.harness;

import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.driver.Processor;

/**
 * Jasmin's own tools. The variable {@code JASMINC} holds the path of jasminc, and jasmin-ct and
 * jasmin2ec lie beside it.
 */
public final class JasminTools {
  private static final Optional<Path> JASMINC =
      Optional.ofNullable(System.getenv("JASMINC")).map(Path::of);

  private JasminTools() {}

  public static boolean arePresent() {
    return JASMINC.isPresent();
  }

  /** Has the test reported as skipped if the tools are missing. */
  public static void assumePresent() {
    assumeTrue(arePresent(), "JASMINC is not set");
  }

  /** The output is the assembly, or the message. */
  public static Tools.Finished jasminc(String program) {
    return jasminc(program, Processor.X86_64);
  }

  public static Tools.Finished jasminc(String program, Processor processor) {
    Path assembly = Tools.directory().resolve("program.s");
    Tools.Finished finished =
        run(
            "jasminc",
            program,
            "-arch",
            processor.toString(),
            "-nowarning",
            "-o",
            assembly.toString());
    return finished.status() == 0 ? new Tools.Finished(0, Tools.read(assembly)) : finished;
  }

  /** jasminc must accept the program. */
  public static String assembly(String program) {
    return assembly(program, Processor.X86_64);
  }

  public static String assembly(String program, Processor processor) {
    Tools.Finished compiled = jasminc(program, processor);
    assertWithMessage("jasminc: %s\n%s", compiled.output(), program)
        .that(compiled.status())
        .isEqualTo(0);
    return compiled.output();
  }

  public static Tools.Finished run(String tool, String program, String... options) {
    List<Object> command = new ArrayList<>();
    command.add(
        tool.equals("jasminc")
            ? JASMINC.orElseThrow()
            : JASMINC.orElseThrow().resolveSibling(tool));
    command.addAll(List.of(options));
    command.add(Tools.write(Tools.directory().resolve("program.jazz"), program));
    return Tools.run(command.toArray());
  }
}
