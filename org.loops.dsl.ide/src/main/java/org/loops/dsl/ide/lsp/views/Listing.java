package org.loops.dsl.ide.lsp.views;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.eclipse.lsp4j.Range;
import org.loops.dsl.backend.emit.Assembly;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.driver.Slicing;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.ide.lsp.text.Positions;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;
import org.loops.dsl.ide.lsp.workspace.MachineView;
import org.loops.dsl.ir.Site;

/**
 * A text that the editor shows beside a source file.
 *
 * @param origins which statements of that file its lines come from
 * @param notices why the text is not the whole program. It starts with these, as comments
 */
public record Listing(String text, List<Origin> origins, List<String> notices) {
  /** A statement, and the lines, from 0, that it became. A call has those of what it inlines. */
  public record Origin(Range source, List<Integer> lines) {}

  public static Listing assembly(CheckedFile file) {
    MachineView machine = file.build().machine();
    List<String> notices = new ArrayList<>(file.build().unknownSlices());
    if (machine.failure().isPresent()) {
      notices.add("loopc has failed on this program. The list of problems says how.");
    }
    warning(machine.diagnostics()).ifPresent(notices::add);
    List<String> lines = new ArrayList<>();
    notices.forEach(notice -> lines.add("# " + notice));
    Map<Span, List<Integer>> origins = new LinkedHashMap<>();
    for (Assembly.Line line : machine.assembly()) {
      for (Optional<Site> site = line.site(); site.isPresent(); site = site.get().caller()) {
        if (site.get().span().file() == file.file()) {
          origins.computeIfAbsent(site.get().span(), absent -> new ArrayList<>()).add(lines.size());
        }
      }
      lines.add(line.text());
    }
    return new Listing(
        lines.stream().map(line -> line + "\n").collect(Collectors.joining()),
        origins.entrySet().stream()
            .map(origin -> new Origin(Positions.range(origin.getKey()), origin.getValue()))
            .toList(),
        notices);
  }

  public static Listing lowered(CheckedFile file) {
    Optional<String> notice = warning(file.build().checked().diagnostics());
    Analysis source = file.build().checked().source();
    return new Listing(
        notice.map(text -> "// " + text + "\n").orElse("")
            + Driver.plainJasmin(Slicing.withoutTests(source.program()))
                .text(source.transcript(), false),
        List.of(),
        notice.stream().toList());
  }

  private static Optional<String> warning(List<Diagnostic> diagnostics) {
    return diagnostics.stream().anyMatch(Diagnostic::isError)
        ? Optional.of("Functions that have errors are left out, and so are their callers.")
        : Optional.empty();
  }
}
