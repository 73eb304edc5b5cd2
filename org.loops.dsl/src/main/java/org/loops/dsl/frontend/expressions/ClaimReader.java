package org.loops.dsl.frontend.expressions;

import java.util.List;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Builtins;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.safety.Claim;
import org.loops.dsl.syntax.ast.Call;
import org.loops.dsl.syntax.ast.Chain;
import org.loops.dsl.syntax.ast.Expression;

/**
 * Types the condition of an {@code assert} or of a contract, as the claims that it joins.
 *
 * @param file where the condition is written. One in quotes is parsed from a copy
 */
public record ClaimReader(Context context, ExpressionReader expressions, SourceFile file) {
  public List<Claim> read(Expression condition) {
    Expression bare = ExpressionReader.unwrapped(condition);
    if (bare instanceof Chain chain
        && chain.getOperators().stream().noneMatch(each -> each.getSymbol().equals("||"))) {
      return Conjunct.allOf(chain).stream().flatMap(part -> read(part).stream()).toList();
    }
    return List.of(
        bare instanceof Call call && Builtins.isPredicate(call.getCallee())
            ? predicate(call)
            : new Claim.Holds(expressions.as(Type.BOOL, bare), span(bare, bare)));
  }

  private List<Claim> read(Conjunct part) {
    List<Expression> operands = part.operands();
    if (operands.size() == 1) {
      return read(operands.get(0));
    }
    Span span = span(operands.get(0), operands.get(operands.size() - 1));
    return List.of(new Claim.Holds(expressions.condition(operands, part.operators()), span));
  }

  private Claim predicate(Call call) {
    String name = call.getCallee().getText();
    List<Expression> arguments = call.getArguments();
    Span span = span(call, call);
    if (!context.isIsolated()) {
      context.extension(span, "`" + name + "` in an `assert`");
    }
    if (name.equals("is_var_init")) {
      if (arguments.size() == 1
          && expressions.typed(arguments.get(0)).expr() instanceof Place.Var variable) {
        return new Claim.HasValue(variable, span);
      }
      throw context.refusal(Code.TYPE_MISMATCH, call, "`is_var_init` takes one variable");
    }
    if (name.equals("is_mem_init")) {
      if (arguments.size() == 2) {
        return new Claim.RawMemory(
            expressions.as(context.pointer, arguments.get(0)), integer(arguments.get(1)), span);
      }
      throw context.refusal(
          Code.TYPE_MISMATCH, call, "`is_mem_init` takes an address and a length");
    }
    if (arguments.size() == 3
        && expressions.typed(arguments.get(0)).expr() instanceof Place.Named array
        && array.type() instanceof Type.Array) {
      return new Claim.HasValues(array, integer(arguments.get(1)), integer(arguments.get(2)), span);
    }
    throw context.refusal(
        Code.TYPE_MISMATCH, call, "`is_arr_init` takes an array, an offset and a length");
  }

  private Span span(Expression first, Expression last) {
    return new Span(file, context.span(first).start(), context.span(last).end());
  }

  private Expr integer(Expression argument) {
    return expressions.as(Type.INT, argument);
  }
}
