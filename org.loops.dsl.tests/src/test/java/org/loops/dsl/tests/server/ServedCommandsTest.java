package org.loops.dsl.tests.server;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.frontend.Sources;
import org.loops.dsl.ide.cli.Flags;
import org.loops.dsl.ide.terminal.Caller;
import org.loops.dsl.tests.harness.Installation;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools.Finished;

/** A command that goes through the resident compiler does what it would have done by itself. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class ServedCommandsTest {
  private static final Installation LOOPC = new Installation();
  private static final Finished SILENCE = new Finished(0, "");
  private static final String PLUS =
      "export fn plus(reg u64 x) -> reg u64 { x += AMOUNT; return x; }\n";

  @BeforeAll
  static void startElsewhere() {
    LOOPC.write("plus.jazz", PLUS.replace("AMOUNT", "1"));
    LOOPC.write("warned.jazz", "export fn f(reg u64 p) -> reg u64 { p = (u64)[p]; return p; }");
    LOOPC.write("wrong.jazz", PLUS);
    assertThat(LOOPC.run("cd / && umask 077 && JASMINPATH=Lib=/ loopc -version").status())
        .isEqualTo(0);
  }

  @AfterAll
  static void stop() throws IOException {
    LOOPC.close();
  }

  /** Runs a script whose calls of loopc, so many of them, must all be answered by the server. */
  private static Finished served(int commands, String script) throws IOException {
    long before = LOOPC.served();
    Finished finished = LOOPC.run(script);
    assertWithMessage("commands served\n%s", finished)
        .that(LOOPC.served() - before)
        .isEqualTo(commands);
    assertThat(LOOPC.entries("call.*")).isEmpty();
    return finished;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        // Both streams in turn, on one descriptor.
        "loopc warned.jazz --dump-after=frontend -pasm -g",
        "loopc wrong.jazz -color always",
        "loopc plus.jazz -o 'no such/folder\n.s'",
        "loopc plus.jazz -pasm >/dev/full",
      })
  void outputAndStatusAreThoseOfAColdRun(String script) throws IOException {
    Finished cold = LOOPC.run("export LOOPC_SERVER=0; " + script);
    assertThat(cold.output()).isNotEmpty();
    assertThat(served(1, script)).isEqualTo(cold);
  }

  @Test
  void eachStreamKeepsItsOwnText() throws IOException {
    assertThat(served(1, "loopc warned.jazz -pasm >out 2>err")).isEqualTo(SILENCE);
    Invocation direct = Invocation.of(LOOPC.folder.resolve("warned.jazz"), "-pasm");
    assertThat(LOOPC.read("out")).isEqualTo(direct.out());
    assertThat(LOOPC.read("err")).isEqualTo(direct.err().replace(LOOPC.folder + "/", ""));
  }

  @Test
  void argumentsArriveAsTheyWereGiven() throws IOException {
    assertThat(served(1, "loopc plus.jazz -slice '' -slice ' $x * \\0'").output())
        .isEqualTo(
            """
            loopc: warning: -slice: there is no function ``
            loopc: warning: -slice: there is no function ` $x * \\0`
            """);
  }

  @Test
  void subcommandsUseTheCallersFolder() throws IOException {
    LOOPC.write("untidy.jazz", "param   int N=1;");
    assertThat(served(2, "loopc fmt untidy.jazz && loopc run plus.jazz plus 41"))
        .isEqualTo(new Finished(0, "42\n"));
    assertThat(LOOPC.read("untidy.jazz")).isEqualTo("param int N = 1;\n");
  }

  @Test
  void librariesAreTheCallersAndAreReadAfresh() throws IOException {
    LOOPC.write("main.jazz", "from Lib require \"amount.jinc\"\n" + PLUS);
    LOOPC.write("one/amount.jinc", "param int AMOUNT = 1;");
    LOOPC.write("two/amount.jinc", "param int AMOUNT = 2;");
    String script =
        """
        JASMINPATH=Lib=one loopc run main.jazz plus 0
        JASMINPATH=Lib=two loopc run main.jazz plus 0
        cp -p two/amount.jinc saved; sed s/2/3/ saved >two/amount.jinc; touch -r saved two/amount.jinc
        cd two; JASMINPATH=Lib=. loopc run ../main.jazz plus 0
        loopc ../main.jazz 2>/dev/null
        """;
    assertThat(served(4, script)).isEqualTo(new Finished(1, "1\n2\n3\n"));
  }

  @Test
  void aFileIsOneUnderItsRelativeAndItsAbsoluteName() throws IOException {
    LOOPC.write("twice/amount.jinc", "param int AMOUNT = 1;");
    LOOPC.write(
        "twice/main.jazz", "require \"amount.jinc\"\nfrom Lib require \"amount.jinc\"\n" + PLUS);
    assertThat(served(1, "cd twice; loopc main.jazz -I Lib=\"$(pwd -P)\"")).isEqualTo(SILENCE);
  }

  @Test
  void aNewFileFollowsTheCallersUmaskAndAnOldOneKeepsItsMode() throws IOException {
    String script =
        """
        umask 027; loopc plus.jazz -o 1.s
        umask 002; loopc plus.jazz -o 2.s; loopc plus.jazz -o 1.s
        stat -c %a 1.s 2.s
        """;
    assertThat(served(3, script)).isEqualTo(new Finished(0, "640\n664\n"));
  }

  @Test
  void aSourceIsNotOverwritten() throws IOException {
    assertThat(served(1, "loopc plus.jazz -o ./plus.jazz").output()).contains("is the source file");
  }

  /** The client uses descriptor 3 itself, and must give it back. */
  @Test
  void theCallersOwnStreamsAreLeftToIt() throws IOException {
    assertThat(served(0, "cat plus.jazz | loopc /dev/stdin -o /dev/fd/3 3>&1").output())
        .contains("plus:");
  }

  @Test
  void aCommandOpensFilesOnlyThroughItsCaller() {
    noClasses()
        .that(not(belongToAnyOf(Caller.class)))
        .should()
        .accessField(Sources.class, "DISK")
        .orShould()
        .callMethod(Flags.class, "options", Map.class)
        .check(new ClassFileImporter().importPackagesOf(Caller.class));
  }
}
