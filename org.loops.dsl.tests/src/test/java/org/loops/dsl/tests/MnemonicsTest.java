package org.loops.dsl.tests;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.tests.harness.Tools;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.isa.X86;

/** Outside the targets, no string of the main sources names an instruction or a flag of x86-64. */
class MnemonicsTest {
  /** Comments and characters are matched too, so that a quote in one starts no string. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)//[^\\n]*|/\\*.*?\\*/|'\\\\?.'|\"\"\".*?\"\"\"|\"(?:[^\"\\\\]|\\\\.)*+\"");

  /** A word in lower case counts only as code, since {@code and} is also English. */
  private static final Pattern WORD = Pattern.compile("`[a-z0-9]+`|\\w+");

  private static final Pattern SIZE = Pattern.compile("_[0-9u]*$");

  private final Set<String> names = new HashSet<>();

  MnemonicsTest() {
    for (Instruction row : InstructionSet.all()) {
      names.addAll(List.of(row.family(), row.name()));
      row.spelling().mnemonics().forEach(mnemonic -> names.add("`" + mnemonic + "`"));
    }
    for (Flag flag : X86.TARGET.flags()) {
      names.addAll(List.of(flag.name(), "`" + flag.name().toLowerCase(Locale.ROOT) + "`"));
    }
  }

  @Test
  void theSharedSourcesNameNone() throws IOException {
    List<String> found = new ArrayList<>();
    for (String module : List.of("org.loops.dsl", "org.loops.dsl.ide")) {
      Path root = Tools.ROOT.resolve(module + "/src/main/java/org/loops/dsl");
      for (Path file : Tools.filesUnder(root, ".java")) {
        if (Stream.of("x86", "arm", "riscv").map(root::resolve).noneMatch(file::startsWith)) {
          namesIn(Files.readString(file))
              .forEach(name -> found.add(file.getFileName() + ": " + name));
        }
      }
    }
    assertThat(found).isEmpty();
  }

  @Test
  void theSearchReadsStringsAndNothingElse() {
    String source =
        """
        row("BSWAP_" + bits, '"', "use `#SETcc` and `lea`", "CF"); // "ADD_64"
        MOV.name(\"""
          VPADD_8u32\""");
        """;
    assertThat(namesIn(source)).containsExactly("BSWAP_", "SETcc", "`lea`", "CF", "VPADD_8u32");
  }

  private List<String> namesIn(String source) {
    return TOKEN
        .matcher(source)
        .results()
        .map(MatchResult::group)
        .filter(token -> token.startsWith("\""))
        .flatMap(string -> WORD.matcher(string).results().map(MatchResult::group))
        .filter(word -> names.contains(word) || names.contains(SIZE.matcher(word).replaceAll("")))
        .toList();
  }
}
