package org.loops.dsl.ide.terminal;

import static java.util.stream.Collectors.joining;

import com.google.common.net.UrlEscapers;
import com.google.gson.annotations.SerializedName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

/**
 * The document of {@code --format=sarif}. Its records have the names that SARIF 2.1.0 gives them.
 */
record SarifLog(@SerializedName("$schema") String schema, String version, List<SarifRun> runs) {
  private static final String SCHEMA =
      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

  record SarifRun(
      Tool tool,
      List<Invocation> invocations,
      String columnKind,
      List<String> newlineSequences,
      List<Result> results) {}

  record Tool(Component driver) {}

  record Component(String name, String version, List<Rule> rules) {}

  record Rule(String id, Message shortDescription, Help help) {}

  record Help(String text, String markdown) {}

  record Invocation(
      boolean executionSuccessful, int exitCode, List<Notification> toolExecutionNotifications) {}

  record Notification(String level, Message message) {}

  record Result(
      String ruleId,
      String level,
      Message message,
      List<Location> locations,
      List<RelatedLocation> relatedLocations,
      List<Repair> fixes) {}

  record Message(String text) {
    /** A single brace would start a placeholder. */
    static Message of(String text) {
      return new Message(text.replace("{", "{{").replace("}", "}}"));
    }
  }

  record Location(PhysicalLocation physicalLocation) {}

  record RelatedLocation(int id, PhysicalLocation physicalLocation, Message message) {}

  record PhysicalLocation(ArtifactLocation artifactLocation, Region region) {
    static PhysicalLocation of(Span span) {
      return new PhysicalLocation(ArtifactLocation.of(span.file()), Region.of(span));
    }
  }

  record ArtifactLocation(String uri) {
    /** A relative name stays relative, since a viewer looks for it in the checkout. */
    static ArtifactLocation of(SourceFile file) {
      String path = UrlEscapers.urlPathSegmentEscaper().escape(file.name());
      String escaped = path.replace("%2F", "/").replace(":", "%3A");
      return new ArtifactLocation(escaped.startsWith("/") ? "file://" + escaped : escaped);
    }
  }

  record Region(int startLine, int startColumn, int endLine, int endColumn) {
    static Region of(Span span) {
      JsonLog.Location at = JsonLog.Location.of(span);
      return new Region(at.line(), at.column(), at.endLine(), at.endColumn());
    }
  }

  record Repair(Message description, List<ArtifactChange> artifactChanges) {}

  record ArtifactChange(ArtifactLocation artifactLocation, List<Replacement> replacements) {}

  record Replacement(Region deletedRegion, Content insertedContent) {}

  record Content(String text) {}

  static SarifLog of(
      List<Report.Finding> findings, List<Report.Remark> remarks, String version, int status) {
    List<Rule> rules =
        findings.stream()
            .map(each -> each.diagnostic().code())
            .distinct()
            .map(SarifLog::rule)
            .toList();
    Invocation invocation =
        new Invocation(
            remarks.stream().noneMatch(Report.Remark::isFatal),
            status,
            remarks.stream()
                .map(
                    each ->
                        new Notification(
                            Report.severity(each.isFatal()), Message.of(each.message())))
                .toList());
    SarifRun run =
        new SarifRun(
            new Tool(new Component("loopc", version, rules)),
            List.of(invocation),
            "unicodeCodePoints",
            List.of("\r\n", "\n", "\r"),
            findings.stream().map(SarifLog::result).distinct().toList());
    return new SarifLog(SCHEMA, "2.1.0", List.of(run));
  }

  private static Rule rule(Code code) {
    String page = Message.of(Explanations.page(code)).text();
    return new Rule(code.id(), Message.of(Explanations.title(code)), new Help(page, page));
  }

  /** SARIF has no place for the cures but the message. */
  private static Result result(Report.Finding finding) {
    Diagnostic found = finding.diagnostic();
    String cures = found.cures().stream().map(cure -> "\nhelp: " + cure).collect(joining());
    List<RelatedLocation> notes = new ArrayList<>();
    for (Diagnostic.Label label : found.labels()) {
      notes.add(
          new RelatedLocation(
              notes.size(), PhysicalLocation.of(label.span()), Message.of(label.text())));
    }
    return new Result(
        found.code().id(),
        Report.severity(finding.isFatal()),
        Message.of(found.message() + cures),
        List.of(new Location(PhysicalLocation.of(found.span()))),
        notes,
        finding.fixes().stream().map(SarifLog::repair).distinct().toList());
  }

  private static Repair repair(Fix fix) {
    Map<ArtifactLocation, ArtifactChange> changes = new LinkedHashMap<>();
    for (Fix.Edit edit : fix.edits()) {
      changes
          .computeIfAbsent(
              ArtifactLocation.of(edit.span().file()),
              file -> new ArtifactChange(file, new ArrayList<>()))
          .replacements()
          .add(new Replacement(Region.of(edit.span()), new Content(edit.replacement())));
    }
    return new Repair(Message.of(fix.title()), List.copyOf(changes.values()));
  }
}
