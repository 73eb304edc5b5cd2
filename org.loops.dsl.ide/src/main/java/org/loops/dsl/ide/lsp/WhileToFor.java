package org.loops.dsl.ide.lsp;

import com.google.common.collect.Streams;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.SyntaxTree;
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
 * both mean the same. It checks here what a {@code for} would do differently without a word: it
 * compares by the counter's type, it never wraps, and it has no condition for {@code #update_msf}.
 * The front end checks the rest on a trial: no write in the body to the counter or to the bound.
 */
final class WhileToFor {
  /** What the typed program says of the loop. The slot is that of a spill written by hand. */
  private record Shape(
      boolean down, boolean counterFirst, String counter, BigInteger step, Optional<String> slot) {}

  private final SyntaxTree tree;
  private final WhileStep syntax;

  private WhileToFor(SyntaxTree tree, WhileStep syntax) {
    this.tree = tree;
    this.syntax = syntax;
  }

  static Optional<Fix> at(CheckedFile file, Span range) {
    List<Nested> touched =
        file.statements().stream()
            .filter(
                each ->
                    each.statement() instanceof Statement.While
                        && Positions.touch(each.span(), range))
            .toList();
    if (touched.isEmpty()) {
      return Optional.empty();
    }
    // A file that is required twice has the loop twice, perhaps with other params.
    Span head = touched.get(0).span();
    Set<Optional<Shape>> shapes =
        touched.stream()
            .filter(each -> each.span().equals(head))
            .map(WhileToFor::shape)
            .collect(Collectors.toSet());
    Optional<Shape> shape = shapes.size() == 1 ? shapes.iterator().next() : Optional.empty();
    Build build = file.build();
    return shape
        .flatMap(known -> new WhileToFor(file.tree(), find(file.tree(), head)).rewrite(known))
        .filter(
            fix ->
                file.workspace().trial(build.entry(), fix.edits()).errorCount()
                    == build.errorCount());
  }

  private static WhileStep find(SyntaxTree tree, Span head) {
    return tree.items().stream()
        .filter(item -> tree.span(item).contains(head))
        .flatMap(item -> Streams.stream(item.eAllContents()))
        .filter(node -> node instanceof WhileStep && tree.span(node).contains(head))
        .map(WhileStep.class::cast)
        .reduce((outer, inner) -> inner)
        .orElseThrow();
  }

  private static Optional<Shape> shape(Nested nested) {
    Statement.While loop = (Statement.While) nested.statement();
    List<Statement> body = loop.body();
    if (!loop.before().isEmpty()
        || body.isEmpty()
        || !loop.site().annotations().all().isEmpty()
        || updatesMisspeculationFlag(nested.function())
        || !(loop.condition() instanceof Expr.Binary test)
        || !(body.get(body.size() - 1) instanceof Statement.Assign advance)
        || !(advance.target() instanceof Place.Var counter)
        || !(counter.type() instanceof Type.Word type)
        || !(advance.value() instanceof Expr.Binary next)) {
      return Optional.empty();
    }
    boolean counterFirst = is(test.left(), counter);
    BinaryOp comparison = counterFirst ? test.op() : test.op().mirrored();
    boolean down = comparison == BinaryOp.GREATER;
    Expr bound = counterFirst ? test.right() : test.left();
    boolean counts =
        (counterFirst || is(test.right(), counter))
            && (down || comparison == BinaryOp.LESS)
            && test.operandType().equals(type)
            && test.signed() == type.isSigned()
            && next.op() == (down ? BinaryOp.SUBTRACT : BinaryOp.ADD)
            && next.operandType().equals(type)
            && next.lanes() == 1
            && is(next.left(), counter);
    return KnownValues.of(next.right())
        .filter(step -> counts && step.signum() > 0 && cannotWrap(type, bound, step, down))
        .map(
            step ->
                new Shape(
                    down, counterFirst, counter.variable().name(), step, slot(body, counter)));
  }

  private static boolean is(Expr expr, Place.Var variable) {
    return expr instanceof Place.Var place && place.variable() == variable.variable();
  }

  private static boolean updatesMisspeculationFlag(Function function) {
    List<Statement> all = new ArrayList<>();
    Statement.walk(function.body(), all::add);
    return all.stream().anyMatch(each -> each.is(Operator.Kind.UPDATE_MSF));
  }

  private static boolean cannotWrap(Type.Word type, Expr bound, BigInteger step, boolean down) {
    BigInteger overshoot = step.subtract(BigInteger.ONE);
    return overshoot.signum() == 0
        || KnownValues.of(bound)
            .map(end -> down ? end.subtract(type.min()) : type.max().subtract(end))
            .filter(room -> room.compareTo(overshoot) >= 0)
            .isPresent();
  }

  private static Optional<String> slot(List<Statement> body, Place.Var counter) {
    return body.size() >= 3
            && body.get(0) instanceof Statement.Assign save
            && body.get(body.size() - 2) instanceof Statement.Assign restore
            && save.target() instanceof Place.Var slot
            && is(save.value(), counter)
            && is(restore.value(), slot)
            && is(restore.target(), counter)
        ? Optional.of(slot.variable().name())
        : Optional.empty();
  }

  private Optional<Fix> rewrite(Shape shape) {
    List<Step> steps = syntax.getBody().getStatements();
    List<Step> removed = new ArrayList<>(steps.subList(steps.size() - 1, steps.size()));
    if (shape.slot().isPresent() && steps.size() >= 3) {
      removed.addAll(0, List.of(steps.get(0), steps.get(steps.size() - 2)));
    }
    Expression condition = syntax.getCondition();
    while (condition instanceof Parenthesized parentheses) {
      condition = parentheses.getInner();
    }
    if (syntax.getBefore() != null
        || !(condition instanceof Chain test)
        || !removed.stream().allMatch(Assignment.class::isInstance)) {
      return Optional.empty();
    }
    Optional<Assignment> start = start(shape.counter());
    Span head =
        between(
            start.map(tree::span).orElse(tree.span(syntax)).start(),
            tree.span(syntax.getBody()).start());
    if (hasComment(head)) {
      return Optional.empty();
    }
    String text =
        "for %s = %s %s %s%s%s%s"
            .formatted(
                shape.counter(),
                start.map(first -> tree.span(first.getValue()).text()).orElse(shape.counter()),
                shape.down() ? "downto" : "to",
                bound(test, shape.counterFirst()).text(),
                step((Assignment) steps.get(steps.size() - 1), shape.step()),
                shape.slot().map(" [spill=%s]"::formatted).orElse(""),
                head.text()
                    .substring(head.text().stripTrailing().length())
                    .replaceFirst("^$", " "));
    List<Fix.Edit> edits = new ArrayList<>(List.of(new Fix.Edit(head, text)));
    removed.forEach(step -> edits.add(removal(tree.span(step))));
    return Optional.of(new Fix("Convert to a `for` loop", edits));
  }

  /** The plain assignment to the counter that stands directly before the loop. */
  private Optional<Assignment> start(String counter) {
    int at = syntax.eContainer() instanceof Body block ? block.getStatements().indexOf(syntax) : 0;
    return at > 0
            && ((Body) syntax.eContainer()).getStatements().get(at - 1) instanceof Assignment first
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
