package org.loops.dsl.frontend.operations;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Builtins;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Names;
import org.loops.dsl.frontend.context.Signature;
import org.loops.dsl.frontend.context.Wording;
import org.loops.dsl.frontend.expressions.ExpressionReader;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.syntax.ast.Call;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.Name;

/** Calls of functions. */
public record CallReader(Context context, Names names, ExpressionReader expressions) {

  /**
   * For a whole right side. There a program's own {@code min} or {@code max} hides the operator.
   */
  public boolean isOfFunction(Call call) {
    Name callee = call.getCallee();
    return names.isFunction(callee)
        ? !Builtins.isFlagCombination(callee)
        : !Builtins.contains(callee);
  }

  public Statement call(Targets targets, Call call, Site site) {
    Signature callee = names.function(call.getCallee());

    if (!callee.sound()) {
      context.fail();
    }
    callee.obstacle().ifPresent(context::obstruct);
    String name = "`" + call.getCallee().getText() + "`";
    List<Expression> arguments = call.getArguments();
    if (arguments.size() != callee.parameters().size()) {
      throw new Refusal(
          wrongCount(name, callee.parameters().size(), arguments.size(), context.span(call))
              .label(callee.declaration(), "defined here"));
    }
    List<Expr> inputs = new ArrayList<>(arguments.size());
    for (int at = 0; at < arguments.size(); at++) {
      Expression argument = arguments.get(at);
      Variable parameter = callee.parameters().get(at);
      context.attempt(() -> argument(argument, parameter, callee)).ifPresent(inputs::add);
    }
    List<Place> places =
        targets.withoutFlags(context).receiving(callee.results(), name, site, context);
    return new Statement.Call(places, callee.name(), List.copyOf(inputs), site);
  }

  static Diagnostic wrongCount(String callee, int wanted, int given, Span span) {
    String message =
        "%s takes %s, but is given %s"
            .formatted(callee, Wording.count(wanted, "argument"), given == 0 ? "none" : given);
    return Diagnostic.of(Code.WRONG_COUNT, span, message);
  }

  private Expr argument(Expression argument, Variable parameter, Signature callee) {
    Expr value;
    try {
      value = expressions.as(parameter.type(), argument);
    } catch (Refusal refusal) {
      Diagnostic error = refusal.diagnostic();
      boolean ofTheWhole =
          error.code() == Code.TYPE_MISMATCH && error.span().equals(context.span(argument));
      throw ofTheWhole
          ? new Refusal(error.label(parameter.declaration(), "the parameter is declared here"))
          : refusal;
    }
    boolean written =
        callee.kind() != Function.Kind.INLINE
            && parameter.storage().isPointer()
            && !parameter.isConstant();
    if (written
        && value instanceof Place.Named array
        && (array.variable().isConstant() || array.hasStorage(Storage.GLOBAL))) {
      String message =
          "`%s` is read-only, but `%s` may write through this argument"
              .formatted(array.variable(), callee.name());
      throw context
          .refusal(Code.WRITE_THROUGH_CONST, argument, message)
          .label(parameter.declaration(), "this pointer is returned, so it is `mut`")
          .label(array.variable().declaration(), "declared here");
    }
    return value;
  }
}
