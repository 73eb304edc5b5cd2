package org.loops.dsl;

import com.google.common.collect.Multimaps;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;

/** Which warnings are wanted, and whether one of them stops the compilation as an error does. */
public record Warnings(Set<Code> enabled, boolean areErrors) {
  private static final Set<Code> OPT_IN = Set.of(Code.IMPLICIT_INLINE, Code.EXTRA_ASSIGNMENT);

  public static final Warnings DEFAULT =
      new Warnings(
          Stream.of(Code.values())
              .filter(code -> !code.isError() && !OPT_IN.contains(code))
              .collect(Collectors.toUnmodifiableSet()),
          false);

  /** The wanted diagnostics, file by file and from the top of each, whichever pass found them. */
  public List<Diagnostic> select(List<Diagnostic> reported) {
    List<Diagnostic> wanted =
        reported.stream().filter(each -> each.isError() || enabled.contains(each.code())).toList();
    return Multimaps.index(wanted, each -> each.span().file()).asMap().values().stream()
        .flatMap(
            inFile -> inFile.stream().sorted(Comparator.comparingInt(each -> each.span().start())))
        .toList();
  }

  public boolean isFatal(Diagnostic diagnostic) {
    return areErrors || diagnostic.isError();
  }
}
