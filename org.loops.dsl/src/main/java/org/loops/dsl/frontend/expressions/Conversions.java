package org.loops.dsl.frontend.expressions;

import java.math.BigInteger;
import java.util.Optional;
import org.loops.dsl.arch.Idiom;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.OlderSpellings;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.Limits;
import org.loops.dsl.syntax.ast.Cast;

/**
 * Jasmin's implicit conversions, and its casts. An {@code int} and a word each become the other,
 * and a word becomes a narrower one. Only a cast makes a word wider.
 */
public record Conversions(Context context) {

  public Expr to(Type wanted, Typed value) {
    Type type = value.type();
    if (type.equals(wanted)) {
      return value.expr();
    }
    if (type instanceof Type.Int && wanted instanceof Type.Word word) {
      warnIfTruncated(value, word);
      return context.transcriber.converted(value.expr(), wordOf(value.expr(), word, value.span()));
    }
    if (type instanceof Type.Word word && wanted instanceof Type.Int) {
      if (word.isSigned()) {
        context.transcriber.liberty(value.span());
      }
      return step(new Expr.Convert(value.expr(), wanted, word.isSigned()));
    }
    if (!fits(type, wanted)) {
      throw new Refusal(mismatch(value, wanted));
    }
    if (type instanceof Type.Word from && from.flavour() != ((Type.Word) wanted).flavour()) {
      context.transcriber.liberty(value.span());
    }
    boolean changesFlavour =
        type instanceof Type.Word from
            && wanted instanceof Type.Word to
            && !(from.isPlain() && to.isPlain());
    return changesFlavour
        ? step(new Expr.Convert(value.expr(), wanted, ((Type.Word) type).isSigned()))
        : value.expr();
  }

  /** Whether a value of one type can be stored as another with no code to convert it. */
  public static boolean fits(Type type, Type wanted) {
    if (type instanceof Type.Word from && wanted instanceof Type.Word to) {
      return from.bits() >= to.bits()
          && (from.flavour() == to.flavour() || from.isPlain() || to.isPlain());
    }
    if (type instanceof Type.Array from && wanted instanceof Type.Array to) {
      return from.bytes() == to.bytes();
    }
    return type.equals(wanted);
  }

  private void warnIfTruncated(Typed value, Type.Word word) {
    if (value.expr() instanceof Expr.Constant constant) {
      BigInteger number = constant.value();
      boolean holds =
          word.isPlain()
              ? number.bitLength() + (number.signum() < 0 ? 1 : 0) <= word.bits()
              : word.holds(number);
      if (!holds) {
        String message =
            "%s does not fit `%s`, and becomes %s"
                .formatted(value.subject(), word, Arithmetic.read(number, word, word.isSigned()));
        context.report(Diagnostic.of(Code.CONSTANT_TRUNCATED, value.span(), message));
      }
    }
  }

  /** No register holds an {@code int}, so a choice between two becomes a choice between words. */
  private Expr wordOf(Expr integer, Type.Word word, Span span) {
    if (integer instanceof Expr.Conditional choice) {
      Expr then = wordOf(choice.then(), word, span);
      Expr otherwise = wordOf(choice.otherwise(), word, span);
      return new Expr.Conditional(choice.condition(), then, otherwise, word);
    }
    if (word.isPlain()) {
      context.transcriber.usedAsWord(integer);
    } else if (integer instanceof Expr.Constant known && !word.holds(known.value())) {
      String message = "%s does not fit `%s`".formatted(known.value(), word);
      context.overflows.add(Diagnostic.of(Code.MAY_OVERFLOW, span, message));
    }
    return step(new Expr.Convert(integer, word, false));
  }

  /**
   * Folds a node over constants. One that is huge or has no value stays: its code may never be
   * reached.
   */
  static Expr step(Expr node) {
    try {
      Expr folded = Folding.step(node);
      return folded instanceof Expr.Constant known && known.value().bitLength() > Limits.PARAM_BITS
          ? node
          : folded;
    } catch (Arithmetic.Undefined undefined) {
      return node;
    }
  }

  private Diagnostic mismatch(Typed value, Type wanted) {
    Type type = value.type();
    String message = "%s is `%s`, but `%s` is needed here".formatted(value.subject(), type, wanted);
    Diagnostic error = Diagnostic.of(Code.TYPE_MISMATCH, value.span(), message);
    if (type instanceof Type.Word from && wanted instanceof Type.Word to) {
      return from.bits() < to.bits()
          ? widening(error, value, to)
          : error.cure(throughPlainWord(to));
    }
    if (type instanceof Type.Array from && wanted instanceof Type.Array to) {
      return error.cure(
          "the sizes must agree, but they are %d and %d bytes".formatted(from.bytes(), to.bytes()));
    }
    if (wanted instanceof Type.Bool && !(type instanceof Type.Array)) {
      return error.cure("compare it, as in `x != 0`");
    }
    return context
        .target
        .instructionFor(Idiom.BOOL_TO_WORD, Byte.SIZE)
        .filter(row -> type instanceof Type.Bool && wanted instanceof Type.Word)
        .map(row -> error.cure("`#%s` makes a byte of a `bool`".formatted(row.family())))
        .orElse(error);
  }

