package org.loops.dsl.tests.harness;

import static com.google.common.truth.Truth.assertWithMessage;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pipeline;
import org.loops.dsl.checks.secrets.Policy;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.TerminalRenderer;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.driver.SecretsPipeline;
import org.loops.dsl.ide.cli.Flags;
import org.loops.dsl.ir.Program;

/** One run of {@code loopc ct} in this process, on a program that the front end accepts. */
public record SecretsRun(Pipeline.Checked source, SecretsPipeline.Verdict verdict) {
  public static SecretsRun of(String text, Policy policy) {
    return of(text, SecretsPipeline.Request.of(policy));
  }

  /** The flags are the compiler's. */
  public static SecretsRun of(String text, SecretsPipeline.Request request, String... flags) {
    Path file = Tools.write(Tools.directory().resolve("test.jazz"), text);
    Options options = Flags.parse(List.of(flags)).options(Map.of());
    Pipeline.Checked source = Pipeline.check(file, options, Observer.NONE);
    assertWithMessage("%s\n%s", render(source.diagnostics()), text)
        .that(source.isRefused())
        .isFalse();
    return new SecretsRun(source, SecretsPipeline.check(source, options, request));
  }

  public Program program() {
    return source.source().program();
  }

  public List<Diagnostic> errors() {
    return verdict.diagnostics().stream().filter(Diagnostic::isError).toList();
  }

  public String messages() {
    return render(verdict.diagnostics());
  }

  /** Works also for a program that the compiler refuses, such as one with a stale msf. */
  public String plainJasmin() {
    return Driver.onDeepStack(
        () -> Driver.plainJasmin(program()).text(source.source().transcript(), false));
  }

  private static String render(List<Diagnostic> diagnostics) {
    return diagnostics.stream().map(new TerminalRenderer(false)::render).collect(joining());
  }
}
