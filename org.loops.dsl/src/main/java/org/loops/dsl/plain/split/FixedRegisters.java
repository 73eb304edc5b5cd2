package org.loops.dsl.plain.split;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Register;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Finds the operands that need a copy of their own because of where they must be. jasminc keeps a
 * variable in one register for all its life, so an argument stays in the callee's register, and an
 * operand in the one that its instruction wants. It cannot then live across another statement that
 * needs that register.
 */
public final class FixedRegisters {
  /** One register, which a statement needs for a variable. */
  public sealed interface Slot {}

  public record Named(Register register) implements Slot {}

  private record Argument(String callee, int position) implements Slot {}

  private record Result(String callee, int position) implements Slot {}

  public record Use(Slot slot, Expr operand) {}

  private record FixedUse(Slot slot, Variable variable) {}

  private final Multimap<FixedUse, Site> wanted = LinkedHashMultimap.create();
  private final Set<FixedUse> impossible = new HashSet<>();

  /** Takes the uses of the statement's instruction, and finds those of a call by itself. */
  public void note(Statement statement, List<Use> ofInstruction, Set<Variable> liveAfter) {
    for (Use use : statement instanceof Statement.Call call ? uses(call) : ofInstruction) {
      Set<Variable> others = new HashSet<>(liveAfter);
      statement.targets().forEach(written -> variable(written).ifPresent(others::remove));
      Optional<Variable> own = variable(use.operand());
      if (own.isPresent()) {
        others.remove(own.get());
        wanted.put(new FixedUse(use.slot(), own.get()), statement.site());
      }
      others.forEach(other -> impossible.add(new FixedUse(use.slot(), other)));
    }
  }

  public void report(Obstacles obstacles) {
    Multimap<Variable, Slot> earlier = ArrayListMultimap.create();
    for (FixedUse use : wanted.keySet()) {
      if (impossible.contains(use)
          || earlier.get(use.variable()).stream().anyMatch(other -> differ(other, use.slot()))) {
        wanted.get(use).forEach(site -> obstacles.addConflict(site, use.variable()));
      }
      earlier.put(use.variable(), use.slot());
    }
  }

  /** Whether two slots are surely two registers. */
  private static boolean differ(Slot first, Slot second) {
    return (first instanceof Named && second instanceof Named)
        || (first instanceof Argument one
            && second instanceof Argument other
            && one.callee().equals(other.callee()));
  }

  private static Optional<Variable> variable(Expr operand) {
    return Operands.stripped(operand, Byte.SIZE) instanceof Place.Var whole
            && (whole.hasStorage(Storage.REG_PTR)
                || (Operands.isRegister(whole) && whole.type() instanceof Type.Word))
        ? Optional.of(whole.variable())
        : Optional.empty();
  }

  private static List<Use> uses(Statement.Call call) {
    List<Use> uses = new ArrayList<>();
    call.inputs()
        .forEach(input -> uses.add(new Use(new Argument(call.callee(), uses.size()), input)));
    call.targets()
        .forEach(result -> uses.add(new Use(new Result(call.callee(), uses.size()), result)));
    return uses;
  }
}