  private static String throughPlainWord(Type.Word to) {
    return "change the sign through a plain word: `%s(%du)`".formatted(cast(to, false), to.bits());
  }

  /** An operator works at the width of its narrowest operand, so that is the one to widen. */
  private static Diagnostic widening(Diagnostic error, Typed value, Type.Word wanted) {
    Type.Word from = (Type.Word) value.type();
    String cast = cast(wanted, from.isSigned());
    Expr narrow = value.expr();
    while (narrow instanceof Expr.Binary node && node.left().type() instanceof Type.Word left) {
      boolean wasInt =
          node.left() instanceof Expr.Constant
              || (node.left() instanceof Expr.Convert convert
                  && convert.operand().type() instanceof Type.Int);
      narrow = left.bits() < wanted.bits() && !wasInt ? node.left() : node.right();
    }
    if (!(narrow instanceof Place place)
        || !value.span().contains(place.span())
        || fits(place.type(), wanted)) {
      return error.cure("widen it with `%s`".formatted(cast));
    }
    String why = "this is `%s`, and an operator works at the width of its narrower operand";
    boolean isAll = place.span().equals(value.span());
    Diagnostic located = isAll ? error : error.label(place.span(), why.formatted(place.type()));
    return located
        .cure("widen %s with `%s`".formatted(Typed.of(place).subject(), cast))
        .fix(Fix.insertBefore("Widen with `%s`".formatted(cast), place.span(), cast));
  }

  public static String cast(Type.Word word, boolean signed) {
    String sign = word.isSigned() || (signed && word.isPlain()) ? "s" : "u";
    return "(" + word.bits() + sign + (word.isPlain() ? ")" : "i)");
  }

  /** The type at which an operator or a choice takes two values. */
  static Optional<Type> common(Type first, Type second) {
    if (first instanceof Type.Word left && second instanceof Type.Word right) {
      int bits = Math.min(left.bits(), right.bits());
      if (left.flavour() == right.flavour()) {
        return Optional.of(new Type.Word(bits, left.flavour()));
      }
      return left.isSigned() || right.isSigned()
          ? Optional.empty()
          : Optional.of(Type.Word.of(bits));
    }
    if (first instanceof Type.Int && second instanceof Type.Word) {
      return Optional.of(second);
    }
    boolean agree =
        fits(second, first) || (first instanceof Type.Word && second instanceof Type.Int);
    return agree ? Optional.of(first) : Optional.empty();
  }

  Expr cast(Cast cast, Typed operand) {
    if (operand.type() instanceof Type.Bool || operand.type() instanceof Type.Array) {
      String message = "a cast takes a word or an `int`, but %s is `%s`";
      throw new Refusal(
          Code.TYPE_MISMATCH, operand.span(), message.formatted(operand.subject(), operand.type()));
    }
    if (cast.getTarget().endsWith("int")) {
      return operand.type() instanceof Type.Word word
          ? integerOf(cast, operand, word)
          : operand.expr();
    }
    Type.Word target = LiteralReader.sized(cast.getTarget());
    if (!(operand.type() instanceof Type.Word from)) {
      return wordOf(operand.expr(), target, operand.span());
    }
    if (!from.isPlain() && !target.isPlain() && from.flavour() != target.flavour()) {
      String message = "no cast leads from `%s` to `%s`".formatted(from, target);
      throw context.refusal(Code.TYPE_MISMATCH, cast, message).cure(throughPlainWord(target));
    }
    if (!from.isPlain() && from.bits() != target.bits() && target.isPlain()) {
      context.transcriber.liberty(operand.span());
    }
    return from.equals(target)
        ? operand.expr()
        : step(new Expr.Convert(operand.expr(), target, cast.getTarget().contains("s")));
  }

  private Expr integerOf(Cast cast, Typed operand, Type.Word from) {
    boolean signed =
        cast.getTarget().equals("sint") || (cast.getTarget().equals("int") && from.isSigned());
    if (!from.isPlain() && signed != from.isSigned()) {
      String message = "`(%s)` does not take a `%s`".formatted(cast.getTarget(), from);
      throw context.refusal(Code.TYPE_MISMATCH, cast, message).cure("`(int)` takes either sign");
    }
    if (from.isPlain() && cast.getTarget().equals("int")) {
      Span whole = context.span(cast);
      int close = whole.file().text().lastIndexOf(')', operand.span().start() - 1);
      context.older.replace(
          OlderSpellings.Kind.INT_CAST, whole.between(whole.start(), close + 1), "(uint)");
    }
    return step(new Expr.Convert(operand.expr(), Type.INT, signed));
  }
}
