package org.loops.dsl.ir.safety;

import java.util.List;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;

/** One of the parts that {@code &&} joins in an {@code assert} or in a contract. */
public sealed interface Claim {
  Span span();

  /** The expressions that it speaks of. */
  List<Expr> operands();

  Claim map(Rewriter rewriter);

  /** A bool. Only here can {@code ==} and {@code !=} have arrays as their operands. */
  record Holds(Expr condition, Span span) implements Claim {
    @Override
    public List<Expr> operands() {
      return List.of(condition);
    }

    @Override
    public Claim map(Rewriter rewriter) {
      return new Holds(rewriter.expr(condition), span);
    }
  }

  /** {@code is_var_init(variable)}. An array as a whole always has a value. */
  record HasValue(Place.Var variable, Span span) implements Claim {
    @Override
    public List<Expr> operands() {
      return List.of(variable);
    }

    @Override
    public Claim map(Rewriter rewriter) {
      return new HasValue(variable.map(rewriter), span);
    }
  }

  /** {@code is_arr_init(array, offset, length)}, where the two {@code int}s count bytes. */
  record HasValues(Place.Named array, Expr offset, Expr length, Span span) implements Claim {
    @Override
    public List<Expr> operands() {
      return List.of(array, offset, length);
    }

    @Override
    public Claim map(Rewriter rewriter) {
      return new HasValues(
          (Place.Named) array.map(rewriter), rewriter.expr(offset), rewriter.expr(length), span);
    }
  }

  /** {@code is_mem_init(address, length)}. */
  record RawMemory(Expr address, Expr length, Span span) implements Claim {
    @Override
    public List<Expr> operands() {
      return List.of(address, length);
    }

    @Override
    public Claim map(Rewriter rewriter) {
      return new RawMemory(rewriter.expr(address), rewriter.expr(length), span);
    }
  }
}
