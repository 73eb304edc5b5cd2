package org.loops.dsl.frontend.expressions;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.loops.dsl.syntax.ast.Chain;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.OperatorSyntax;

/** The part of a chain of operators between two {@code &&}, such as {@code x + 1 < n}. */
public record Conjunct(List<Expression> operands, List<OperatorSyntax> operators) {
  /** The chain is their conjunction unless it has an {@code ||}. */
  public static List<Conjunct> allOf(Chain chain) {
    List<Expression> operands = operandsOf(chain);
    List<OperatorSyntax> operators = chain.getOperators();
    List<Conjunct> parts = new ArrayList<>();
    int start = 0;
    for (int at = 0; at <= operators.size(); at++) {
      if (at == operators.size() || operators.get(at).getSymbol().equals("&&")) {
        parts.add(new Conjunct(operands.subList(start, at + 1), operators.subList(start, at)));
        start = at + 1;
      }
    }
    return parts;
  }

  static List<Expression> operandsOf(Chain chain) {
    return Stream.concat(Stream.of(chain.getFirst()), chain.getOperands().stream()).toList();
  }
}
