package org.loops.dsl.ide.lsp;

import java.math.BigInteger;
import java.util.Optional;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Type;

/** What is known of an expression before inlining. */
final class KnownValues {
  private KnownValues() {}

  /** A word is read as signed if its type is. */
  static Optional<BigInteger> of(Expr expr) {
    try {
      return Folding.fold(expr) instanceof Expr.Constant constant
          ? Optional.of(
              Arithmetic.read(
                  constant.value(),
                  constant.type(),
                  constant.type() instanceof Type.Word word && word.isSigned()))
          : Optional.empty();
    } catch (Arithmetic.Undefined reportedByTheCompiler) {
      return Optional.empty();
    }
  }
}
