package org.loops.dsl.validator.logic;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.sat4j.core.VecInt;
import org.sat4j.minisat.SolverFactory;
import org.sat4j.specs.ContradictionException;
import org.sat4j.specs.ISolver;
import org.sat4j.specs.TimeoutException;

/** Terms as gates, for a SAT solver. An operation that it does not know may give anything. */
final class Circuit {
  private static final int TRUE = 1;

  private final Logic logic;
  private final Map<Term, int[]> words = new HashMap<>();
  private final Map<Long, Integer> gates = new HashMap<>();
  private final List<int[]> clauses = new ArrayList<>(List.of(new int[] {TRUE}));
  private int variables = 1;

  Circuit(Logic logic) {
    this.logic = logic;
  }

  void require(Term condition) {
    clauses.add(word(condition));
  }

  boolean isUnsatisfiable(int conflicts) {
    logic.budget().spend(clauses.size());
    ISolver solver = SolverFactory.newDefault();
    solver.setTimeoutOnConflicts(conflicts);
    solver.newVar(variables);
    try {
      for (int[] clause : clauses) {
        solver.addClause(new VecInt(clause.clone()));
      }
      return !solver.isSatisfiable();
    } catch (ContradictionException unsatisfiable) {
      return true;
    } catch (TimeoutException undecided) {
      return false;
    }
  }

  private int[] word(Term term) {
    int[] bits = words.get(term);
    if (bits == null) {
      bits = gatesOf(term);
      words.put(term, bits);
    }
    return bits;
  }

  private int[] gatesOf(Term term) {
    int[] out = new int[term.bits()];
    if (term.isConstant()) {
      Arrays.setAll(out, i -> term.value().testBit(i) ? TRUE : -TRUE);
      return out;
    }
    if (term.op() == Op.VARIABLE || term.op() == Op.FUNCTION) {
      Arrays.setAll(out, i -> ++variables);
      return out;
    }
    int[] x = word(term.operand(0));
    int[] y = word(term.operand(term.operands().size() - 1));
    int sign = term.op().isSigned() ? x[x.length - 1] : -TRUE;
    switch (term.op()) {
      case NOT -> Arrays.setAll(out, i -> -x[i]);
      case AND -> Arrays.setAll(out, i -> and(x[i], y[i]));
      case OR -> Arrays.setAll(out, i -> -and(-x[i], -y[i]));
      case XOR -> Arrays.setAll(out, i -> xor(x[i], y[i]));
      case ADD, SUBTRACT -> add(x, y, term.op() == Op.SUBTRACT, out);
      case LESS -> out[0] = -add(x, y, true, new int[x.length]);
      case SIGNED_LESS ->
          out[0] = xor(-add(x, y, true, new int[x.length]), xor(sign, y[y.length - 1]));
      case EQUAL -> {
        out[0] = TRUE;
        for (int i = 0; i < x.length; i++) {
          out[0] = and(out[0], -xor(x[i], y[i]));
        }
      }
      case SELECT -> Arrays.setAll(out, i -> mux(x[0], word(term.operand(1))[i], y[i]));
      case EXTRACT -> Arrays.setAll(out, i -> x[term.low() + i]);
      case ZERO_EXTEND, SIGN_EXTEND -> Arrays.setAll(out, i -> i < x.length ? x[i] : sign);
      case CONCAT -> {
        return term.operands().stream().map(this::word).flatMapToInt(Arrays::stream).toArray();
      }
      case MULTIPLY -> {
        Arrays.fill(out, -TRUE);
        for (int at = 0; at < y.length; at++) {
          int shift = at;
          int[] row = new int[x.length];
          Arrays.setAll(row, i -> i < shift ? -TRUE : and(x[i - shift], y[shift]));
          add(out.clone(), row, false, out);
        }
      }
      case SHIFT_LEFT, SHIFT_RIGHT, SIGNED_SHIFT_RIGHT -> {
        System.arraycopy(x, 0, out, 0, x.length);
        for (int at = 0; at < y.length; at++) {
          int[] old = out.clone();
          int taken = y[at];
          int by = (term.op() == Op.SHIFT_LEFT ? -1 : 1) << Math.min(at, 20);
          Arrays.setAll(
              out,
              i -> mux(taken, i + by >= 0 && i + by < old.length ? old[i + by] : sign, old[i]));
        }
      }
      default -> Arrays.setAll(out, i -> ++variables);
    }
    return out;
  }

  /** Gives the carry. */
  private int add(int[] x, int[] y, boolean subtracts, int[] out) {
    int carry = subtracts ? TRUE : -TRUE;
    for (int i = 0; i < x.length; i++) {
      int half = xor(x[i], subtracts ? -y[i] : y[i]);
      out[i] = xor(half, carry);
      carry = mux(half, carry, x[i]);
    }
    return carry;
  }

  private int xor(int a, int b) {
    return mux(a, -b, b);
  }

  private int mux(int condition, int then, int otherwise) {
    return then == otherwise ? then : -and(-and(condition, then), -and(-condition, otherwise));
  }

  private int and(int a, int b) {
    if (a == -TRUE || b == -TRUE || a == -b) {
      return -TRUE;
    }
    if (a == TRUE || b == TRUE || a == b) {
      return a == TRUE ? b : a;
    }
    return gates.computeIfAbsent(
        ((long) Math.min(a, b) << 32) + (Math.max(a, b) & 0xffffffffL),
        key -> {
          int gate = ++variables;
          clauses.add(new int[] {-gate, a});
          clauses.add(new int[] {-gate, b});
          clauses.add(new int[] {gate, -a, -b});
          return gate;
        });
  }
}
