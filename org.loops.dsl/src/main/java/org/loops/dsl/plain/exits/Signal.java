package org.loops.dsl.plain.exits;

import java.util.List;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;

/**
 * Tells paths apart after they have joined. Each path sends the number of its continuation as its
 * last step, and a branch directly after the join reads it. Continuation 0 is the code that follows
 * when no exit is taken.
 */
public interface Signal {
  List<Statement> send(int number);

  Expr is(int number);

  /** Whether the continuations are told apart at compile time. */
  default boolean isStatic() {
    return false;
  }

  /** For any number of continuations, in a register or in an {@code inline int}. */
  record Numbered(Place.Var variable, Site site) implements Signal {
    public static Numbered of(Type type, Storage storage, Site site) {
      return new Numbered(site.variable("way", type, storage), site);
    }

    @Override
    public List<Statement> send(int number) {
      return List.of(new Statement.Assign(variable, constant(number), site));
    }

    @Override
    public Expr is(int number) {
      return Values.apply(BinaryOp.EQUAL, variable, constant(number));
    }

    @Override
    public boolean isStatic() {
      return Values.isStatic(variable);
    }

    private Expr constant(int number) {
      return Values.as(variable.type(), Expr.integer(number));
    }
  }
}
