package org.loops.dsl.tests;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.Step;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Expectations;
import org.loops.dsl.tests.harness.Tools;

/** The programs, the assembly and the links in the documentation are real. */
class DocumentationTest {
  private static final Path README = Tools.ROOT.resolve("README.md");
  private static final Path CONTRIBUTING = Tools.ROOT.resolve("CONTRIBUTING.md");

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
  void theArchitectureListsEachStepUnderItsPass() {
    List<String> rows = new ArrayList<>();
    boolean startsPass = true;
    for (Step step : Step.all()) {
      rows.add((startsPass ? "| `" + step.pass() + "` | `" : "| | `") + step + "`");
      startsPass = step.endsPass();
    }
    String page = Tools.read(Tools.ROOT.resolve("docs/architecture.md"));
    String table = matches(page, "(?s)## The steps(.*?)\n## ").get(0);
    assertThat(matches(table, "(?m)^(\\| (?:`.*?` )?\\| `.*?`)")).isEqualTo(rows);
  }

  @Test
  void theTestProgramsForContributorsPass() {
    List<String> programs = blocks(Tools.read(CONTRIBUTING), "jasmin");
    assertThat(programs).isNotEmpty();
    for (String program : programs) {
      Expectations.check(Tools.write(Tools.directory().resolve("test.jazz"), program));
    }
  }

  @Test
  void thePageOnTheCommandLineShowsWhatO0Does() {
    String page = Tools.read(Tools.ROOT.resolve("docs/command-line.md"));
    Compiled compiled = Compiled.source(blocks(page, "jasmin").get(0));
    List<String> listings = blocks(page, "asm");
    assertThat(words(compiled.assembly())).contains("endbr64 " + words(listings.get(0)));
    assertThat(words(compiled.with("-O0").assembly()))
        .contains("endbr64 " + words(listings.get(1)));
  }

  @Test
  void linksLeadToFilesAndHeadings() {
    List<Path> pages = new ArrayList<>(Tools.filesUnder(Tools.ROOT.resolve("docs"), ".md"));
    pages.addAll(List.of(README, CONTRIBUTING));
    for (Path page : pages) {
      String prose = Tools.read(page).replaceAll("(?s)```.*?```|`[^`]*`", "");
      for (String link : matches(prose, "\\]\\(([^):]+)\\)")) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        assertWithMessage("%s links to %s", page, link).that(Files.exists(target)).isTrue();
        if (parts.length == 2) {
          assertWithMessage("%s links to %s", page, link).that(anchors(target)).contains(parts[1]);
        }
      }
    }
  }

  private static List<String> anchors(Path page) {
    return matches(Tools.read(page), "(?m)^#+ (.*)").stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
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
