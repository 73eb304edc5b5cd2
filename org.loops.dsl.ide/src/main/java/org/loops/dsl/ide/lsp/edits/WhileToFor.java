package org.loops.dsl.ide.lsp.edits;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ide.lsp.text.ParseCache;
import org.loops.dsl.ide.lsp.text.Positions;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.syntax.SyntaxTree;
import org.loops.dsl.syntax.ast.AnnotatedStep;
import org.loops.dsl.syntax.ast.Assignment;
import org.loops.dsl.syntax.ast.Body;
import org.loops.dsl.syntax.ast.Call;
import org.loops.dsl.syntax.ast.Chain;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.NumberLiteral;
import org.loops.dsl.syntax.ast.Parenthesized;
import org.loops.dsl.syntax.ast.Step;
import org.loops.dsl.syntax.ast.WhileStep;

/**
 * Rewrites {@code i = a; while (i < b) { ... i += k; }} as {@code for i = a to b, k { ... }}, where
 * both mean the same. {@link CountedWhile} says whether the loop counts. The front end checks the
 * rest in the {@link Trial}: no write in the body to the counter or to the bound.
 */
record WhileToFor(SyntaxTree tree, WhileStep syntax) {
  static Optional<Fix> at(CheckedFile file, Span range) {
    SyntaxTree tree = file.tree();
    return ParseCache.nodesNear(range, WhileStep.class, tree)
        .filter(loop -> loop.getBody() != null)
        .map(loop -> new WhileToFor(tree, loop))
        .filter(loop -> Positions.touch(loop.head(), range))
        .reduce((outer, inner) -> inner)
        .flatMap(loop -> loop.fix(file));
  }

  private Span head() {
    return between(tree.span(whole()).start(), tree.span(syntax.getBody()).start());
  }

  private Optional<Fix> fix(CheckedFile file) {
    // A file that is required twice has the loop twice, perhaps with other params.
    Set<Optional<CountedWhile>> shapes =
        file.statements().stream()
            .filter(each -> each.statement() instanceof Statement.While)
            .filter(each -> each.span().contains(tree.span(syntax.getCondition())))
            .map(CountedWhile::of)
            .collect(Collectors.toSet());
    Optional<CountedWhile> shape = shapes.size() == 1 ? shapes.iterator().next() : Optional.empty();
    return shape.flatMap(this::rewrite);
  }

  private Optional<Fix> rewrite(CountedWhile shape) {
    List<Step> steps = syntax.getBody().getStatements();
    Optional<List<Step>> removed = removed(shape);
    boolean onlyNames =
        syntax.getBefore() == null || syntax.getBefore().getStatements().size() == 1;
    if (removed.isEmpty() || !onlyNames || !(comparison() instanceof Chain test)) {
      return Optional.empty();
    }
    Optional<Assignment> start = start(shape.counter());
    Span head =
        between(
            tree.span(start.isPresent() ? start.get() : whole()).start(),
            tree.span(syntax.getBody()).start());
    if (hasComment(head)) {
      return Optional.empty();
    }
    String own = between(tree.span(whole()).start(), tree.span(syntax).start()).text();
    String from = start.map(first -> tree.span(first.getValue()).text()).orElse(shape.counter());
    String gap = head.text().substring(head.text().stripTrailing().length());
    String text =
        shape.msf().map("#[update_msf=%s] "::formatted).orElse(own)
            + "for %s = %s %s ".formatted(shape.counter(), from, shape.down() ? "downto" : "to")
            + bound(test, shape.counterFirst()).text()
            + step((Assignment) steps.get(steps.size() - 1), shape.step())
            + shape.slot().map(" [spill=%s]"::formatted).orElse("")
            + (gap.isEmpty() ? " " : gap);
    List<Fix.Edit> edits = new ArrayList<>(List.of(new Fix.Edit(head, text)));
    removed.get().forEach(step -> edits.add(removal(tree.span(step))));
    return Optional.of(new Fix("Convert to a `for` loop", edits));
  }

