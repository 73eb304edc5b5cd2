package org.loops.dsl.plain.loadstore;

import static org.loops.dsl.plain.loadstore.WholeWords.low;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.analysis.Integers;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.plain.split.Obstacles;
import org.loops.dsl.plain.split.Operands;
import org.loops.dsl.plain.split.PendingResults;
import org.loops.dsl.plain.split.Steps;
import org.loops.dsl.term.TwosComplement;

/**
 * Splits a statement into loads, operators on registers, and a store. Only the last step writes the
 * target. The methods that a processor gives take the words of {@link WholeWords}.
 *
 * <pre>
 * a[i] += x * 3;   becomes   u = a[i]; v = 3; w = x * v; y = u + w; a[i] = y;
 * </pre>
 */
public abstract class LoadStoreSteps extends Steps {
  /** An operator that takes any constant takes those up to this. */
  static final int SMALL = 255;

  private static final Set<Long> SCALES = Set.of(1L, 2L, 4L, 8L);

  protected LoadStoreSteps(Obstacles obstacles, Site site) {
    super(obstacles, site);
  }

  /** Whether the operator takes that constant as its right operand. */
  protected abstract boolean takes(BinaryOp op, int constant);

  /** The operation as one instruction, after the steps that this takes. */
  protected abstract Expr operator(Expr.Binary node);

  /** The same for a choice, without a branch. It may be made in the target. */
  protected abstract Expr choice(Optional<Place> target, Expr.Conditional choice);

  /** Whether an access takes that displacement. */
  protected abstract boolean isNear(int displacement);

  /** Whether the place can be its base plus an index times that scale, and perhaps a constant. */
  protected abstract boolean takesIndex(Place place, long scale, boolean isDisplaced);

  /** Whether the address of an array can be the base beside an index. */
  protected boolean isBase(Place.Part part) {
    return !part.hasStorage(Storage.GLOBAL);
  }

  /** The last operand of an instruction that is no constant. */
  protected Expr lastOperand(Expr word) {
    return register(word);
  }

  /** A comparison with a run-time word on its left. */
  protected Expr comparison(Expr.Binary node) {
    return onRegisters(node);
  }

  @Override
  public void assign(Place target, Expr value) {
    Expr source = Operands.stripped(value, Operands.bits(target));
    if (Operands.isRegister(target)) {
      Expr word =
          Operands.isRegister(source) ? source : instruction(Optional.of(target), low(value));
      set(target, Values.as(target.type(), word));
    } else {
      Expr word = Operands.isRegister(source) ? source : register(low(value));
      write(target, place -> set(place, Values.as(place.type(), word)));
    }
  }

  protected final Expr instruction(Expr word) {
    return instruction(Optional.empty(), word);
  }

  private Expr instruction(Optional<Place> target, Expr word) {
    if (word.isCompileTime() || Operands.isRegister(word, Integer.SIZE)) {
      return word;
    }
    if (word instanceof Expr.Convert convert && convert.operand().type() instanceof Type.Int) {
      return instruction(target, low(Integers.asWord(convert.operand(), Type.Word.U32, site())));
    }
    if (word instanceof Expr.Conditional choice) {
      return Values.isStatic(choice.condition()) ? decided(choice) : choice(target, choice);
    }
    if (word instanceof Expr.Unary node) {
      return node.mapOperands(node.op() == Expr.UnaryOp.NOT ? this::lastOperand : this::register);
    }
    if (word instanceof Expr.Binary node) {
      boolean turns = node.op().isCommutative() && node.left().isCompileTime();
      return operator(turns ? node.withOperands(node.right(), node.left()) : node);
    }
    return reachable(word);
  }

  /** A choice that is made at compile time. */
  protected final Expr decided(Expr.Conditional choice) {
    Place.Var chosen = variable("chosen", Type.Word.U32, Storage.REG);
    choose(
        choice.condition(),
        () -> assign(chosen, choice.then()),
        () -> assign(chosen, choice.otherwise()));
    return chosen;
  }

  protected final Expr register(Expr word) {
    Expr computed = instruction(word);
    if (Operands.isRegister(computed, Integer.SIZE)) {
      return computed;
    }
    Place.Var register = variable("operand", Type.Word.U32, Storage.REG);
    set(register, computed);
    return register;
  }

  /** The usual form: a register on the left, and a register or an immediate on the right. */
  protected final Expr onRegisters(Expr.Binary node) {
    Expr left = register(node.left());
    if (isImmediate(node.op(), node.right())) {
      return node.withOperands(left, node.right());
    }
    return node.withOperands(
        left, takes(node.op(), 1) ? lastOperand(node.right()) : register(node.right()));
  }

