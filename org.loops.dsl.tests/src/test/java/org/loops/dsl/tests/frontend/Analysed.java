package org.loops.dsl.tests.frontend;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.frontend.FrontEnd;
import org.loops.dsl.frontend.Sources;
import org.loops.dsl.x86.isa.X86;

/** One run of the front end alone, on files that are only in memory. */
record Analysed(Analysis analysis, List<Diagnostic> diagnostics) {
  private static final String ENTRY = "main.jazz";

  static Analysed of(String text) {
    return of(text, Map.of());
  }

  static Analysed of(String text, Map<String, String> others) {
    Sources sources =
        path -> {
          String found = path.toString().equals(ENTRY) ? text : others.get(path.toString());
          if (found == null) {
            throw new NoSuchFileException(path.toString());
          }
          return found.getBytes(UTF_8);
        };
    Reporter reporter = new Reporter();
    FrontEnd.Options options = new FrontEnd.Options(Map.of(), false, sources);
    Analysis analysis =
        Driver.onDeepStack(
            () ->
                FrontEnd.analyse(
                    Path.of(ENTRY), options, X86.TARGET, (typed, subjects) -> {}, reporter));
    return new Analysed(analysis, reporter.diagnostics());
  }

  /** The statements, in a function of {@code x}. */
  static String inFunction(String statements) {
    return "export fn f(reg u64 x) -> reg u64 {\n" + statements + "\nreturn x;\n}\n";
  }

  /** Without the warning that only an option turns on. */
  List<String> messages() {
    return diagnostics.stream()
        .filter(each -> each.code() != Code.IMPLICIT_INLINE)
        .map(Diagnostic::message)
        .toList();
  }
}
