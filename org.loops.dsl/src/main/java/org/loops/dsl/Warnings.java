package org.loops.dsl;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.SourceFile;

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
    Map<SourceFile, List<Diagnostic>> byFile = new LinkedHashMap<>();
    for (Diagnostic each : reported) {
      if (each.isError() || enabled.contains(each.code())) {
        byFile.computeIfAbsent(each.span().file(), file -> new ArrayList<>()).add(each);
      }
    }
    List<Diagnostic> selected = new ArrayList<>();
    for (List<Diagnostic> inFile : byFile.values()) {
      inFile.sort(Comparator.comparingInt(each -> each.span().start()));
      selected.addAll(inFile);
    }
    return List.copyOf(selected);
  }

  public boolean isFatal(Diagnostic diagnostic) {
    return areErrors || diagnostic.isError();
  }
}
