package org.loops.dsl.frontend.loops;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.expressions.Conversions;
import org.loops.dsl.frontend.expressions.ExpressionReader;
import org.loops.dsl.frontend.expressions.Globals;
import org.loops.dsl.frontend.expressions.Typed;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.syntax.ast.Expression;

/** Types the ends and the step of a loop, and knows which values are constants in unrolled code. */
public final class LoopBounds {
  private final Context context;
  private final Conversions conversions;
  private final ExpressionReader expressions;

  /** The words of the enclosing unrolled loops, which are constants in each copy. */
  private final Deque<Variable> constants = new ArrayDeque<>();

  public LoopBounds(Context context, Conversions conversions, ExpressionReader expressions) {
    this.context = context;
    this.conversions = conversions;
    this.expressions = expressions;
  }

  <T> T withConstants(List<Place.Var> words, Supplier<T> work) {
    words.forEach(word -> constants.push(word.variable()));
    try {
      return work.get();
    } finally {
      words.forEach(word -> constants.pop());
    }
  }

  static boolean canCount(Type type, Context context) {
    return type instanceof Type.Int || context.fitsRegister(type);
  }

  /** One end of a loop, at the type of its counter. After an error the loop goes on with 0. */
  Expr end(String role, Expression written, Place.Var counter, boolean unrolled) {
    return end(role, expressions.typed(written), counter, unrolled);
  }

  Expr end(String role, Typed value, Place.Var counter, boolean unrolled) {
    if (counter.type() instanceof Type.Word word) {
      Optional<BigInteger> number = Globals.known(value.expr());
      if (number.isPresent() && !word.holds(number.get())) {
        String message =
            "the %s of this loop is %s, which does not fit `%s`"
                .formatted(role, number.get(), word);
        context.report(
            Diagnostic.of(Code.BAD_BOUND, value.span(), message)
                .label(
                    counter.variable().declaration(),
                    "`%s` holds %s to %s".formatted(counter.variable(), word.min(), word.max()))
                .cure("give `%s` a type that holds the %s".formatted(counter.variable(), role)));
        return Expr.word(0, word);
      }
      if (unrolled && isRunTime(value.expr())) {
        String message = "this loop is unrolled, so its %s must be known at compile time";
        context.report(
            Diagnostic.of(Code.CANNOT_UNROLL, value.span(), message.formatted(role))
                .cure("remove `#inline` to get a run-time loop"));
      }
    }
    return conversions.to(counter.type(), value);
  }

  Expr step(Expression written, Place.Var counter) {
    Expr step = expressions.as(Type.INT, written);
    Optional<BigInteger> number = Globals.known(step);
    if (isRunTime(step)) {
      context.report(
          context
              .error(Code.BAD_STEP, written, "the step of a loop must be known at compile time")
              .cure("a `while` loop can step by a run-time value"));
    } else if (number.isPresent() && number.get().signum() <= 0) {
      String message = "the step of a loop must be positive, but this is " + number.get();
      Diagnostic error = context.error(Code.BAD_STEP, written, message);
      context.report(
          number.get().signum() < 0
              ? error.cure("`downto` counts down, also with a positive step")
              : error);
    } else if (number.isPresent()
        && counter.type() instanceof Type.Word word
        && !word.holds(number.get())) {
      String message = "the step of this loop is %s, which does not fit `%s`";
      context.report(context.error(Code.BAD_STEP, written, message.formatted(number.get(), word)));
    }
    return step;
  }

  /** Whether no inlining or unrolling can make the value known. */
  public boolean isRunTime(Expr value) {
    return value.contains(
        part ->
            part instanceof Place.Memory
                || (part instanceof Place.Named named
                    && !named.hasStorage(Storage.INLINE)
                    && !named.hasStorage(Storage.GLOBAL)
                    && !(named.type() instanceof Type.Int)
                    && !constants.contains(named.variable())));
  }

  /** A value that must not change while the loop runs may not read what the loop itself writes. */
  void requireInvariant(String role, Expr value, List<Place> written) {
    if (value instanceof Place.Memory memory) {
      String message = "%s of a loop cannot read raw memory, which the body might write";
      context.report(
          Diagnostic.of(Code.BAD_BOUND, memory.span(), message.formatted(role))
              .cure("load it into a variable before the loop"));
    } else if (value instanceof Place.Named read
        && written.stream().anyMatch(place -> place.mentions(read.variable()))) {
      String message = "%s of a loop cannot name `%s`, which the loop changes";
      context.report(
          Diagnostic.of(Code.BAD_BOUND, read.span(), message.formatted(role, read.variable()))
              .cure("compute it into another variable before the loop"));
    } else {
      value.operands().forEach(operand -> requireInvariant(role, operand, written));
    }
  }
}
