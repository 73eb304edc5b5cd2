package org.loops.dsl.validator.logic.solver;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.sat4j.core.VecInt;
import org.sat4j.minisat.SolverFactory;
import org.sat4j.specs.ContradictionException;
import org.sat4j.specs.ISolver;
import org.sat4j.specs.ISolverService;
import org.sat4j.specs.SearchListenerAdapter;
import org.sat4j.specs.TimeoutException;

/**
 * A graph of "and" and "exclusive or" gates, each made once, and the search for inputs that make
 * one of them true. A wire is the number of a gate or an input, and its negative is its opposite.
 * Trusted.
 */
final class Gates {
  static final int TRUE = 1;
  static final int FALSE = -TRUE;

  /** So many inputs are tried out in full, 64 cases at a time. */
  private static final int FEW_INPUTS = 17;

  private static final int LOG_CASES = 6;
  private static final int RANDOM_ROUNDS = 4;

  /** A circuit that is too large for its number of conflicts is not tried at all. */
  private static final int GATES_PER_CONFLICT = 20;

  private record Gate(boolean isXor, int left, int right) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Gate gate
          && isXor == gate.isXor
          && left == gate.left
          && right == gate.right;
    }

    @Override
    public int hashCode() {
      return 0x9e3779b1 * left + 2 * right + (isXor ? 1 : 0);
    }
  }

  private static final Gate INPUT = new Gate(false, TRUE, TRUE);

  private final LongConsumer meter;
  private final List<Gate> gates = new ArrayList<>(List.of(INPUT, INPUT));
  private final Map<Gate, Integer> wires = new HashMap<>();

  Gates(LongConsumer meter) {
    this.meter = meter;
  }

  int input() {
    gates.add(INPUT);
    return gates.size() - 1;
  }

  int and(int a, int b) {
    if (a == FALSE || b == FALSE || a == -b) {
      return FALSE;
    }
    return a == TRUE || a == b ? b : b == TRUE ? a : gate(false, a, b);
  }

  int xor(int a, int b) {
    if (a < 0 || b < 0) {
      return Integer.signum(a) * Integer.signum(b) * xor(Math.abs(a), Math.abs(b));
    }
    return a == b ? FALSE : a == TRUE ? -b : b == TRUE ? -a : gate(true, a, b);
  }

  int choice(int condition, int then, int otherwise) {
    return then == otherwise ? then : -and(-and(condition, then), -and(-condition, otherwise));
  }

  private int gate(boolean isXor, int a, int b) {
    return wires.computeIfAbsent(
        new Gate(isXor, Math.min(a, b), Math.max(a, b)),
        gate -> {
          meter.accept(1);
          gates.add(gate);
          return gates.size() - 1;
        });
  }

  /** Tries all inputs if they are few, and otherwise some. The reader is given the true inputs. */
  Answer simulate(int goal, Function<BitSet, Answer> reader) {
    int[] cone = cone(goal);
    int[] inputs = Arrays.stream(cone).filter(wire -> gates.get(wire).equals(INPUT)).toArray();
    int[] inner = Arrays.stream(cone).filter(wire -> !gates.get(wire).equals(INPUT)).toArray();
    Gate[] operations = Arrays.stream(inner).mapToObj(gates::get).toArray(Gate[]::new);
    boolean all = inputs.length <= FEW_INPUTS;
    SplittableRandom random = new SplittableRandom(0);
    long[] cases = new long[gates.size()];
    cases[TRUE] = -1;
    int rounds = all ? 1 << Math.max(inputs.length - LOG_CASES, 0) : RANDOM_ROUNDS;
    for (long round = 0; round < rounds; round++) {
      meter.accept(1 + cone.length / Long.SIZE);
      for (int at = 0; at < inputs.length; at++) {
        cases[inputs[at]] = all ? counting(round, at) : random.nextLong();
      }
      for (int at = 0; at < inner.length; at++) {
        long left = read(cases, operations[at].left);
        long right = read(cases, operations[at].right);
        cases[inner[at]] = operations[at].isXor ? left ^ right : left & right;
      }
      long found = Long.lowestOneBit(read(cases, goal));
      if (found != 0) {
        BitSet ones = new BitSet();
        Arrays.stream(inputs).filter(wire -> (cases[wire] & found) != 0).forEach(ones::set);
        return reader.apply(ones);
      }
    }
    return all ? new Answer.Impossible() : new Answer.Unknown();
  }

  /** One bit of each of the 64 numbers from {@code 64 * round} on. */
  private static long counting(long round, int bit) {
    return bit < LOG_CASES
        ? ~Long.divideUnsigned(-1, (1L << (1 << bit)) + 1)
        : -(round >> (bit - LOG_CASES) & 1);
  }

  private static long read(long[] cases, int wire) {
    return wire < 0 ? ~cases[-wire] : cases[wire];
  }

  /** Asks the SAT solver, which may meet so many conflicts. */
  Answer solve(int goal, int conflicts, Function<BitSet, Answer> reader) {
    int[] cone = cone(goal);
    if (cone.length > GATES_PER_CONFLICT * conflicts) {
      return new Answer.Unknown();
    }
    meter.accept(4L * cone.length);
    ISolver solver = SolverFactory.newDefault();
    solver.setTimeoutOnConflicts(conflicts);
    solver.setSearchListener(new Listener(meter));
    solver.newVar(gates.size());
    try {
      add(solver, TRUE);
      for (int wire : cone) {
        Gate gate = gates.get(wire);
        if (gate.isXor) {
          add(solver, -wire, gate.left, gate.right);
          add(solver, -wire, -gate.left, -gate.right);
          add(solver, wire, -gate.left, gate.right);
          add(solver, wire, gate.left, -gate.right);
        } else if (!gate.equals(INPUT)) {
          add(solver, -wire, gate.left);
          add(solver, -wire, gate.right);
          add(solver, wire, -gate.left, -gate.right);
        }
      }
      add(solver, goal);
      if (!solver.isSatisfiable()) {
        return new Answer.Impossible();
      }
      BitSet ones = new BitSet();
      Arrays.stream(solver.model()).filter(wire -> wire > 0).forEach(ones::set);
      return reader.apply(ones);
    } catch (ContradictionException contradiction) {
      return new Answer.Impossible();
    } catch (TimeoutException tooManyConflicts) {
      return new Answer.Unknown();
    }
  }

  /** Charges a step for each value that the SAT solver propagates. */
  private static final class Listener extends SearchListenerAdapter<ISolverService> {
    private static final long serialVersionUID = 1;

    private final transient LongConsumer meter;

    Listener(LongConsumer meter) {
      this.meter = meter;
    }

    @Override
    public void propagating(int literal) {
      meter.accept(1);
    }
  }

  private static void add(ISolver solver, int... clause) throws ContradictionException {
    solver.addClause(new VecInt(clause));
  }

  /** The gates and inputs that a wire depends on, in order. */
  private int[] cone(int goal) {
    BitSet cone = new BitSet();
    cone.set(Math.abs(goal));
    for (int wire = Math.abs(goal); wire > TRUE; wire = cone.previousSetBit(wire - 1)) {
      cone.set(Math.abs(gates.get(wire).left));
      cone.set(Math.abs(gates.get(wire).right));
    }
    cone.clear(TRUE);
    return cone.stream().toArray();
  }
}
