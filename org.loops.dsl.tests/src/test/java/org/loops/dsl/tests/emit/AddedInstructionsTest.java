package org.loops.dsl.tests.emit;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.backend.emit.Assembly;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;
import org.loops.dsl.x86.isa.InstructionSet;

/**
 * Every instruction that the source does not ask for is on Intel's list of those with data operand
 * independent timing (DOIT), or has no data as an operand.
 */
@Tag("slow")
class AddedInstructionsTest {
  private static final Pattern MNEMONIC = Pattern.compile("\t([a-z]\\w*)");

  /** The part of Intel's list that loopc needs. */
  private static final Pattern DOIT =
      Pattern.compile(
          """
          mov | movabs | movzx | movsx | movsxd | lea | push | pop | cmov[a-z]+ | set[a-z]+
          | add | adc | sub | sbb | inc | dec | neg | mul | imul | cmp | test | cwd | cdq | cqo
          | and | andn | or | xor | not | shl | shr | sar | rol | ror | bswap
          | v?mov[dq] | vmovdq[au] | v?por | v?pxor | vpandn? | vp(add|sub)[bwdq] | vpmull[wd]
          | vps(ll|rl|ra)[wdq] | vpbroadcast[bwdq] | vp(ins|ext)r[bwdq] | v(insert|extract)i128
          | vpshuf[bd] | vpunpck[lh](bw|wd|dq|qdq) | vpack[su]s(wb|dw) | vpcmp(eq|gt)[bwdq]
          | vpmadd(wd|ubsw) | vpmulhu?w | vpmulu?dq | vp(minu|max[su])[bwd] | vps(ll|rl)v[dq]
          | vpblend([wd]|vb) | vpavg[bw] | vperm2i128 | vmovshdup | vpsrldq | vpmov[sz]x[bwd][wdq] | vpmovmskb
          | vbroadcasti128
          """,
          Pattern.COMMENTS);

  /** A conditional jump reads the source's own condition, or a count of the stack's bytes. */
  private static final Pattern WITHOUT_DATA =
      Pattern.compile("j[a-z]+|call|ret|stc|clc|lfence|endbr64|emms|vzeroupper");

  @ParameterizedTest
  @ValueSource(strings = {"-stack-zero loopSCT", "-O0 -call-conv windows -stack-zero unrolled"})
  void noTestProgramOrExampleGetsAnother(String flags) {
    List<Compiled> accepted =
        Stream.of(Tools.RESOURCES.resolve("programs"), Tools.ROOT.resolve("examples"))
            .flatMap(directory -> Tools.filesUnder(directory, ".jazz").stream())
            .map(file -> Compiled.file(file, ("-intel " + flags).split(" ", -1)))
            .filter(compiled -> !compiled.result().isRefused())
            .toList();
    assertThat(accepted.size()).isAtLeast(100);
    assertThat(accepted.stream().flatMap(each -> offTheList(each).stream()).toList()).isEmpty();
  }

  @Test
  void neitherDoProbesOrTheClearingOfVectors() {
    Path source = Tools.RESOURCES.resolve("emit/guarded.jazz");
    String sizes =
        "param int OUTER = 50000; param int MIDDLE = 8; param int INNER = 8; type cell = u256;";
    Compiled compiled =
        Compiled.source(sizes + Tools.read(source), "-intel", "-stack-zero", "loop");
    assertThat(compiled.assembly()).contains("probe");
    assertThat(offTheList(compiled)).isEmpty();
  }

  private static List<String> offTheList(Compiled compiled) {
    List<String> found = new ArrayList<>();
    for (Assembly.Line line : compiled.result().assembly().lines()) {
      Matcher instruction = MNEMONIC.matcher(line.text());
      if (instruction.lookingAt()) {
        String mnemonic = instruction.group(1);
        Span statement = line.site().orElseThrow().span();
        if (!DOIT.matcher(mnemonic).matches()
            && !WITHOUT_DATA.matcher(mnemonic).matches()
            && !asksFor(statement.text(), mnemonic)) {
          found.add(statement + ": " + line.text());
        }
      }
    }
    return found;
  }

  private static boolean asksFor(String statement, String mnemonic) {
    return (mnemonic.matches("i?div") && (statement.contains("/") || statement.contains("%")))
        || (mnemonic.equals("xchg") && statement.contains("#swap"))
        || statement.contains("#" + mnemonic.toUpperCase(Locale.ROOT))
        || InstructionSet.all().stream()
            .anyMatch(
                row ->
                    row.spelling().mnemonics().contains(mnemonic)
                        && statement.contains("#" + row.family()));
  }
}
