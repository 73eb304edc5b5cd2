package org.loops.dsl.tests.harness;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.Observer;
import org.loops.dsl.Validation;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;

/**
 * Validates generated programs of one export function each, and counts the failures by their kind.
 * A program that fails is saved under {@code target/unproved}. {@code -Dbudget=STEPS} makes
 * failures cheaper.
 */
public final class Tally {
  private static final Path UNPROVED = Tools.ROOT.resolve("target/unproved");
  private static final long BUDGET = Long.getLong("budget", Validation.Request.DEFAULT.budget());
  private static final int NAMES_SHOWN = 8;

  private final ListMultimap<String, String> failures = LinkedListMultimap.create();
  private final List<String> miscompiled = new ArrayList<>();
  private int offered;
  private int compiled;

  /** The compiler may refuse the program, for a lack of registers. */
  public void add(String name, String program, String... flags) {
    offered++;
    Compiled proved =
        Compiled.validated(
            Compiled.saved(program),
            ImmutableList.<String>builder().add("--budget=" + BUDGET).add(flags).build(),
            Observer.NONE);
    Optional<Validation> found = proved.result().validation();
    compiled += found.isPresent() ? 1 : 0;
    if (found.isPresent() && !found.get().holds()) {
      String header = flags.length == 0 ? "" : "// flags: " + String.join(" ", flags) + "\n";
      Tools.write(UNPROVED.resolve(name + ".jazz"), header + program);
      failures.put(
          kind(proved.diagnostics().stream().filter(Diagnostic::isError).findFirst().orElseThrow()),
          name);
      if (found.get().showsBug()) {
        miscompiled.add(name + "\n" + proved.messages());
      }
    }
  }

  /** The message and the leg, without names and numbers. */
  private static String kind(Diagnostic failure) {
    String leg = failure.code() == Code.NOT_PROVED ? "; " + failure.cures().get(0) : "";
    return (failure.message() + leg.replaceFirst("(?s), and .*", ""))
        .replaceAll("`[^`]*`|\\b\\d\\w*", "_");
  }

  /** Prints the tally. No program may differ from its source, and 99 in 100 must be proved. */
  public void check(String title) {
    check(title, 99);
  }

  public void check(String title, int provedIn100) {
    StringBuilder text = new StringBuilder();
    text.append(
        "%s: of %d programs, %d compile and %d are validated%n"
            .formatted(title, offered, compiled, compiled - failures.size()));
    Multimaps.asMap(failures)
        .forEach(
            (kind, names) ->
                text.append(
                    "%5d %s %s%n"
                        .formatted(names.size(), kind, Iterables.limit(names, NAMES_SHOWN))));
    System.out.print(text);
    assertThat(miscompiled).isEmpty();
    assertWithMessage("%s", text).that(compiled).isAtLeast(offered * 3 / 4);
    assertWithMessage("%s", text)
        .that(failures.size())
        .isAtMost(compiled * (100 - provedIn100) / 100);
  }
}
