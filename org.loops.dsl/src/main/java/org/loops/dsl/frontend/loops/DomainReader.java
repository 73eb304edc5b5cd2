package org.loops.dsl.frontend.loops;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Names;
import org.loops.dsl.frontend.expressions.Conversions;
import org.loops.dsl.frontend.expressions.ExpressionReader;
import org.loops.dsl.frontend.expressions.Globals;
import org.loops.dsl.frontend.expressions.PlaceReader;
import org.loops.dsl.frontend.expressions.Typed;
import org.loops.dsl.frontend.expressions.Types;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.ast.Access;
import org.loops.dsl.syntax.ast.CellsDomain;
import org.loops.dsl.syntax.ast.Chain;
import org.loops.dsl.syntax.ast.DomainSyntax;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.ListDomain;
import org.loops.dsl.syntax.ast.MemoryAccess;
import org.loops.dsl.syntax.ast.RangeDomain;
import org.loops.dsl.syntax.ast.ReversedDomain;
import org.loops.dsl.syntax.ast.Subscript;

/** Types what a for-each or a quantified loop runs over. */
public record DomainReader(
    Context context,
    Names names,
    Conversions conversions,
    PlaceReader placeReader,
    ExpressionReader expressions,
    LoopBounds bounds) {

  static DomainSyntax unreversed(DomainSyntax syntax) {
    return syntax instanceof ReversedDomain reversed ? unreversed(reversed.getInner()) : syntax;
  }

  boolean isReversed(DomainSyntax syntax) {
    return syntax instanceof ReversedDomain reversed
        ? !isReversed(reversed.getInner())
        : syntax instanceof CellsDomain cells
            && cells.getArray() instanceof Access access
            && names.isReversal(access.getArray());
  }

  Domain read(DomainSyntax written, Place.Var element, boolean inline) {
    DomainSyntax syntax = unreversed(written);
    if (syntax instanceof ListDomain list) {
      return new Domain.Listed(
          list.getElements().stream().map(item -> expressions.as(element.type(), item)).toList());
    }
    if (syntax instanceof RangeDomain range) {
      return range(range, element, inline);
    }
    Expression cells = ((CellsDomain) syntax).getArray();
    if (cells instanceof MemoryAccess access
        && access.getOlderView() == null
        && access.getSubscript().getLength() != null) {
      return memory(access.getSubscript(), cells, element);
    }
    if (cells instanceof Access access && access.getSubscript().getLength() != null) {
      return names.isReversal(access.getArray())
          ? memory(access.getSubscript(), cells, element)
          : slice(access, element);
    }
    Typed array = expressions.typed(cells);
    if (!(array.type() instanceof Type.Array type)) {
      String message = "%s is `%s`, which has no elements".formatted(array.subject(), array.type());
      throw context
          .refusal(Code.BAD_DOMAIN, syntax, message)
          .cure(
              "a loop runs over an array, a slice, memory `[p : n]`, a range `(lo..<hi)` or a"
                  + " list `(a, b)`");
    }
    requireHolds(element, type.element(), array);
    return new Domain.Cells(array.expr());
  }

  private Domain range(RangeDomain range, Place.Var element, boolean inline) {
    List<Expression> starts = range.getStart().getElements();
    if (starts.size() > 1) {
      throw context.refusal(Code.BAD_DOMAIN, range, "a domain is a list or a range, not both");
    }
    Expr low = bounds.end("first value", starts.get(0), element, inline);
    Typed high = expressions.typed(range.getHigh());
    if (!range.isHalfOpen()) {
      Expr last = bounds.end("last value", high, element, inline);
      warnIfWraps(range, high.expr());
      return new Domain.Range(low, last, false);
    }
    // The bound of `(0..<256)` is no `u8`, but every element is.
    Optional<BigInteger> last =
        Globals.known(high.expr()).map(known -> known.subtract(BigInteger.ONE));
    return element.type() instanceof Type.Word word && last.equals(Optional.of(word.max()))
        ? new Domain.Range(low, new Expr.Constant(word.max(), word), false)
        : new Domain.Range(low, bounds.end("bound", high, element, inline), true);
  }

  private void warnIfWraps(RangeDomain range, Expr high) {
    if (!(high instanceof Expr.Binary last
        && last.op() == BinaryOp.SUBTRACT
        && last.type() instanceof Type.Word word
        && !word.isSigned()
        && last.right().equals(Expr.word(1, word))
        && bounds.isRunTime(last.left())
        && ExpressionReader.unwrapped(range.getHigh()) instanceof Chain chain)) {
      return;
    }
    List<Expression> operands = chain.getOperands();
    Span end =
        context.span(operands.size() == 1 ? chain.getFirst() : operands.get(operands.size() - 2));
    String count = end.between(context.span(chain).start(), end.end()).text();
    Span replaced =
        end.between(context.span(range.getStart()).end(), context.span(range.getHigh()).end());
    String message = "if `%s` is 0, this range ends at the largest `%s`".formatted(count, word);
    context.report(
        context
            .error(Code.RANGE_MAY_WRAP, range.getHigh(), message)
            .cure("`..<%s` leaves the bound out, and is empty then".formatted(count))
            .fix(Fix.replace("Change to `..<%s`".formatted(count), replaced, "..<" + count)));
  }

  private Domain memory(Subscript subscript, Expression whole, Place.Var element) {
    Place.Memory first = placeReader.firstWord(subscript, context.span(whole));
    requireHolds(element, first.type(), Typed.of(first));
    return new Domain.Words(first, count(expressions.typed(subscript.getLength())));
  }

  private Domain slice(Access access, Place.Var element) {
    Place.Element first = placeReader.firstCell(access);
    Typed length = expressions.typed(access.getSubscript().getLength());
    requireHolds(element, first.cell(), Typed.of(first));
    Optional<BigInteger> known = Globals.known(length.expr());
    if (known.isEmpty()) {
      return new Domain.Words(first, count(length));
    }
    Type.Array type =
        Types.array(first.cell(), known.get(), length.span(), PlaceReader.SLICE_LENGTH);
    return new Domain.Cells(PlaceReader.slice(first, type));
  }

  private Expr count(Typed count) {
    Optional<BigInteger> known = Globals.known(count.expr());
    if (known.isPresent() && !context.pointer.holds(known.get())) {
      String message = "a length is from 0 to 2^%d - 1, but this is %s";
      throw new Refusal(
          Code.BAD_DOMAIN, count.span(), message.formatted(context.pointer.bits(), known.get()));
    }
    if (!LoopBounds.canCount(count.type(), context)) {
      String message =
          "a length is a number of up to %d bits, but %s is `%s`"
              .formatted(context.pointer.bits(), count.subject(), count.type());
      throw new Refusal(Code.TYPE_MISMATCH, count.span(), message);
    }
    // An integer that is computed at run time may be negative, and then there is no element.
    return count.type() instanceof Type.Int && bounds.isRunTime(count.expr())
        ? conversions.to(new Type.Word(context.pointer.bits(), Type.Flavour.SIGNED), count)
        : count.expr();
  }

  private static void requireHolds(Place.Var element, Type.Word cell, Typed cells) {
    if (element.type() instanceof Type.Word && !Conversions.fits(cell, element.type())) {
      String message =
          "`%s` is `%s`, but the cells of %s are `%s`"
              .formatted(element.variable(), element.type(), cells.subject(), cell);
      throw new Refusal(Code.TYPE_MISMATCH, element.span(), message)
          .cure("declare `%s` as `%s`".formatted(element.variable(), cell));
    }
  }
}
