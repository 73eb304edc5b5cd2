package org.loops.dsl.tests.cli;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.loops.dsl.checks.secrets.Policy;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.SecretsRun;
import org.loops.dsl.tests.harness.Tools;

/** Each code has a page, whose wrong program gets that code alone and whose other one gets none. */
class ExplainTest {
  private static final Pattern PROGRAM = Pattern.compile("```jasmin\n(.*?)```", Pattern.DOTALL);
  private static final Pattern CT = Pattern.compile("(?m)^// loopc ct( --sct)?$");
  private static final Pattern FLAG = Pattern.compile("^// loopc (-.*)$", Pattern.MULTILINE);
  private static final Pattern LISTING = Pattern.compile("```asm\n(.*?)```", Pattern.DOTALL);

  @ParameterizedTest
  @EnumSource(Code.class)
  void thePageIsTrue(Code code) {
    Invocation run = Invocation.of("explain", code.id());
    assertWithMessage("%s", run.err()).that(run.out()).startsWith("# " + code.id() + ": ");
    List<String> programs =
        PROGRAM.matcher(run.out()).results().map(block -> block.group(1)).toList();
    List<String> listings =
        LISTING.matcher(run.out()).results().map(block -> block.group(1)).toList();
    if (!listings.isEmpty()) {
      Compiled source = Compiled.source(Iterables.getOnlyElement(programs));
      assertThat(listings.stream().map(text -> source.validating(text).codes()).toList())
          .containsExactly(List.of(code), List.of())
          .inOrder();
      return;
    }
    assertThat(programs).hasSize(2);

    Matcher ct = CT.matcher(programs.get(0));
    if (ct.find()) {
      Policy policy = ct.group(1) == null ? Policy.DEFAULT : Policy.SPECULATIVE;
      SecretsRun wrong = SecretsRun.of(programs.get(0), policy);
      assertWithMessage("%s", wrong.messages())
          .that(wrong.verdict().diagnostics().stream().map(Diagnostic::code).distinct().toList())
          .containsExactly(code);
      assertThat(SecretsRun.of(programs.get(1), policy).messages()).isEmpty();
      return;
    }
    String[] flags = flags(programs.get(0)).orElse(new String[0]);
    Compiled wrong = compile(programs.get(0), flags);
    assertWithMessage("%s\n%s", code.id(), wrong.messages())
        .that(wrong.codes())
        .containsExactly(code);
    assertWithMessage("%s", code.id())
        .that(compile(programs.get(1), flags(programs.get(1)).orElse(flags)).messages())
        .isEmpty();
  }

  private static Optional<String[]> flags(String program) {
    return FLAG.matcher(program).results().findFirst().map(line -> line.group(1).split(" "));
  }

  /** Beside the files that some pages require. */
  private static Compiled compile(String program, String[] flags) {
    Path directory = Tools.directory();
    Tools.write(directory.resolve("sizes.jinc"), "param int N = 4;\n");
    Tools.write(directory.resolve("sizes.o"), "\177ELF\2\1\1\0\0\0\0\0");
    return Compiled.file(Tools.write(directory.resolve("main.jazz"), program), flags);
  }

  @Test
  void withoutACodeItListsThemAll() {
    assertThat(
            Invocation.of("explain")
                .out()
                .lines()
                .map(line -> line.replaceFirst(":.*", ""))
                .toList())
        .containsExactlyElementsIn(Stream.of(Code.values()).map(Code::id).toList());
  }

  @Test
  void anUnknownCodeIsBadUsage() {
    assertThat(Invocation.of("explain", "E9999").status()).isEqualTo(2);
  }
}
