package org.loops.dsl.expansion;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** The block that expanded statements go into. */
final class ExpandedCode {
  private final Budget budget;
  private List<Statement> block = new ArrayList<>();

  ExpandedCode(Budget budget) {
    this.budget = budget;
  }

  List<Statement> block() {
    return block;
  }

  void add(Statement statement) {
    budget.countStatements(1, statement.site());
    block.add(statement);
  }

  /** What the action adds, as a block of its own. */
  List<Statement> nested(Runnable action) {
    List<Statement> outer = block;
    block = new ArrayList<>();
    try {
      action.run();
      return block;
    } finally {
      block = outer;
    }
  }

  /** A new variable that holds what the value is now, at no cost unless the two then differ. */
  Place.Var hold(Expr value, Site site) {
    Variable held;
    if (value instanceof Place.Var whole && !whole.hasStorage(Storage.GLOBAL)) {
      held = whole.variable().copy();
    } else {
      String name = value instanceof Place.Named named ? named.variable().name() : "value";
      Storage storage = value.type() instanceof Type.Array ? Storage.REG_PTR : Storage.REG;
      held = Variable.of(name, value.type(), storage, site.span());
    }
    add(new Statement.Assign(held.at(site.span()), value, true, site));
    return held.at(site.span());
  }
}
