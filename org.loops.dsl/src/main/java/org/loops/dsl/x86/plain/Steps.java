package org.loops.dsl.x86.plain;

import static org.loops.dsl.x86.plain.Operands.bits;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.analysis.Hardening;

/**
 * Collects the statements that one statement is split into. Asking for an operand of some kind adds
 * whatever steps put the value there.
 */
final class Steps {
  private final Obstacles obstacles;

  private final Site site;
  private final List<Statement> statements = new ArrayList<>();
  private final List<Statement> loans = new ArrayList<>();

  Steps(Obstacles obstacles, Site site) {

    this.obstacles = obstacles;
    this.site = site.bare();
  }

  List<Statement> statements() {
    return statements;
  }

  Site site() {
    return site;
  }

  boolean hasObstacle() {
    return has(Obstacles.Kind.NO_INSTRUCTION);
  }

  boolean has(Obstacles.Kind obstacle) {
    return obstacles.has(site, obstacle);
  }

  boolean conflicts(Expr operand) {
    return operand instanceof Place.Named named && obstacles.conflicts(site, named.variable());
  }

  Steps add(Statement statement) {
    statements.add(statement);
    return this;
  }

  /** Adds an assignment that is one instruction as it stands. */
  void set(Place target, Expr value) {
    add(new Statement.Assign(target, value, site));
  }

  /** Adds an assignment of any word. */
  void assign(Place target, Expr value) {
    new AssignmentSplitting(this).assign(target, value);
  }

  /** Adds an assignment of any word, or of a bool or an array as it stands. */
  void copy(Place target, Expr value) {
    if (target.type() instanceof Type.Word) {
      assign(target, value);
    } else {
      set(target, value);
    }
  }

  /** Adds a choice that is made at compile time. */
  void choose(Expr condition, Consumer<Steps> then, Consumer<Steps> otherwise) {
    if (Values.folded(condition) instanceof Expr.Truth known) {
      (known.value() ? then : otherwise).accept(this);
    } else {
      add(Hardening.inline(new Statement.If(condition, block(then), block(otherwise), site)));
    }
  }

  private List<Statement> block(Consumer<Steps> content) {
    Steps nested = new Steps(obstacles, site);
    content.accept(nested);
    return List.copyOf(nested.statements);
  }

  Place.Var variable(String name, Type type, Storage storage) {
    return site.variable(name, type, storage);
  }

  /** A new register that holds the value. */
  Place.Var hold(String name, Expr value) {
    Place.Var register = variable(name, value.type(), Storage.REG);
    assign(register, value);
    return register;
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
      loans.add(new Statement.Assign(register, copy, site));
    }
    return Values.as(Type.Word.of(bits), copy);
  }

  void giveBack() {
    statements.addAll(loans);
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
        known instanceof Expr.Constant ? Operands.isLargeConstant(known) : bits(value) > Byte.SIZE;
    return !Operands.isWideConstant(known) && !(mayBeLarge && has(Obstacles.Kind.WIDE_CONSTANT));
  }

  /** A place that is read, under any conversions, in a form that one addressing mode reaches. */
  Expr reachable(Expr value) {
    return value instanceof Place place
        ? Accesses.read(place, this)
        : value.mapOperands(this::reachable);
  }
}