  protected final boolean isImmediate(BinaryOp op, Expr word) {
    return word instanceof Expr.Constant known
        ? takes(op, known.value().intValue())
        : word.isCompileTime() && takes(op, SMALL) && !has(Obstacles.Kind.WIDE_CONSTANT);
  }

  /** Whether a count is known at compile time, and is below 32. */
  protected final boolean isShortCount(Expr count) {
    return count instanceof Expr.Constant known
        ? known.value().intValue() < Integer.SIZE
        : count.isCompileTime() && !has(Obstacles.Kind.LONG_SHIFT);
  }

  @Override
  public Expr test(Expr bool) {
    if (bool.isCompileTime() || Operands.isOverBools(bool)) {
      return bool;
    }
    return comparison(asComparison(bool));
  }

  /** Any condition on words as one comparison, with a run-time word on its left. */
  protected final Expr.Binary asComparison(Expr bool) {
    if (bool instanceof Expr.Unary not) {
      return (Expr.Binary) Values.is(asComparison(not.operand()), false);
    }
    if (!(bool instanceof Expr.Binary node && Operands.isComparison(node))) {
      return Expr.Binary.of(
          BinaryOp.NOT_EQUAL, WholeWords.truth(bool), WholeWords.word(0), Type.Word.U32);
    }
    Expr.Binary words =
        WholeWords.onExtended(
            node.operandType() instanceof Type.Int
                ? Integers.compareAsWords(node, Type.Word.U32, site())
                : node);
    return words.left().isCompileTime() ? words.mirrored() : words;
  }

  @Override
  public Expr inFlags(Expr bool) {
    Expr test = test(bool);
    if (Operands.isOverBools(test)) {
      return test;
    }
    Place.Var holds = variable("holds", Type.BOOL, Storage.REG);
    set(holds, test);
    return holds;
  }

  /** An addition sets the carry, since the flag of a comparison means another thing. */
  private Expr inCarry(Expr bool) {
    if (bool instanceof Place) {
      return bool;
    }
    Place.Var carry = variable("carry", Type.BOOL, Storage.REG);
    List<Expr> inputs =
        List.of(
            register(WholeWords.truth(bool)), register(WholeWords.word(-1)), new Expr.Truth(false));
    Operator add = new Operator.Primitive(Operator.Kind.ADD_WITH_CARRY, Integer.SIZE);
    add(
        new Statement.Operation(
            List.of(carry, variable("sum", Type.Word.U32, Storage.REG)), add, inputs, site()));
    return carry;
  }

  @Override
  public void operate(Statement.Operation operation) {
    List<Expr> inputs = operation.inputs();
    if (operation.operator() instanceof Operator.Intrinsic intrinsic) {
      intrinsic(operation, intrinsic.instruction());
    } else if (operation.is(Operator.Kind.ADD_WITH_CARRY)) {
      Expr left = register(low(inputs.get(0)));
      Expr right = low(inputs.get(1));
      boolean isSmall = isImmediate(BinaryOp.AND, right);
      intoRegisters(operation, List.of(left, isSmall ? right : lastOperand(right), inputs.get(2)));
    } else if (operation.is(Operator.Kind.WIDE_MULTIPLY)) {
      intoRegisters(operation, inputs.stream().map(each -> register(low(each))).toList());
    } else if (operation.is(Operator.Kind.SWAP)
        && !Stream.concat(inputs.stream(), operation.targets().stream())
            .allMatch(Operands::isRegister)) {
      swap(operation);
    } else {
      throughAddresses(operation);
    }
  }

  /** jasminc wants a register even for a half of a product that is not needed. */
  private void intoRegisters(Statement.Operation operation, List<Expr> inputs) {
    PendingResults results = new PendingResults(this);
    List<Place> targets = new ArrayList<>();
    for (Place target : operation.targets()) {
      if (target.type() instanceof Type.Bool) {
        targets.add(target);
      } else if (target instanceof Place.Discard) {
        targets.add(variable("unused", Type.Word.U32, Storage.REG));
      } else {
        targets.add(
            Operands.isRegister(target)
                ? results.direct(target, Type.Word.U32, Storage.REG)
                : results.waiting(target, Type.Word.U32, Storage.REG));
      }
    }
    add(operation.with(targets, inputs));
    results.deliver();
  }

