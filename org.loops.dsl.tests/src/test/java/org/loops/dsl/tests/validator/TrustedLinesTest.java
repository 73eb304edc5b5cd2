package org.loops.dsl.tests.validator;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.loops.dsl.tests.harness.Tools;

/** The manual's count of trusted lines is right, to a tenth. */
class TrustedLinesTest {
  private static final Path SOURCES =
      Tools.ROOT.resolve("org.loops.dsl/src/main/java/org/loops/dsl");
  private static final Pattern ROW = Pattern.compile("(?m)^\\| `([a-z0-9.]+)` \\| ([0-9,]+) \\|");
  private static final Pattern HEAD = Pattern.compile("(?s)/\\*\\*.*?\\*/");
  private static final Pattern UNTRUSTED = Pattern.compile("(?i)(not|nothing here is) trusted");

  @Test
  void theTableHasEachPackageWithItsLines() {
    String page = Tools.read(Tools.ROOT.resolve("docs/validation.md"));
    Multiset<String> counted = HashMultiset.create();
    for (String top :
        List.of("validator", "machine/read", "x86/read", "arm/read", "riscv/read", "term")) {
      for (Path file : Tools.filesUnder(SOURCES.resolve(top), ".java")) {
        Path folder = SOURCES.relativize(file.getParent());
        String name =
            folder.subpath(0, Math.min(2, folder.getNameCount())).toString().replace('/', '.');
        counted.add(name, name.equals("validator.report") ? 0 : trustedLines(Tools.read(file)));
      }
    }
    List<MatchResult> rows = ROW.matcher(page).results().toList();
    assertThat(Lists.transform(rows, row -> row.group(1)))
        .containsExactlyElementsIn(counted.elementSet());
    rows.forEach(row -> assertNear(row.group(1), row.group(2), counted.count(row.group(1))));
    assertNear(
        "all", page.replaceFirst("(?s).*That is about ([0-9,]+) lines.*", "$1"), counted.size());
  }

  private static int trustedLines(String source) {
    String head = HEAD.matcher(source).results().findFirst().map(MatchResult::group).orElse("");
    return UNTRUSTED.matcher(head.replaceAll("[\\s*]+", " ")).find()
        ? 0
        : (int)
            source.lines().filter(line -> !line.isBlank() && !line.startsWith("import ")).count();
  }

  private static void assertNear(String name, String stated, int lines) {
    assertWithMessage("the trusted lines of %s", name)
        .that(Integer.parseInt(stated.replace(",", "")))
        .isWithin(lines / 10)
        .of(lines);
  }
}
