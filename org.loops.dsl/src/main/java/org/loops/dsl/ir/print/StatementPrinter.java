package org.loops.dsl.ir.print;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.ForLoop.Spill;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.analysis.Integers;
import org.loops.dsl.ir.print.ExpressionPrinter.Binding;
import org.loops.dsl.ir.print.ExpressionPrinter.Infix;
import org.loops.dsl.ir.safety.Claim;

/** Prints the statements of one function. */
public final class StatementPrinter implements Statement.Visitor<StringBuilder> {
  /** Without a limit, the text of a deep nest would grow with the square of its depth. */
  private static final int DEEPEST_INDENTATION = 40;

  private final Notation notation;
  private final ExpressionPrinter expressions;
  private final StringBuilder out = new StringBuilder();
  private final Map<Statement.Label, String> labels = new HashMap<>();
  private int depth;

  private StatementPrinter(Type.Word pointer, Notation notation) {
    this.notation = notation;
    this.expressions = new ExpressionPrinter(pointer, notation, this::bracedText);
  }

  /** Whole lines, indented as the body of a function. */
  public static String print(List<Statement> block, Type.Word pointer, Notation notation) {
    StatementPrinter printer = new StatementPrinter(pointer, notation);
    printer.block(block);
    return printer.out.toString();
  }

  private void block(List<Statement> block) {
    depth++;
    for (Statement statement : block) {
      boolean isSimple = statement.blocks().isEmpty();
      Optional<String> written = isSimple ? notation.written(statement) : Optional.empty();
      if (!written.equals(Optional.of(""))) {
        out.append(indentation()).append(Literals.annotations(statement.site().annotations()));
        written.ifPresentOrElse(
            out::append, () -> statement.accept(this).append(isSimple ? ";" : ""));
        out.append(isSimple ? notation.remark(statement.site()) : "").append('\n');
      }
    }
    depth--;
  }

  private StringBuilder braced(String head, Statement owner, List<Statement> block) {
    return braced(head, notation.remark(owner.site()), block);
  }

  private StringBuilder braced(String head, String remark, List<Statement> block) {
    out.append(head).append('{').append(remark).append('\n');
    block(block);
    return out.append(indentation()).append('}');
  }

  private String bracedText(List<Statement> block) {
    int start = out.length();
    braced("", "", block);
    String text = out.substring(start);
    out.setLength(start);
    return text;
  }

  @Override
  public StringBuilder visitAssign(Statement.Assign assign) {
    return out.append(assignment(assign.target(), assign.value()));
  }

  @Override
  public StringBuilder visitOperation(Statement.Operation operation) {
    return out.append(operation(operation));
  }

  @Override
  public StringBuilder visitCall(Statement.Call call) {
    return out.append(results(call.targets()))
        .append(applied(notation.function(call.callee()), call.inputs()));
  }

  @Override
  public StringBuilder visitReset(Statement.Reset reset) {
    return out.append(applied("ArrayInit", reset.targets()));
  }

  @Override
  public StringBuilder visitAssert(Statement.Assert assertion) {
    String claims = assertion.claims().stream().map(this::claim).collect(joining(" && "));
    return out.append("assert(%s, %s)".formatted(Literals.quoted(assertion.label()), claims));
  }

  private String claim(Claim claim) {
    if (claim instanceof Claim.Holds holds) {
      return expressions.exact(holds.condition()).within(Binding.BOTH);
    }
    String kind =
        claim instanceof Claim.HasValue ? "var" : claim instanceof Claim.HasValues ? "arr" : "mem";
    return applied("is_" + kind + "_init", claim.operands());
  }

  @Override
  public StringBuilder visitStaticCheck(Statement.StaticCheck check) {
    return out.append(applied("#static_check", List.of(check.condition())));
  }

  @Override
  public StringBuilder visitIf(Statement.If branch) {
    braced("if (" + exact(branch.condition()) + ") ", branch, branch.then());
    List<Statement> otherwise = branch.otherwise();
    if (otherwise.size() == 1
        && otherwise.get(0) instanceof Statement.If next
        && next.site().annotations().all().isEmpty()) {
      out.append(" else ");
      return visitIf(next);
    }
    return otherwise.isEmpty() ? out : braced(" else ", branch, otherwise);
  }

  @Override
  public StringBuilder visitWhile(Statement.While loop) {
    out.append("while");
    if (!loop.before().isEmpty()) {
      braced(" ", loop, loop.before());
    }
    out.append(" (").append(exact(loop.condition())).append(')');
    return loop.body().isEmpty() && !loop.before().isEmpty()
        ? out.append(notation.remark(loop.site()))
        : braced(" ", loop, loop.body());
  }

  @Override
  public StringBuilder visitFor(Statement.For loop) {
    return braced(
        range(loop.counter(), loop.start(), loop.down(), loop.bound()) + " ", loop, loop.body());
  }

  @Override
  public StringBuilder visitCountedLoop(CountedLoop loop) {
    String range = range(loop.counter(), loop.start(), loop.down(), loop.bound());
    return braced(range + ", " + exact(loop.step()) + spill(loop.spill()) + " ", loop, loop.body());
  }

  @Override
  public StringBuilder visitForEach(ForEach loop) {
    return braced(
        "for " + expressions.traversal(loop) + spill(loop.spill()) + " ", loop, loop.body());
  }

