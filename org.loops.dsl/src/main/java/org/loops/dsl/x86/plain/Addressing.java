package org.loops.dsl.x86.plain;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.arch.AddressModes;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.plain.split.Operands;
import org.loops.dsl.x86.isa.X86;

/**
 * Says whether a sum is {@code base + index * scale + displacement} as it is written. jasminc
 * multiplies out constants, but does not gather terms or read a shift as a product.
 */
final class Addressing {
  private static final AddressModes MODES = X86.TARGET.addressModes();

  private Addressing() {}

  /** The factor of each register in the sum, if it is a sum of such terms and of constants. */
  static Optional<List<Long>> factors(Expr sum, int bits) {
    if (Values.isStatic(sum)) {
      return Immediates.isWideConstant(Values.as(Type.Word.of(bits), sum))
          ? Optional.empty()
          : Optional.of(List.of());
    }
    if (sum.type() instanceof Type.Word && Operands.isRegister(sum, bits)) {
      return Operands.bits(sum) >= bits ? Optional.of(List.of(1L)) : Optional.empty();
    }
    if (sum.type() instanceof Type.Word word && word.bits() != bits) {
      return Optional.empty();
    }
    if (sum instanceof Expr.Convert convert) {
      return factors(convert.operand(), bits);
    }
    if (!(sum instanceof Expr.Binary node) || node.lanes() > 1) {
      return Optional.empty();
    }
    Optional<List<Long>> left = factors(node.left(), bits);
    Optional<List<Long>> right = factors(node.right(), bits);
    return switch (node.op()) {
      case ADD -> left.flatMap(first -> right.map(second -> concat(first, second)));
      case SUBTRACT -> right.filter(List::isEmpty).flatMap(constant -> left);
      case MULTIPLY -> times(left, node.right()).or(() -> times(right, node.left()));
      default -> Optional.empty();
    };
  }

  static boolean isMode(Expr sum, int bits) {
    return factors(sum, bits).filter(MODES::takes).isPresent();
  }

  /** Whether one addressing mode reaches the place. */
  static boolean reaches(Place place) {
    if (place instanceof Place.Memory memory) {
      return isMode(memory.address(), Long.SIZE);
    }
    return !(place instanceof Place.Part part)
        || part.variable().isRegisterArray()
        || (hasBase(part) && takesIndex(part));
  }

  /** An address relative to RIP takes no index, and a pointer on the stack is no base. */
  static boolean hasBase(Place.Part part) {
    return switch (part.variable().storage()) {
      case GLOBAL -> Values.isStatic(part.index());
      case STACK_PTR -> part instanceof Place.Slice && part.index().equals(Values.ZERO);
      default -> true;
    };
  }

  static boolean takesIndex(Place.Part part) {
    return Values.isStatic(part.index())
        || times(factors(part.index(), Long.SIZE), Expr.integer(part.scale()))
            .filter(index -> MODES.takes(concat(List.of(1L), index)))
            .isPresent();
  }

  private static Optional<List<Long>> times(Optional<List<Long>> factors, Expr factor) {
    return Values.folded(factor) instanceof Expr.Constant known
        ? factors
            .filter(terms -> terms.size() == 1)
            .map(terms -> List.of(terms.get(0) * known.value().longValue()))
        : Optional.empty();
  }

  private static List<Long> concat(List<Long> first, List<Long> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