  /** The statements that the {@code for} does by itself, if each is written as an assignment. */
  private Optional<List<Step>> removed(CountedWhile shape) {
    List<Step> steps = syntax.getBody().getStatements();
    int first = (shape.msf().isPresent() ? 1 : 0) + (shape.slot().isPresent() ? 1 : 0);
    int last = shape.slot().isPresent() ? 2 : 1;
    if (steps.size() < first + last || (shape.msf().isPresent() && neighbour(1).isEmpty())) {
      return Optional.empty();
    }
    List<Step> removed = new ArrayList<>(steps.subList(0, first));
    removed.addAll(steps.subList(steps.size() - last, steps.size()));
    shape.msf().flatMap(msf -> neighbour(1)).ifPresent(removed::add);
    return Optional.of(removed).filter(all -> all.stream().allMatch(Assignment.class::isInstance));
  }

  private Expression comparison() {
    List<Step> before = syntax.getBefore() == null ? List.of() : syntax.getBefore().getStatements();
    Expression condition =
        before.size() == 1 && before.get(0) instanceof Assignment naming
            ? naming.getValue()
            : syntax.getCondition();
    while (condition instanceof Parenthesized parentheses) {
      condition = parentheses.getInner();
    }
    return condition;
  }

  /** The loop with its annotation. */
  private Step whole() {
    return syntax.eContainer() instanceof AnnotatedStep annotated ? annotated : syntax;
  }

  private Optional<Step> neighbour(int distance) {
    List<Step> steps =
        whole().eContainer() instanceof Body block ? block.getStatements() : List.of();
    int at = steps.indexOf(whole()) + distance;
    return at >= 0 && at < steps.size() ? Optional.of(steps.get(at)) : Optional.empty();
  }

  /** The plain assignment to the counter that stands directly before the loop. */
  private Optional<Assignment> start(String counter) {
    return neighbour(-1).orElse(syntax) instanceof Assignment first
            && first.getTargets().size() == 1
            && tree.span(first.getTargets().get(0)).text().equals(counter)
            && first.getOperator() == null
            && first.getCondition() == null
            && !tree.span(first).text().matches("(?s).*[#?].*")
            && !(first.getValue() instanceof Call)
            && !hasComment(between(tree.span(first).start(), tree.span(syntax).start()))
        ? Optional.of(first)
        : Optional.empty();
  }

  /** All of the comparison but the counter and the operator beside it. */
  private Span bound(Chain test, boolean counterFirst) {
    List<Expression> rest = test.getOperands();
    Span whole = tree.span(test);
    return counterFirst
        ? between(tree.span(rest.get(0)).start(), whole.end())
        : between(
            whole.start(),
            tree.span(rest.size() == 1 ? test.getFirst() : rest.get(rest.size() - 2)).end());
  }

  /** Keeps the name of a param where it can. */
  private String step(Assignment advance, BigInteger value) {
    boolean named = advance.getOperator() != null && !(advance.getValue() instanceof NumberLiteral);
    if (named) {
      return ", " + tree.span(advance.getValue()).text();
    }
    return value.equals(BigInteger.ONE) ? "" : ", " + value;
  }

  private Span between(int start, int end) {
    return new Span(tree.file(), start, end);
  }

  private static boolean hasComment(Span span) {
    return span.text().contains("//") || span.text().contains("/*");
  }

  /** Takes the whole line if the statement has it to itself, and else the spaces after it. */
  private Fix.Edit removal(Span statement) {
    SourceFile file = tree.file();
    int line = statement.line();
    if (file.line(line).strip().equals(statement.text())) {
      return new Fix.Edit(between(file.startOf(line), file.startOf(line + 1)), "");
    }
    int end = statement.end();
    while (file.text().startsWith(" ", end)) {
      end++;
    }
    return new Fix.Edit(between(statement.start(), end), "");
  }
}
