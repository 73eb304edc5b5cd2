package org.loops.dsl.x86.plain;

import static org.loops.dsl.plain.split.Operands.bits;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.plain.split.Obstacles;
import org.loops.dsl.plain.split.Operands;
import org.loops.dsl.plain.split.Steps;

/** The steps of x86. Asking for an operand of some kind adds whatever steps put the value there. */
final class X86Steps extends Steps {
  private final List<Statement> loans = new ArrayList<>();

  X86Steps(Obstacles obstacles, Site site) {
    super(obstacles, site);
  }

  @Override
  public void assign(Place target, Expr value) {
    new AssignmentSplitting(this).assign(target, value);
  }

  @Override
  public void operate(Statement.Operation operation) {
    OperationSplitting.split(operation, this);
  }

  @Override
  public Expr test(Expr bool) {
    return ConditionSplitting.test(bool, this);
  }

  @Override
  public Expr inFlags(Expr bool) {
    return ConditionSplitting.inFlags(bool, this);
  }

  @Override
  public Place reach(Place place) {
    return Accesses.read(place, this);
  }

  /**
   * A copy for an instruction that fixes its register. The value is computed elsewhere first, since
   * its steps may need that register too.
   */
  Place.Var pinned(String name, Expr value) {
    boolean isLeaf =
        Values.isStatic(value) || Operands.stripped(value, bits(value)) instanceof Place;
    return hold(name, isLeaf ? value : hold("operand", value));
  }

  /**
   * Moves a register into a variable of its own, for an instruction that fixes its register and
   * only reads it. {@link #giveBack} moves it back, so that this takes no further register.
   */
  Expr borrow(Place.Named register, int bits, List<? extends Place> written) {
    Place.Var copy = hold(register.variable().name(), register);
    if (written.stream()
        .noneMatch(
            each -> each instanceof Place.Named named && named.variable() == register.variable())) {
      loans.add(new Statement.Assign(register, copy, site()));
    }
    return Values.as(Type.Word.of(bits), copy);
  }

  void giveBack() {
    statements().addAll(loans);
    loans.clear();
  }

  /** The low {@code bits} of the value, in a register. */
  Expr register(Expr value, int bits) {
    if (Operands.isRegister(value, bits)) {
      return value;
    }
    Type.Word word = (Type.Word) value.type();
    boolean changesBank = Operands.isVector(value) != bits > Long.SIZE;
    return hold(
        "operand", changesBank ? Values.as(new Type.Word(bits, word.flavour()), value) : value);
  }

  /** In a register or in memory. A vector constant becomes a global. */
  Expr stored(Expr value, int bits) {
    if (bits > Long.SIZE && Values.isStatic(value)) {
      Place.Var data = variable("constant", value.type(), Storage.GLOBAL);
      set(data, value);
      return data;
    }
    return Operands.isInMemory(value, bits) ? reachable(value) : register(value, bits);
  }

  /** In a register, in memory or immediate. */
  Expr operand(Expr value, int bits) {
    return isImmediate(value) ? value : stored(value, bits);
  }

  /** In a register or immediate, as the other operand must be where one is in memory. */
  Expr besideMemory(Expr value, int bits) {
    return isImmediate(value) ? value : register(value, bits);
  }

  private boolean isImmediate(Expr value) {
    if (!Values.isStatic(value) || Operands.isVector(value)) {
      return false;
    }
    Expr known = Values.folded(value);
    boolean mayBeLarge =
        known instanceof Expr.Constant
            ? Immediates.isLargeConstant(known)
            : bits(value) > Byte.SIZE;
    return !Immediates.isWideConstant(known) && !(mayBeLarge && has(Obstacles.Kind.WIDE_CONSTANT));
  }
}
