package org.loops.dsl.backend.select;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;

/**
 * The conditions of a processor with at most five flags, as tables. Bit {@code n} of a table is the
 * answer when the flags, as bits, spell {@code n}.
 */
public final class ConditionTables {
  private static final int ALWAYS = -1;

  private final ImmutableBiMap<Condition, Integer> tables;

  public ConditionTables(List<Condition> conditions) {
    tables =
        ImmutableBiMap.copyOf(
            Maps.toMap(conditions, each -> table(row -> each.holds(flag -> isSet(flag, row)))));
  }

  private static int table(IntPredicate holds) {
    return IntStream.range(0, Integer.SIZE).filter(holds).map(row -> 1 << row).sum();
  }

  private static boolean isSet(Flag flag, int row) {
    return (row >> flag.number() & 1) != 0;
  }

  Condition whenSet(Flag flag) {
    return tables.inverse().get(table(row -> isSet(flag, row)));
  }

  /** Where a combination of bools is, if it is settled or has the table of a condition. */
  Optional<BoolLocation> locate(Expr bool, Function<Place.Var, BoolLocation> variables) {
    int table = table(bool, variables);
    return table == 0 || table == ALWAYS
        ? Optional.of(new BoolLocation.Known(table != 0))
        : Optional.ofNullable(tables.inverse().get(table)).map(BoolLocation.Tested::new);
  }

  private int table(Expr bool, Function<Place.Var, BoolLocation> variables) {
    if (bool instanceof Expr.Unary not) {
      return ~table(not.operand(), variables);
    }
    if (bool instanceof Expr.Conditional choice) {
      int condition = table(choice.condition(), variables);
      return (condition & table(choice.then(), variables))
          | (~condition & table(choice.otherwise(), variables));
    }
    if (bool instanceof Expr.Binary node) {
      int left = table(node.left(), variables);
      int right = table(node.right(), variables);
      return switch (node.op()) {
        case AND -> left & right;
        case OR -> left | right;
        case EQUAL -> ~(left ^ right);
        case NOT_EQUAL, XOR -> left ^ right;
        default -> throw new IllegalStateException(node.op() + " on bools");
      };
    }
    BoolLocation location =
        bool instanceof Expr.Truth truth
            ? new BoolLocation.Known(truth.value())
            : variables.apply((Place.Var) bool);
    return location instanceof BoolLocation.Tested tested
        ? tables.get(tested.condition())
        : ((BoolLocation.Known) location).value() ? ALWAYS : 0;
  }
}
