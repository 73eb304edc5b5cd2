package org.loops.dsl.ide.lsp.views;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CodeLens;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.ide.lsp.protocol.Commands;
import org.loops.dsl.ide.lsp.text.Positions;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;
import org.loops.dsl.ir.Function;

/** Offers to run each {@code #[test]} function from its line, and runs it. */
public final class TestLenses {
  private TestLenses() {}

  /** A file that is read in two namespaces has two tests under one lens. */
  public static List<CodeLens> in(CheckedFile file, TextDocumentIdentifier document) {
    return tests(file)
        .map(test -> Positions.range(test.declaration()))
        .distinct()
        .map(name -> new CodeLens(name, command(document, name.getStart()), null))
        .toList();
  }

  private static Command command(TextDocumentIdentifier document, Position name) {
    return new Command("Run test", Commands.RUN_TEST, List.of(document.getUri(), name));
  }

  /** Runs the test around the cursor, and gives the words for its outcome. */
  public static MessageParams run(CheckedFile file, Span cursor) {
    List<String> lines = new ArrayList<>();
    MessageType kind = MessageType.Info;
    for (Symbol test : tests(file).filter(each -> each.extent().contains(cursor)).toList()) {
      Optional<Diagnostic> failure = file.build().runTest(test.qualifiedName());
      lines.add(test.qualifiedName() + failure.map(TestLenses::words).orElse(" passed."));
      kind = failure.isPresent() ? MessageType.Error : kind;
    }
    return lines.isEmpty()
        ? new MessageParams(MessageType.Warning, "There is no test here, or it has errors.")
        : new MessageParams(kind, String.join("\n", lines));
  }

  /** The labels that lie within the failed statement have the values. */
  private static String words(Diagnostic failure) {
    return failure.labels().stream()
        .filter(label -> failure.span().contains(label.span()))
        .map(label -> "; " + label.text())
        .collect(joining("", " failed: " + failure.message(), "."));
  }

  private static Stream<Symbol> tests(CheckedFile file) {
    Set<String> names =
        file.build().program().functions().stream()
            .filter(Function::isTest)
            .map(Function::name)
            .collect(toSet());
    return file.build().symbols().symbols().stream()
        .filter(each -> each.kind() == Symbol.Kind.FUNCTION && names.contains(each.qualifiedName()))
        .filter(each -> each.declaration().file() == file.file());
  }
}
