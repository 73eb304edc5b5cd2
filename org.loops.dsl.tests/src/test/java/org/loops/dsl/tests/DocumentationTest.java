package org.loops.dsl.tests;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;

/** The programs, the assembly and the links in the documentation are real. */
class DocumentationTest {
  private static final Path README = Tools.ROOT.resolve("README.md");

  @Test
  void theReadmeShowsTheAssemblyOfItsLoop() {
    String readme = Tools.read(README);
    String assembly = Compiled.source(blocks(readme, "jasmin").get(0)).assembly();
    assertThat(words(assembly)).contains(words(blocks(readme, "asm").get(0)));
  }

  @Test
  void thePageOnPlainJasminShowsWhatItsLoopBecomes() {
    String page = Tools.read(Tools.ROOT.resolve("docs/plain-jasmin.md"));
    assertThat(Compiled.source(blocks(page, "jasmin").get(0)).plainJasmin())
        .contains(matches(page, "(?s)becomes:\n\n```\n(.*?)```").get(0));
  }

  @Test
  void theProgramsOnLoopsCompileWithoutWarnings() {
    List<String> programs = blocks(Tools.read(Tools.ROOT.resolve("docs/loops.md")), "jasmin");
    assertThat(programs).isNotEmpty();
    programs.forEach(program -> assertThat(Compiled.source(program).messages()).isEmpty());
  }

  @Test
  void thePageOnAnnotationsHasTheRegistry() {
    String rows =
        Stream.of(KnownAnnotation.values())
            .map(
                each ->
                    "| `%s` | %s | %s |\n".formatted(each.sample(), each.where(), each.effect()))
            .collect(Collectors.joining());
    assertThat(Tools.read(Tools.ROOT.resolve("docs/annotations.md"))).contains(rows);
  }

  @Test
  void linksLeadToFiles() {
    List<Path> pages = new ArrayList<>(Tools.filesUnder(Tools.ROOT.resolve("docs"), ".md"));
    pages.add(README);
    for (Path page : pages) {
      String prose = Tools.read(page).replaceAll("(?s)```.*?```|`[^`]*`", "");
      for (String target : matches(prose, "\\]\\(([^):#]+)[#)]")) {
        assertWithMessage("%s links to %s", page, target)
            .that(Files.exists(page.resolveSibling(target)))
            .isTrue();
      }
    }
  }

  private static List<String> blocks(String page, String language) {
    return matches(page, "(?s)```" + language + "\n(.*?)```");
  }

  private static List<String> matches(String text, String regex) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static String words(String text) {
    return text.strip().replaceAll("\\s+", " ");
  }
}
