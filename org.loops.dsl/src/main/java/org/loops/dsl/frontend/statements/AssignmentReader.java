package org.loops.dsl.frontend.statements;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.OlderSpellings;
import org.loops.dsl.frontend.context.Wording;
import org.loops.dsl.frontend.expressions.Conversions;
import org.loops.dsl.frontend.expressions.ExpressionReader;
import org.loops.dsl.frontend.expressions.OperandTree;
import org.loops.dsl.frontend.expressions.OperatorSymbols;
import org.loops.dsl.frontend.expressions.Operators;
import org.loops.dsl.frontend.expressions.PlaceReader;
import org.loops.dsl.frontend.expressions.Typed;
import org.loops.dsl.frontend.loops.LoopReader;
import org.loops.dsl.frontend.operations.CallReader;
import org.loops.dsl.frontend.operations.IntrinsicReader;
import org.loops.dsl.frontend.operations.Targets;
import org.loops.dsl.frontend.patterns.PatternReader;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.ast.Access;
import org.loops.dsl.syntax.ast.Assignment;
import org.loops.dsl.syntax.ast.BitPattern;
import org.loops.dsl.syntax.ast.Call;
import org.loops.dsl.syntax.ast.Cast;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.IntrinsicCall;
import org.loops.dsl.syntax.ast.MemoryAccess;
import org.loops.dsl.syntax.ast.Name;

