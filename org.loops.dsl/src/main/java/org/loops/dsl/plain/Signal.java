package org.loops.dsl.plain;

import java.util.List;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * How paths that have joined are told apart. Each sends the number of its way as its last step, and
 * a branch directly after the join reads it. Way 0 is that of going on as usual.
 */
sealed interface Signal {
  List<Statement> send(int way);

  Expr is(int way);

  /** Whether the ways are told apart at compile time. */
  default boolean isStatic() {
    return false;
  }

  /** For two continuations, and without a register. */
  record Carry(ExitFlags flags) implements Signal {
    @Override
    public List<Statement> send(int way) {
      return way == 0 ? flags.clear() : flags.set();
    }

    @Override
    public Expr is(int way) {
      return way == 0 ? Expr.not(flags.exited()) : flags.exited();
    }
  }

  /** For any number of continuations, in a register or in an {@code inline int}. */
  record Numbered(Place.Var variable, Site site) implements Signal {
    static Numbered of(Type type, Storage storage, Site site) {
      return new Numbered(Variable.of("way", type, storage, site.span()).at(site.span()), site);
    }

    @Override
    public List<Statement> send(int way) {
      return List.of(new Statement.Assign(variable, number(way), site));
    }

    @Override
    public Expr is(int way) {
      return Values.apply(BinaryOp.EQUAL, variable, number(way));
    }

    @Override
    public boolean isStatic() {
      return Values.isStatic(variable);
    }

    private Expr number(int way) {
      return Values.as(variable.type(), Expr.integer(way));
    }
  }
}
