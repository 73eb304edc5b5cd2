package org.loops.dsl.validator.assembly;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.CodeHints;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.tree.Ports;

/**
 * How a function is called. That of an export function is the convention's. That of a local one is
 * a hint, which is as good as any other once both the function and its callers are proved against
 * it. Trusted.
 */
final class Contract {
  /** Where the value of a key of {@link Ports} is, and how wide. */
  record Slot(Object key, Operand place, int bits) {}

  final Function function;

  /** The line of the code at which it starts. */
  final int entry;

  final List<Slot> parameters;
  final List<Slot> results;

  /** Of the caller's stack pointer. */
  final int alignment;

  // The function's own proof fills in the rest.

  /** The registers and flags that may differ when it returns. */
  final Set<Object> clobbered = new HashSet<>();

  /** The registers of which it keeps the low bits, as C must, even if they are among those. */
  final Set<Register> partlyKept = new HashSet<>();

  /** Whether it may leave the MMX registers in use. */
  boolean usesMmx;

  /** Whether it must be called while they are not. */
  boolean needsMmxReleased;

  private Contract(
      Function function,
      int entry,
      List<Operand> parameters,
      List<Operand> results,
      int alignment) {
    this.function = function;
    this.entry = entry;
    this.alignment = alignment;
    List<Object> arguments =
        IntStream.range(0, function.parameters().size()).mapToObj(Ports::argument).toList();
    this.parameters = slots(arguments, parameterTypes(function), parameters);
    this.results = slots(Ports.results(function), resultTypes(function), results);
  }

  static Contract ofLocal(Function function, int entry, CodeHints.OfFunction hints) {
    return new Contract(
        function, entry, hints.parameters(), hints.results(), hints.stack().alignment());
  }

  static Contract ofExport(Function function, int entry, Abi convention) {
    return new Contract(
        function,
        entry,
        places(convention.arguments(banks(parameterTypes(function)))),
        places(convention.results(banks(resultTypes(function)))),
        convention.stackAlignment());
  }

  private static List<Type> parameterTypes(Function function) {
    return Lists.transform(function.parameters(), Variable::type);
  }

  private static List<Type> resultTypes(Function function) {
    return Lists.transform(function.results(), Function.Result::type);
  }

  private static List<Bank> banks(List<Type> types) {
    return Lists.transform(types, type -> Type.isVector(type) ? Bank.VECTOR : Bank.GENERAL);
  }

  static List<Operand> places(Optional<List<Register>> registers) {
    return registers.orElse(List.of()).stream().<Operand>map(Operand.Physical::new).toList();
  }

  private List<Slot> slots(List<Object> keys, List<Type> types, List<Operand> places) {
    List<Slot> slots = new ArrayList<>();
    for (Type type : types) {
      Operand place = Iterables.get(places, slots.size(), Operand.IMPLIED);
      boolean fits =
          place instanceof Operand.Physical
              || (type instanceof Type.Bool
                  && (place instanceof Operand.Test || place instanceof Operand.Immediate));
      if (!fits) {
        throw new Unproved(Origin.of(function.site()), "has no place for an argument or a result");
      }
      slots.add(
          new Slot(
              keys.get(slots.size()), place, type instanceof Type.Word word ? word.bits() : 1));
    }
    return slots;
  }
}
