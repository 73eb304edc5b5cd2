package org.loops.dsl.ide.terminal;

import java.util.List;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;

/**
 * The document of {@code --format=json}. Gson writes each record as an object, without its nulls.
 */
record JsonLog(List<Message> diagnostics) {
  /** A remark has no code and no location. */
  record Message(
      String severity,
      String code,
      String message,
      Location location,
      List<Note> notes,
      List<String> help,
      List<Repair> fixes) {}

  record Note(String message, Location location) {}

  record Repair(String title, List<Edit> edits) {}

  record Edit(Location location, String replacement) {}

  /** The end is the place after the last character. */
  record Location(String file, int line, int column, int endLine, int endColumn) {
    static Location of(Span span) {
      Span end = span.between(span.end(), span.end());
      return new Location(span.file().name(), span.line(), span.column(), end.line(), end.column());
    }
  }

  /** A mistake in a file that two programs require is listed once. */
  static JsonLog of(List<Report.Finding> findings, List<Report.Remark> remarks) {
    return new JsonLog(
        Stream.concat(
                findings.stream().map(JsonLog::message), remarks.stream().map(JsonLog::message))
            .distinct()
            .toList());
  }

  private static Message message(Report.Finding finding) {
    Diagnostic found = finding.diagnostic();
    return new Message(
        Report.severity(finding.isFatal()),
        found.code().id(),
        found.message(),
        Location.of(found.span()),
        found.labels().stream()
            .map(each -> new Note(each.text(), Location.of(each.span())))
            .toList(),
        found.cures(),
        finding.fixes().stream().map(JsonLog::repair).toList());
  }

  private static Message message(Report.Remark remark) {
    String severity = Report.severity(remark.isFatal());
    return new Message(severity, null, remark.message(), null, List.of(), List.of(), List.of());
  }

  private static Repair repair(Fix fix) {
    return new Repair(
        fix.title(),
        fix.edits().stream()
            .map(each -> new Edit(Location.of(each.span()), each.replacement()))
            .toList());
  }
}