  @Override
  public StringBuilder visitBitMatch(BitMatch match) {
    String text = new PatternPrinter(expressions).match(match);
    if (match.branches().isEmpty()) {
      return out.append(text);
    }
    BitMatch.Branches sides = match.branches().get();
    braced("if " + text + " ", match, sides.then());
    return sides.otherwise().isEmpty() ? out : braced(" else ", match, sides.otherwise());
  }

  @Override
  public StringBuilder visitBitBuild(BitBuild build) {
    return out.append(new PatternPrinter(expressions).build(build));
  }

  @Override
  public StringBuilder visitLabelled(Statement.Labelled block) {
    return braced(label(block.label()) + ": ", block, block.body());
  }

  @Override
  public StringBuilder visitExit(Statement.Exit exit) {
    return out.append("exit ").append(label(exit.label()));
  }

  private String range(Place counter, Expr start, boolean down, Expr bound) {
    return "for %s = %s %s %s"
        .formatted(exact(counter), coerced(start), down ? "downto" : "to", coerced(bound));
  }

  private String spill(Optional<Spill> spill) {
    return spill
        .map(clause -> " [spill" + clause.slot().map(slot -> "=" + exact(slot)).orElse("") + "]")
        .orElse("");
  }

  private String label(Statement.Label label) {
    return labels.computeIfAbsent(label, unnamed -> "block" + (labels.size() + 1));
  }

  private String indentation() {
    return "  ".repeat(Math.min(depth, DEEPEST_INDENTATION));
  }

  private String assignment(Place target, Expr value) {
    String left = exact(target);
    if (value instanceof Expr.Binary binary
        && !(binary.type() instanceof Type.Bool)
        && !Integers.isBitOperation(binary)
        && !ExpressionPrinter.isOnPlainWordsOnly(binary)) {
      return update("", left, expressions.infix(binary), Binding.CHOICE);
    }
    if (value instanceof Expr.Conditional choice
        && choice.otherwise() instanceof Place kept
        && exact(kept).equals(left)
        && !(choice.then() instanceof Expr.Conditional)) {
      return assignment(target, choice.then()) + " if " + exact(choice.condition());
    }
    return left + " = " + (target instanceof Place.Discard ? exact(value) : coerced(value));
  }

  /** Prefers {@code x += y} to {@code x = x + y}. */
  private static String update(String before, String target, Infix value, Binding right) {
    return value.left().text().equals(target)
        ? before + target + " " + value.operator() + "= " + value.right().within(right)
        : before + target + " = " + value.text();
  }

  private String operation(Statement.Operation operation) {
    List<Place> targets = operation.targets();
    List<Expr> inputs = operation.inputs();
    if (operation.operator() instanceof Operator.Intrinsic intrinsic) {
      String cast =
          intrinsic.widenedTo().isPresent() ? "(" + intrinsic.widenedTo().getAsInt() + "u)" : "";
      return results(targets) + cast + applied("#" + intrinsic.instruction().name(), inputs);
    }
    Operator.Primitive primitive = (Operator.Primitive) operation.operator();
    String name = "#" + primitive.kind().name().toLowerCase(Locale.ROOT);
    return switch (primitive.kind()) {
      case ADD_WITH_CARRY -> twoResults(operation, BinaryOp.ADD, primitive.bits());
      case SUBTRACT_WITH_BORROW -> twoResults(operation, BinaryOp.SUBTRACT, primitive.bits());
      case WIDE_MULTIPLY -> twoResults(operation, BinaryOp.MULTIPLY, primitive.bits());
      case SET0, COPY, PROTECT -> results(targets) + applied(name + "_" + primitive.bits(), inputs);
      case UNSPILL -> applied(name, targets);
      case SWAP, DECLASSIFY ->
          results(targets)
              + name
              + inputs.stream().map(this::exact).collect(joining(", ", "(", ")"));
      case SPILL, RANDOMBYTES, INIT_MSF, UPDATE_MSF, MOV_MSF, PROTECT_PTR ->
          results(targets) + applied(name, inputs);
    };
  }

  /** An operand that is itself a sum gets parentheses, or it would be read as having a carry. */
  private String twoResults(Statement.Operation operation, BinaryOp op, int bits) {
    List<Expr> inputs = operation.inputs();
    Infix infix =
        expressions.sized(Expr.Binary.of(op, inputs.get(0), inputs.get(1), Type.Word.of(bits)));
    List<Place> targets = operation.targets();
    String text =
        update(exact(targets.get(0)) + ", ", exact(targets.get(1)), infix, Binding.PRODUCT);
    if (inputs.size() < 3 || inputs.get(2).equals(new Expr.Truth(false))) {
      return text;
    }
    String carry = expressions.exact(inputs.get(2)).within(Binding.PREFIX);
    return text + " " + op.symbol() + " " + carry;
  }

  private String results(List<Place> targets) {
    return targets.isEmpty() ? "" : expressions.list(targets) + " = ";
  }

  private String applied(String name, List<? extends Expr> arguments) {
    return name + "(" + expressions.list(arguments) + ")";
  }

  private String exact(Expr expr) {
    return expressions.exact(expr).text();
  }

  private String coerced(Expr expr) {
    return expressions.coerced(expr).text();
  }
}
