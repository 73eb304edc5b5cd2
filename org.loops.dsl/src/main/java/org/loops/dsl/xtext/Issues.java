package org.loops.dsl.xtext;

import java.nio.file.Path;
import org.eclipse.emf.common.util.URI;
import org.eclipse.emf.ecore.EObject;
import org.eclipse.emf.ecore.util.EcoreUtil;
import org.eclipse.xtext.diagnostics.Severity;
import org.eclipse.xtext.nodemodel.INode;
import org.eclipse.xtext.nodemodel.util.NodeModelUtils;
import org.eclipse.xtext.resource.XtextResource;
import org.eclipse.xtext.validation.CheckType;
import org.eclipse.xtext.validation.Issue;
import org.eclipse.xtext.validation.Issue.IssueImpl;
import org.loops.dsl.PassFailure;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

/** The compiler's messages as issues of one resource. */
final class Issues {
  private final XtextResource resource;
  private final Path path;
  private final SourceFile file;

  Issues(XtextResource resource) {
    this.resource = resource;
    this.path = HostSources.pathOf(resource);
    this.file = new SourceFile(path.toString(), HostSources.textOf(resource));
  }

  boolean isThisFile(SourceFile other) {
    return Path.of(other.name()).toAbsolutePath().normalize().equals(path);
  }

  /** A diagnostic of another file stands on the first line, and names its own place. */
  Issue of(Diagnostic diagnostic, CheckType type) {
    Span span = diagnostic.span();
    IssueImpl issue =
        isThisFile(span.file())
            ? at(inHostText(span), message(diagnostic))
            : at(firstLine(), span + ": " + message(diagnostic));
    issue.setCode(diagnostic.code().id());
    issue.setSeverity(diagnostic.isError() ? Severity.ERROR : Severity.WARNING);
    issue.setSyntaxError(diagnostic.code() == Code.SYNTAX);
    issue.setType(type);
    return issue;
  }

  Issue of(PassFailure bug) {
    IssueImpl issue = at(firstLine(), "internal error " + bug.getMessage() + " (a bug in loopc)");
    issue.setSeverity(Severity.ERROR);
    issue.setType(CheckType.FAST);
    return issue;
  }

  private static String message(Diagnostic diagnostic) {
    StringBuilder text = new StringBuilder(diagnostic.message());
    diagnostic.labels().forEach(label -> text.append("\n" + label.span() + ": " + label.text()));
    diagnostic.cures().forEach(cure -> text.append("\nhelp: " + cure));
    return text.toString();
  }

  /** The compiler drops a byte order mark, which a host counts. */
  private Span inHostText(Span span) {
    int mark = file.text().startsWith("\uFEFF") ? 1 : 0;
    return new Span(file, span.start() + mark, span.end() + mark);
  }

  private Span firstLine() {
    return new Span(file, 0, file.endOf(1));
  }

  private IssueImpl at(Span span, String message) {
    IssueImpl issue = new IssueImpl();
    issue.setMessage(message);
    issue.setUriToProblem(elementAt(span.start()));
    issue.setOffset(span.start());
    issue.setLength(span.end() - span.start());
    issue.setLineNumber(span.line());
    issue.setColumn(column(span.start()));
    issue.setLineNumberEnd(file.lineOf(span.end()));
    issue.setColumnEnd(column(span.end()));
    return issue;
  }

  /** Xtext counts UTF-16 units, where the terminal counts code points. */
  private int column(int offset) {
    return offset - file.startOf(file.lineOf(offset)) + 1;
  }

  private URI elementAt(int offset) {
    INode leaf =
        NodeModelUtils.findLeafNodeAtOffset(resource.getParseResult().getRootNode(), offset);
    EObject element = NodeModelUtils.findActualSemanticObjectFor(leaf);
    return element == null ? resource.getURI() : EcoreUtil.getURI(element);
  }
}
