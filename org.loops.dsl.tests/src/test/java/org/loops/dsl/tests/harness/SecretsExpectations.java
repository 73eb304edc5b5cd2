package org.loops.dsl.tests.harness;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.loops.dsl.checks.secrets.Policy;
import org.loops.dsl.ir.Function;

/** Checks a test program whose marks are those of {@code loopc ct} under these options. */
record SecretsExpectations(Path file, Directives directives, List<String> options) {
  private static final Pattern MESSAGE =
      Pattern.compile("(?m)^\\S+:(\\d+):\\d+: (?:error|warning)\\[(\\w+)\\]");

  /** One for each {@code // loopc ct} line. */
  static List<SecretsExpectations> in(Path file, Directives directives) {
    return directives.all(Directives.Kind.CT).stream()
        .map(line -> new SecretsExpectations(file, directives, Directives.words(line.group(1))))
        .toList();
  }

  void check() {
    Invocation run = ct();
    List<String> marked =
        directives.marks().stream().map(each -> each.line() + " " + each.code()).toList();
    assertWithMessage("%s\n%s", options, run.err())
        .that(
            MESSAGE
                .matcher(run.err())
                .results()
                .map(each -> each.group(1) + " " + each.group(2))
                .distinct()
                .toList())
        .containsExactlyElementsIn(marked);
    assertWithMessage("%s", run.err())
        .that(run.status())
        .isEqualTo(marked.stream().anyMatch(each -> each.contains("E")) ? 1 : 0);
    directives
        .all(Directives.Kind.SAYS)
        .forEach(says -> assertThat(run.err() + run.out()).contains(says.group(1)));
  }

  /** Each function must get the verdict that jasmin-ct gives its plain Jasmin, unless exempt. */
  void checkWithJasminCt() {
    if (directives.has(Directives.Kind.NOT_FOR_JASMINC)) {
      return;
    }
    SecretsRun run = SecretsRun.of(Tools.read(file), Policy.DEFAULT);
    String plain = run.plainJasmin();
    for (Function function : run.program().functions()) {
      if (function.isExported() || Collections.disjoint(options, List.of("--doit", "--after"))) {
        String[] slice =
            Stream.concat(options.stream(), Stream.of("--slice", function.name()))
                .toArray(String[]::new);
        Tools.Finished theirs = JasminTools.run("jasmin-ct", plain, slice);
        assertWithMessage("%s: %s", List.of(slice), theirs.output())
            .that(ct("--slice", function.name()).status())
            .isEqualTo(theirs.status());
      }
    }
  }

  private Invocation ct(String... more) {
    return Invocation.of(
        Stream.of(List.of("ct"), options, List.of(more), List.of(file))
            .flatMap(List::stream)
            .toArray());
  }
}
