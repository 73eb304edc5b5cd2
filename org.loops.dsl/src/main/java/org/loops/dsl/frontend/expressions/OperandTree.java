package org.loops.dsl.frontend.expressions;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.syntax.ast.OperatorSyntax;

/** Typed operands, grouped by the precedence of their operators, which are not applied yet. */
public sealed interface OperandTree permits Typed, OperandTree.Infix {
  Span span();

  /** An operator between two trees. */
  record Infix(OperatorSyntax operator, OperandTree left, OperandTree right, Span span)
      implements OperandTree {}

  /** Groups {@code operands[0] operators[0] operands[1] ...}; equal operators go to the left. */
  static OperandTree group(List<Typed> operands, List<OperatorSyntax> operators) {
    Deque<OperandTree> trees = new ArrayDeque<>(List.of(operands.get(0)));
    Deque<OperatorSyntax> waiting = new ArrayDeque<>();
    for (int at = 0; at <= operators.size(); at++) {
      int next = at < operators.size() ? precedence(operators.get(at)) : 0;
      while (!waiting.isEmpty() && precedence(waiting.element()) >= next) {
        OperandTree right = trees.pop();
        OperandTree left = trees.pop();
        Span span = left.span().through(right.span());
        trees.push(new Infix(waiting.pop(), left, right, span));
      }
      if (at < operators.size()) {
        waiting.push(operators.get(at));
        trees.push(operands.get(at + 1));
      }
    }
    return trees.pop();
  }

  private static int precedence(OperatorSyntax operator) {
    if (OperatorSymbols.isLogical(operator)) {
      return operator.getSymbol().equals("||") ? 1 : 2;
    }
    return switch (OperatorSymbols.meaning(operator)) {
      case EQUAL, NOT_EQUAL -> 3;
      case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> 4;
      case OR -> 5;
      case XOR -> 6;
      case AND -> 7;
      case SHIFT_LEFT, SHIFT_RIGHT, ROTATE_LEFT, ROTATE_RIGHT -> 8;
      case ADD, SUBTRACT -> 9;
      case MULTIPLY, DIVIDE, REMAINDER -> 10;
    };
  }
}