  private static boolean needsRegister(Set<Form.Kind> kinds, Expr.Constant known, int bits) {
    return kinds.stream().anyMatch(kind -> kind.isRegisterOf(Bank.GENERAL))
        && kinds.stream()
            .noneMatch(kind -> kind.holds(TwosComplement.unsigned(known.value(), bits), bits));
  }

  /** An operand stays in its kind of place, since that chooses the instruction. */
  private void intrinsic(Statement.Operation operation, Instruction row) {
    List<Expr> inputs = new ArrayList<>(operation.inputs());
    for (int at = 0; at < inputs.size(); at++) {
      Expr input = inputs.get(at);
      Port port = row.inputs().get(at);
      if (!port.isBool() && !(port instanceof Port.Address) && !input.isCompileTime()) {
        boolean isPlace = Operands.stripped(input, port.bits()) instanceof Place;
        inputs.set(
            at, isPlace ? reachable(input) : Values.as(input.type(), lastOperand(low(input))));
      } else if (port instanceof Port.Explicit explicit
          && input instanceof Expr.Constant known
          && needsRegister(
              row.forms().get(0).operands().get(explicit.position()), known, port.bits())) {
        inputs.set(at, Values.as(input.type(), register(low(input))));
      }
    }
    // The bools come last, since computing a word may overwrite the flags.
    for (int at = 0; at < inputs.size(); at++) {
      if (row.inputs().get(at) instanceof Port.Tested) {
        inputs.set(at, inFlags(inputs.get(at)));
      } else if (row.inputs().get(at) instanceof Port.InFlag in
          && in.flag().role() == Flag.Role.CARRY) {
        inputs.set(at, inCarry(inputs.get(at)));
      }
    }
    PendingResults results = new PendingResults(this);
    List<Place> targets =
        operation.targets().stream().map(each -> results.reached(each, reach(each))).toList();
    add(operation.with(targets, inputs));
    results.deliver();
  }

  @Override
  public Place reach(Place place) {
    if (place instanceof Place.Memory memory) {
      return isMode(place) ? place : memory.at(hold("address", low(memory.address())));
    }
    if (!(place instanceof Place.Part part) || part.variable().isRegisterArray()) {
      return place;
    }
    if (!isMode(part)) {
      boolean scaled =
          part.scaled()
              && SCALES.contains((long) part.scale())
              && takesIndex(part, part.scale(), false);
      Expr index = scaled ? part.index() : Values.times(part.index(), Expr.integer(part.scale()));
      Expr held = hold("index", Integers.asWord(index, Type.Word.U32, site()));
      part = part.with(part.variable(), Values.asInt(held), scaled);
    }
    boolean hasBase =
        part.hasStorage(Storage.STACK_PTR)
            ? part instanceof Place.Slice && part.index().equals(Values.ZERO)
            : part.index().isCompileTime() || isBase(part);
    return hasBase ? part : throughPointer(part);
  }

  /** The address of raw memory, or the offset into an array. */
  private static Sum<Expr> offset(Place place) {
    Sum<Expr> sum = Sum.of(place.operands().get(0), Integer.SIZE, Sum::term);
    return place instanceof Place.Part part ? sum.times(part.scale()) : sum;
  }

  /** jasminc can add any constant to get the address of a slice or a global. */
  final boolean isFar(Place place) {
    return isLimited(place) && !isNear((int) offset(place).constant());
  }

  private static boolean isLimited(Place place) {
    return place instanceof Place.Memory
        || (place instanceof Place.Element && !place.hasStorage(Storage.GLOBAL));
  }

  /** jasminc multiplies out constants, but does not read a shift as a product. */
  private boolean isMode(Place place) {
    Sum<Expr> sum = offset(place);
    Map<Expr, Long> registers = Maps.filterKeys(sum.terms(), term -> !term.isCompileTime());
    boolean isOpen = registers.size() < sum.terms().size();
    List<Long> factors = new ArrayList<>(registers.values());
    boolean hasBase = place instanceof Place.Part || factors.remove(Long.valueOf(1));
    return hasBase
        && registers.keySet().stream()
            .allMatch(each -> Operands.isRegister(each) && !WholeWords.isNarrow(each.type()))
        && !place
            .operands()
            .get(0)
            .contains(
                part ->
                    part instanceof Expr.Binary node
                        && node.op().isShift()
                        && !node.isCompileTime())
        && !isFar(place)
        && !(isOpen && isLimited(place) && has(Obstacles.Kind.FAR_OFFSET))
        && (factors.isEmpty()
            || (factors.size() == 1
                && SCALES.contains(factors.get(0))
                && takesIndex(place, factors.get(0), isOpen || sum.constant() != 0)));
  }
}
