package org.loops.dsl.x86.select;

import static org.loops.dsl.x86.select.Rows.row;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;
import org.loops.dsl.x86.isa.X86Register;

/** Fits a sum into {@code base + index * scale + displacement}, with extra steps where it must. */
final class Addresses {
  private record Term(Operand register, long factor) {}

  private static final Operand STACK_POINTER = new Operand.Physical(X86Register.RSP);

  private final Builder code;
  private final Words words;

  /**
   * So that {@code a[i] += x} computes its address once, and sees that both sides are one place.
   */
  private final Map<Expr, Operand.Memory> computed = new HashMap<>();

  Addresses(Builder code, Words words) {
    this.code = code;
    this.words = words;
  }

  void forget() {
    if (!computed.isEmpty()) {
      computed.clear();
    }
  }

  Operand.Memory of(Variable variable, int offset) {
    return variable.storage() == Storage.GLOBAL
        ? code.data().at(variable, offset)
        : Operand.Memory.at(STACK_POINTER, code.frame().offsets().get(variable) + offset);
  }

  Operand.Memory of(Expr address, int bits) {
    Optional<Operand.Memory> direct = direct(address, bits);
    if (direct.isPresent()) {
      return direct.get();
    }
    Expr shape = Shapes.of(address);
    if (!computed.containsKey(shape)) {
      Operand.Memory result = compute(address, bits);
      computed.put(shape, result);
    }
    return computed.get(shape);
  }

  /** The address, if it takes no instruction. */
  Optional<Operand.Memory> direct(Expr address, int bits) {
    Sum<Object> sum = Sum.of(address, bits, part -> Sum.term(atom(part)));
    long displacement = bits <= 32 ? (int) sum.constant() : sum.constant();
    List<Term> terms = new ArrayList<>(2);
    for (Map.Entry<Object, Long> term : sum.terms().entrySet()) {
      if (term.getKey() instanceof Value register) {
        terms.add(new Term(register, term.getValue()));
      } else if (!(term.getKey() instanceof Variable variable) || term.getValue() != 1) {
        return Optional.empty();
      } else if (variable.storage() == Storage.STACK) {
        terms.add(0, new Term(STACK_POINTER, 1));
        displacement += code.frame().offsets().get(variable);
      } else {
        boolean alone = sum.terms().size() == 1 && displacement == (int) displacement;
        return alone ? Optional.of(code.data().at(variable, (int) displacement)) : Optional.empty();
      }
    }
    return mode(terms, displacement);
  }

  /** A register, a variable for its address, or a stand-in that equals nothing for all else. */
  private Object atom(Expr part) {
    if (part instanceof Expr.AddressOf address) {
      return address.variable();
    }
    if (part instanceof Place.Var whole && whole.variable().storage() == Storage.REG) {
      Value value = code.value(whole.variable());
      return value.bank() == Bank.GENERAL ? value : new Object();
    }
    return new Object();
  }

  private static Optional<Operand.Memory> mode(List<Term> terms, long displacement) {
    if (displacement != (int) displacement || terms.isEmpty() || terms.size() > 2) {
      return Optional.empty();
    }
    Term first = terms.get(0);
    if (terms.size() == 2) {
      Term base = first.factor() == 1 ? first : terms.get(1);
      Term index = first.factor() == 1 ? terms.get(1) : first;
      boolean fits =
          base.factor() == 1 && isScale(index.factor()) && !index.register().equals(STACK_POINTER);
      return fits
          ? Optional.of(mode(Optional.of(base.register()), index, displacement))
          : Optional.empty();
    }
    if (first.factor() == 1) {
      return Optional.of(Operand.Memory.at(first.register(), (int) displacement));
    }
    if (isScale(first.factor() - 1)) {
      Term rest = new Term(first.register(), first.factor() - 1);
      return Optional.of(mode(Optional.of(first.register()), rest, displacement));
    }
    return isScale(first.factor())
        ? Optional.of(mode(Optional.empty(), first, displacement))
        : Optional.empty();
  }

  private static Operand.Memory mode(Optional<Operand> base, Term index, long displacement) {
    return Operand.Memory.indexed(base, index.register(), (int) index.factor(), (int) displacement);
  }

  private static boolean isScale(long factor) {
    return factor == 1 || factor == 2 || factor == 4 || factor == 8;
  }

  /** Puts each term in a register, then folds terms together until two are left. */
  private Operand.Memory compute(Expr address, int bits) {
    Sum<Value> sum = Sum.of(address, bits, part -> Sum.term(words.register(part, bits)));
    long displacement = bits <= 32 ? (int) sum.constant() : sum.constant();
    List<Term> terms = new ArrayList<>();
    sum.terms().forEach((register, factor) -> terms.add(scaled(register, factor)));
    if (terms.isEmpty() || displacement != (int) displacement) {
      terms.add(new Term(words.moves.inRegister(new Operand.Immediate(displacement), 64), 1));
      displacement = 0;
    }
    while (mode(terms, displacement).isEmpty()) {
      int count = mode(terms.subList(0, 2), 0).isPresent() ? 2 : 1;
      Value partial = scratch();
      code.emit(row(code, "LEA", 64), partial, mode(terms.subList(0, count), 0).orElseThrow());
      terms.subList(0, count).clear();
      terms.add(0, new Term(partial, 1));
    }
    return mode(terms, displacement).orElseThrow();
  }

  private Term scaled(Value register, long factor) {
    if (isScale(factor)) {
      return new Term(register, factor);
    }
    long scale = Long.lowestOneBit(factor | 8);
    Value product = scratch();
    Optional<Operand.Memory> small = mode(List.of(new Term(register, factor / scale)), 0);
    if (small.isPresent()) {
      code.emit(row(code, "LEA", 64), product, small.get());
    } else {
      words.scalars.multiply(product, register, new Operand.Immediate(factor / scale), 64);
    }
    return new Term(product, scale);
  }

  private Value scratch() {
    return code.scratch(64, "for an address");
  }
}
