package org.loops.dsl.ide.terminal;

import com.google.gson.GsonBuilder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.ide.lsp.edits.FixEdits;

/** Gathers the messages of one command for {@code --format}, which prints them as one document. */
public final class Report {
  /** Only {@code TEXT} is printed as it comes, and needs no report. */
  public enum Format {
    TEXT,
    JSON,
    SARIF;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A diagnostic, with those of its fixes that can be given as edits. */
  record Finding(Diagnostic diagnostic, boolean isFatal, List<Fix> fixes) {}

  /** A message that has no place in a source file. */
  public record Remark(String message, boolean isFatal) {}

  private final List<Finding> findings = new ArrayList<>();
  private final Set<Remark> remarks = new LinkedHashSet<>();
  private Format format = Format.TEXT;

  void choose(Format wanted) {
    format = wanted;
  }

  public boolean isWanted() {
    return format != Format.TEXT;
  }

  void add(List<Diagnostic> diagnostics, Predicate<Diagnostic> isFatal, Optional<Analysis> source) {
    Optional<FixEdits> edits = source.map(FixEdits::parsingAgain);
    for (Diagnostic each : diagnostics) {
      List<Fix> fixes =
          each.fixes().stream().flatMap(fix -> edits.flatMap(in -> in.of(fix)).stream()).toList();
      findings.add(new Finding(each, isFatal.test(each), fixes));
    }
  }

  public void add(Remark remark) {
    remarks.add(remark);
  }

  /** Takes loopc's version and the command's exit status. */
  public String text(String version, int status) {
    Object document =
        format == Format.SARIF
            ? SarifLog.of(findings, List.copyOf(remarks), version, status)
            : JsonLog.of(findings, List.copyOf(remarks));
    return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(document)
        + "\n";
  }

  static String severity(boolean isFatal) {
    return isFatal ? "error" : "warning";
  }
}
