package org.loops.dsl.frontend.expressions;

import java.math.BigInteger;
import java.util.Set;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Names;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.ast.Cast;
import org.loops.dsl.syntax.ast.Choice;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.ast.OperatorSyntax;

/** Reads what must be made of literals and params: the value of a param, a size or a width. */
public record ConstantReader(
    Context context, Names names, Conversions conversions, Subexpressions expressions) {

  /** An integer of literals and params. {@code what} names it, as in "the size of an array". */
  public BigInteger integer(Expression expression, String what) {
    return ((Expr.Constant) constant(Type.INT, expression, what)).value();
  }

  /** The value of a param or of a size, which jasminc converts to no other type. */
  public Expr constant(Type type, Expression expression, String what) {
    Span span = context.span(expression);
    Typed written = expressions.typed(expression);
    Expr known =
        Folding.narrowed(
            Globals.folded(new Typed(conversions.to(type, written), span), what), type);
    boolean isConverted =
        type instanceof Type.Int ? isWordInJasmin(expression) : !written.type().equals(type);
    if (context.transcriber.hasLiberty(span) || isConverted) {
      String cast = type instanceof Type.Word word ? Conversions.cast(word, false) : "";
      context.transcriber.replace(span, cast + Globals.spelled(known));
    }
    return known;
  }

  /** Jasmin has the bitwise operators only on words. */
  private boolean isWordInJasmin(EObject node) {
    if (node instanceof OperatorSyntax operator) {
      return Set.of("&", "|", "^", "!").contains(operator.getSymbol());
    }
    if (node instanceof Name name) {
      return names.typeOf(name) instanceof Type.Word;
    }
    if (node instanceof Cast cast) {
      return !cast.getTarget().endsWith("int");
    }
    return node instanceof Choice choice
        ? isWordInJasmin(choice.getThen()) || isWordInJasmin(choice.getOtherwise())
        : node.eContents().stream().anyMatch(this::isWordInJasmin);
  }
}
