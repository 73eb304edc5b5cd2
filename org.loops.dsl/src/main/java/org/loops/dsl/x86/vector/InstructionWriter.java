package org.loops.dsl.x86.vector;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.ScalarCode;
import org.loops.dsl.x86.vector.Vec.Computed;

/**
 * Writes the instructions of straight-line code, each just before its first use. A constant, or a
 * load with one user, stays in memory if that user has a form for it. A short invariant that has no
 * register of its own is computed anew for each use.
 */
final class InstructionWriter {
  /** A load that needed a register serves from there for so many more operands. */
  private static final int RECENT = 16;

  private record Reload(Place.Var register, int time) {}

  final CodeBuffer out;
  private final ScalarCode scalars;
  private final VectorLiterals literals;
  private final Map<Vec, Place.Var> registers = new HashMap<>();
  private final Multiset<Vec> uses = HashMultiset.create();
  private final Multiset<Vec> used = HashMultiset.create();
  private final Map<Vec, Reload> recent = new HashMap<>();
  private final boolean keepsInvariants;
  private boolean reloads;

  private InstructionWriter(boolean keepsInvariants, VectorLiterals literals, CodeBuffer out) {
    this.out = out;
    this.scalars = new ScalarCode(out);
    this.literals = literals;
    this.keepsInvariants = keepsInvariants;
  }

  static void write(
      List<Effect> effects, Map<Vec, Place.Var> hoisted, VectorLiterals literals, CodeBuffer out) {
    InstructionWriter writer = new InstructionWriter(false, literals, out);
    writer.registers.putAll(hoisted);
    writer.effects(effects);
  }

  /** For code that reads memory anew for each use. Gives the registers of its values. */
  static Map<Vec, Place.Var> reloading(
      List<Effect> effects, VectorLiterals literals, CodeBuffer out) {
    InstructionWriter writer = new InstructionWriter(false, literals, out);
    writer.reloads = true;
    writer.effects(effects);
    return writer.registers;
  }

  /** For code that computes no value twice, and has no registers from before. */
  static void once(List<Effect> effects, VectorLiterals literals, CodeBuffer out) {
    new InstructionWriter(true, literals, out).effects(effects);
  }

  private void effects(List<Effect> effects) {
    effects.forEach(effect -> effect.inputs().forEach(this::count));
    effects.forEach(effect -> effect.action().accept(this));
  }

  /** Computes the invariants, and gives their registers. */
  static Map<Vec, Place.Var> hoist(List<Vec> invariants, VectorLiterals literals, CodeBuffer out) {
    InstructionWriter writer = new InstructionWriter(true, literals, out);
    invariants.forEach(writer::count);
    return Maps.toMap(invariants, writer::register);
  }

  private void count(Vec value) {
    if (uses.add(value, 1) == 0 && value instanceof Computed computed) {
      computed.inputs.forEach(this::count);
    }
  }

  void compute(Vec value) {
    used.add(value);
    if (!value.isRepeatable() && !isReloaded(value)) {
      register(value);
    }
  }

  void pin(Vec load) {
    if (used.count(load) < uses.count(load)) {
      registers.put(load, register(load));
    }
  }

  Place.Var use(Vec value) {
    used.add(value);
    return register(value);
  }

  private boolean isReloaded(Vec value) {
    return reloads && value instanceof Computed load && load.isLoad();
  }

  void copy(Vec target, Vec value) {
    if (value instanceof Vec.Literal literal && target instanceof Vec.Held held) {
      set(held.place(), literal);
    } else {
      Place.Var source = use(value);
      out.assign((Place) operand(target), source);
    }
  }

  void execute(Vec target, Computed result) {
    run(result, () -> (Place) operand(target), target instanceof Vec.Held);
  }

  private Place.Var register(Vec value) {
    if (value instanceof Vec.Held held) {
      return (Place.Var) held.place();
    }
    if (registers.containsKey(value)) {
      return registers.get(value);
    }
    Reload last = recent.get(value);
    if (last != null && used.size() - last.time() <= RECENT) {
      return last.register();
    }
    Place.Var register;
    if (value instanceof Computed computed) {
      String name =
          computed.origin.flatMap(Node.Origin::name).map(own -> own + VectorOps.LANES).orElse("v");
      register = out.register(name, Type.Word.of(computed.instruction.outputs().get(0).bits()));
      run(computed, () -> register, true);
      computed.origin.ifPresent(origin -> out.moveLast(origin.site()));
    } else {
      Vec.Literal literal = (Vec.Literal) value;
      register = out.register("k", Type.Word.of(literal.bits()));
      set(register, literal);
    }
    if (keepsInvariants || !(value.isRepeatable() || isReloaded(value))) {
      registers.put(value, register);
    } else if (isReloaded(value)) {
      recent.put(value, new Reload(register, used.size()));
    }
    return register;
  }

  private void set(Place register, Vec.Literal literal) {
    if (literal.value().signum() == 0) {
      Operator zero = new Operator.Primitive(Operator.Kind.SET0, literal.bits());
      out.add(new Statement.Operation(List.of(register), zero, List.of(), out.site()));
    } else {
      out.assign(register, literals.at(literal, out.span()));
    }
  }

  private void run(Computed computed, Supplier<Place> target, boolean mayReadMemory) {
    if (computed.isLoad()) {
      out.assign(target.get(), operand(computed.inputs.get(0)));
      return;
    }
    Instruction row = computed.instruction;
    List<Vec> inputs = computed.inputs;
    used.addAll(inputs);
    if (row.is(Instruction.Trait.COMMUTATIVE)
        && staysInMemory(inputs.get(0))
        && !staysInMemory(inputs.get(1))) {
      inputs = Lists.reverse(inputs);
    }
    Expr[] operands = new Expr[inputs.size()];
    // What is repeated comes last, so that it holds no register while the others are computed.
    for (boolean repeatable : List.of(false, true)) {
      for (int at = 0; at < inputs.size(); at++) {
        Vec input = inputs.get(at);
        if ((input.isRepeatable() || isReloaded(input)) == repeatable) {
          Type.Word port = Type.Word.of(row.inputs().get(at).bits());
          operands[at] =
              input instanceof Vec.Immediate immediate
                  ? Expr.word(immediate.value(), port)
                  : mayReadMemory && staysInMemory(input) && takesMemory(row, at)
                      ? inMemory(input)
                      : operand(input);
        }
      }
    }
    out.add(
        new Statement.Operation(
            List.of(target.get()), new Operator.Intrinsic(row), List.of(operands), out.site()));
  }

  private boolean staysInMemory(Vec value) {
    return !registers.containsKey(value)
        && (value instanceof Vec.Literal literal
            ? literal.value().signum() != 0
            : value instanceof Computed load
                && load.isLoad()
                && (reloads || uses.count(value) == 1));
  }

  static boolean takesMemory(Instruction row, int input) {
    int position = ((Port.Explicit) row.inputs().get(input)).position();
    return row.forms().get(0).operands().get(position).stream().anyMatch(Form.Kind::isMemory);
  }

  private Expr inMemory(Vec value) {
    return value instanceof Vec.Literal literal
        ? literals.at(literal, out.span())
        : operand(((Computed) value).inputs.get(0));
  }

  private Expr operand(Vec value) {
    if (value instanceof Vec.InMemory word) {
      return scalars.place(word.stream(), word.offset(), word.bits());
    }
    return value instanceof Vec.Scalar scalar ? scalars.operand(scalar.value()) : register(value);
  }
}
