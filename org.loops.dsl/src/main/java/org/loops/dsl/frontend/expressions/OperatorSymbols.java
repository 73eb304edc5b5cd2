package org.loops.dsl.frontend.expressions;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.syntax.ast.OperatorSyntax;

/** What the symbol of a binary operator stands for, whatever its operands are. */
public final class OperatorSymbols {
  private static final Map<String, BinaryOp> BY_SYMBOL =
      Stream.of(BinaryOp.values())
          .collect(Collectors.toUnmodifiableMap(BinaryOp::symbol, op -> op));

  private OperatorSymbols() {}

  public static boolean isLogical(OperatorSyntax operator) {
    return operator.getSymbol().equals("&&") || operator.getSymbol().equals("||");
  }

  public static BinaryOp meaning(OperatorSyntax operator) {
    String symbol = operator.getSymbol();
    boolean lettered = isLogical(operator) || symbol.endsWith("s") || symbol.endsWith("u");
    return BY_SYMBOL.get(lettered ? symbol.substring(0, symbol.length() - 1) : symbol);
  }
}
