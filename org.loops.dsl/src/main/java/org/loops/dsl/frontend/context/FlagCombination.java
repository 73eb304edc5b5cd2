package org.loops.dsl.frontend.context;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Flag.Role;
import org.loops.dsl.arch.Target;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Type;

/** What the flags say after a compare: {@code ?{"<u" = below}}, or {@code _uLT(o, c, s, z)}. */
public enum FlagCombination {
  EQUAL("==", "_EQ"),
  NOT_EQUAL("!=", "_NEQ"),
  BELOW("<u", "_uLT"),
  BELOW_OR_EQUAL("<=u", "_uLE"),
  ABOVE(">u", "_uGT"),
  ABOVE_OR_EQUAL(">=u", "_uGE"),
  LESS("<s", "_sLT"),
  LESS_OR_EQUAL("<=s", "_sLE"),
  GREATER(">s", "_sGT"),
  GREATER_OR_EQUAL(">=s", "_sGE");

  private static final List<Role> ROLES = List.of(Role.OVERFLOW, Role.CARRY, Role.SIGN, Role.ZERO);

  private final String key;
  private final String function;

  FlagCombination(String key, String function) {
    this.key = key;
    this.function = function;
  }

  public static Optional<FlagCombination> withKey(String key) {
    return Stream.of(values()).filter(each -> each.key.equals(key)).findFirst();
  }

  public static Optional<FlagCombination> named(String function) {
    return function.startsWith("_")
        ? Stream.of(values()).filter(each -> each.function.equals(function)).findFirst()
        : Optional.empty();
  }

  /** The flags that the functions take, in the order in which the target's intrinsics give them. */
  public static List<Role> arguments(Target target) {
    return ROLES.stream()
        .sorted(Comparator.comparing(role -> target.flag(role).map(Flag::number).orElse(0)))
        .toList();
  }

  public Expr over(Target target, Function<Role, Expr> flags) {
    return over(
        role ->
            target.flag(role).filter(Flag::isClearOnBorrow).isPresent()
                ? Expr.not(flags.apply(role))
                : flags.apply(role));
  }

  private Expr over(Function<Role, Expr> flags) {
    return switch (this) {
      case EQUAL -> flags.apply(Role.ZERO);
      case BELOW -> flags.apply(Role.CARRY);
      case NOT_EQUAL -> Expr.not(EQUAL.over(flags));
      case ABOVE_OR_EQUAL -> Expr.not(BELOW.over(flags));
      case GREATER_OR_EQUAL ->
          join(BinaryOp.EQUAL, flags.apply(Role.OVERFLOW), flags.apply(Role.SIGN));
      case LESS -> Expr.not(GREATER_OR_EQUAL.over(flags));
      case BELOW_OR_EQUAL -> join(BinaryOp.OR, BELOW.over(flags), EQUAL.over(flags));
      case LESS_OR_EQUAL -> join(BinaryOp.OR, LESS.over(flags), EQUAL.over(flags));
      case ABOVE -> join(BinaryOp.AND, ABOVE_OR_EQUAL.over(flags), NOT_EQUAL.over(flags));
      case GREATER -> join(BinaryOp.AND, GREATER_OR_EQUAL.over(flags), NOT_EQUAL.over(flags));
    };
  }

  private static Expr join(BinaryOp op, Expr left, Expr right) {
    return Expr.Binary.of(op, left, right, Type.BOOL);
  }
}