/** Everything with an {@code =}: tells the kinds apart, and spells the short forms out. */
public record AssignmentReader(
    Context context,
    Conversions conversions,
    Operators operators,
    PlaceReader placeReader,
    ExpressionReader expressions,
    CallReader calls,
    IntrinsicReader intrinsics,
    PatternReader patterns) {

  void assignment(Assignment step, Site site, List<Statement> out) {
    if (step.getValue() instanceof BitPattern pattern
        && Targets.isPlain(step)
        && step.getTargets().size() == 1
        && step.getFlags() == null) {
      out.add(patterns.construction(step.getTargets().get(0), pattern, site));
      return;
    }
    Targets targets =
        new Targets(
            step.getTargets().stream().map(placeReader::target).toList(),
            Optional.ofNullable(step.getFlags()));
    if (Targets.isPlain(step)) {
      plain(targets, step.getValue(), site, out);
    } else if (targets.withoutFlags(context).places().size() == 1) {
      out.add(update(targets.places().get(0), step, site));
    } else if (step.getCondition() != null || targets.places().isEmpty()) {
      throw site.refusal(
          Code.WRONG_COUNT, "this kind of assignment has one place on its left side");
    } else {
      Typed own = read(targets.places().get(targets.places().size() - 1));
      OperandTree value = expressions.tree(step.getValue());
      out.add(
          twoResults(
              targets, new OperandTree.Infix(step.getOperator(), own, value, site.span()), site));
    }
  }

  /** {@code #NAME(place) = value}, in which the name is an annotation that means nothing. */
  void behindAnnotation(IntrinsicCall left, Expression value, Site site, List<Statement> out) {
    Expression place = left.getArguments().size() == 1 ? left.getArguments().get(0) : left;
    if (!(place instanceof Name || place instanceof Access || place instanceof MemoryAccess)) {
      String message = "an intrinsic stands on the right of `=`, and its results on the left";
      throw context.refusal(Code.NOT_ASSIGNABLE, left, message);
    }
    Span whole = context.span(left);
    Span inside = context.span(place);
    context.older.add(
        OlderSpellings.Kind.ANNOTATED_TARGET,
        whole,
        inside.text(),
        new Fix.Edit(whole.between(whole.start(), inside.start()), ""),
        new Fix.Edit(whole.between(inside.end(), whole.end()), ""));
    plain(new Targets(List.of(placeReader.target(place)), Optional.empty()), value, site, out);
  }

  /** {@code targets = value}, which also initialises a variable. */
  void plain(Targets targets, Expression value, Site site, List<Statement> out) {
    Expression inner = ExpressionReader.unwrapped(value);
    if (inner instanceof IntrinsicCall call) {
      intrinsics.operation(targets, call, Optional.empty(), site, out);
    } else if (inner instanceof Cast cast
        && ExpressionReader.unwrapped(cast.getOperand()) instanceof IntrinsicCall call) {
      intrinsics.operation(targets, call, Optional.of(cast), site, out);
    } else if (inner instanceof Call call && calls.isOfFunction(call)) {
      out.add(calls.call(targets, call, site));
    } else if (targets.withoutFlags(context).places().size() == 1) {
      out.add(single(targets.places().get(0), value, site));
    } else {
      out.add(twoResults(targets, expressions.tree(value), site));
    }
  }

  private Statement single(Place target, Expression value, Site site) {
    if (target instanceof Place.Discard) {
      Expr dropped = expressions.typed(value).expr();
      if (dropped.contains(Quantified.class::isInstance)) {
        throw LoopReader.misplacedQuantifier(context.span(value));
      }
      return new Statement.Assign(new Place.Discard(dropped.type(), target.span()), dropped, site);
    }
    if (target instanceof Place.Var whole && whole.hasStorage(Storage.GLOBAL)) {
      return new Statement.Assign(target, expressions.asGlobal(target.type(), value), site);
    }
    if (target instanceof Place.Var whole
        && whole.type() instanceof Type.Int
        && whole.hasStorage(Storage.REG)) {
      String message = "`%s` is a `reg int`, but no register holds an `int`";
      context.obstruct(
          Diagnostic.of(Code.WRONG_STORAGE, target.span(), message.formatted(whole.variable()))
              .label(whole.variable().declaration(), "declared here")
              .cure("declare it `inline int`, or give it a word type such as `u64`"));
    }
    if (ExpressionReader.isArrayLiteral(value)) {
      return new Statement.Assign(target, expressions.as(target.type(), value), site);
    }
    Typed typed = expressions.typed(value);
    if (isAliasOfFlags(target, value, typed.expr())) {
      context.transcriber.liberty(typed.span());
    }
    if (!(typed.type() instanceof Type.Bool
        && typed.expr().contains(Quantified.class::isInstance))) {
      return new Statement.Assign(target, conversions.to(target.type(), typed), site);
    }
    if (!(target.type() instanceof Type.Word word)) {
      throw LoopReader.misplacedQuantifier(typed.span());
    }
    return new Statement.Assign(
        target,
        new Expr.Conditional(typed.expr(), Expr.word(1, word), Expr.word(0, word), word),
        site);
  }

  /** jasminc gives a {@code reg bool} only a comparison, or a combination such as {@code _uLT}. */
  private static boolean isAliasOfFlags(Place target, Expression written, Expr value) {
    return target instanceof Place.Var whole
        && whole.hasStorage(Storage.REG)
        && !value.contains(part -> !(part.type() instanceof Type.Bool))
        && !(ExpressionReader.unwrapped(written) instanceof Call);
  }

  /** {@code x op= e}, {@code x = e if c}, or both. */
  private Statement update(Place target, Assignment step, Site site) {
    Typed own = read(target);
    Typed value = expressions.typed(step.getValue());
    if (step.getOperator() != null) {
      Expr result = operators.binary(step.getOperator(), own, value);
      // A result that is too narrow for the target is the fault of the right operand.
      if (result.type() instanceof Type.Word
          && !Conversions.fits(result.type(), target.type())
          && operators.suffix(step.getOperator()).isEmpty()) {
        result = conversions.to(target.type(), value);
      }
      value = new Typed(result, site.span());
    }
    Expr stored = conversions.to(target.type(), value);
    if (step.getCondition() != null) {
      stored =
          new Expr.Conditional(
              expressions.as(Type.BOOL, step.getCondition()), stored, target, target.type());
    }
    return new Statement.Assign(target, stored, site);
  }

  private static Typed read(Place target) {
    if (target instanceof Place.Discard) {
      String message = "this assignment reads its left side, and `_` has no value";
      throw new Refusal(Code.NOT_ASSIGNABLE, target.span(), message);
    }
    return Typed.of(target);
  }

  /**
   * {@code carry, r = a + b + c} and {@code carry, r += b + c}, the same with {@code -}, and {@code
   * high, low = a * b}.
   */
  private Statement twoResults(Targets targets, OperandTree value, Site site) {
    BinaryOp op =
        value instanceof OperandTree.Infix infix && infix.operator().getShape() == null
            ? OperatorSymbols.meaning(infix.operator())
            : BinaryOp.EQUAL;
    if (targets.places().size() != 2
        || (op != BinaryOp.ADD && op != BinaryOp.SUBTRACT && op != BinaryOp.MULTIPLY)) {
      throw site.refusal(
              Code.WRONG_COUNT,
              "the right side gives one value, but the left side has "
                  + Wording.count(targets.places().size(), "place"))
          .cure(
              "two values come from `carry, sum = a + b`, `borrow, difference = a - b` and"
                  + " `high, low = a * b`");
    }
    OperandTree.Infix sum = (OperandTree.Infix) value;
    Expr carry = new Expr.Truth(false);
    if (op != BinaryOp.MULTIPLY) {
      if (isCarry(sum.right())
          && sum.left() instanceof OperandTree.Infix words
          && OperatorSymbols.meaning(words.operator()) == op) {
        carry = ((Typed) sum.right()).expr();
        sum = words;
      } else if (sum.right() instanceof OperandTree.Infix rest
          && isCarry(rest.right())
          && OperatorSymbols.meaning(rest.operator()) == op) {
        carry = ((Typed) rest.right()).expr();
        sum = new OperandTree.Infix(sum.operator(), sum.left(), rest.left(), sum.span());
      }
    }
    Typed left = operators.apply(sum.left());
    Typed right = operators.apply(sum.right());
    Type type = operators.operandType(sum.operator(), left, right);
    Type.Word word = type instanceof Type.Word known ? Type.Word.of(known.bits()) : context.pointer;
    if (operators.suffix(sum.operator()).isEmpty() && word.bits() != context.pointer.bits()) {
      context.transcriber.liberty(site.span());
    }
    List<Expr> inputs =
        new ArrayList<>(List.of(conversions.to(word, left), conversions.to(word, right)));
    Operator.Kind kind = Operator.Kind.WIDE_MULTIPLY;
    if (op != BinaryOp.MULTIPLY) {
      inputs.add(carry);
      kind = op == BinaryOp.ADD ? Operator.Kind.ADD_WITH_CARRY : Operator.Kind.SUBTRACT_WITH_BORROW;
    }
    List<Type> results = List.of(op == BinaryOp.MULTIPLY ? word : Type.BOOL, word);
    List<Place> places = targets.receiving(results, "this `" + op.symbol() + "`", site, context);
    return new Statement.Operation(
        places, new Operator.Primitive(kind, word.bits()), List.copyOf(inputs), site);
  }

  private static boolean isCarry(OperandTree tree) {
    return tree instanceof Typed operand && operand.type() instanceof Type.Bool;
  }
}
