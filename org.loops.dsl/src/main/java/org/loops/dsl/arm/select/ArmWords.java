package org.loops.dsl.arm.select;

import static org.loops.dsl.arm.select.LastStep.number;
import static org.loops.dsl.backend.select.WordPatterns.bits;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.Variant;
import org.loops.dsl.backend.select.BranchPatterns;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.LoadStorePatterns;
import org.loops.dsl.backend.select.WordPatterns;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** Loads and stores, and the way to the other patterns. */
public final class ArmWords extends LoadStorePatterns {
  final ArmOperators operators;
  final ArmConstants constants;
  private final ArmAddresses addresses;
  private final ArmConditions conditions;

  public ArmWords(Builder code) {
    super(code, ArmOperation.MOV.row());
    this.operators = new ArmOperators(code, this);
    this.constants = new ArmConstants(code, this);
    this.addresses = new ArmAddresses(code, this);
    this.conditions = new ArmConditions(code, this);
  }

  @Override
  public BranchPatterns branches() {
    return conditions;
  }

  void emit(Value result, LastStep step) {
    if (step.isCopy()) {
      move(result, step.inputs().get(0), Integer.SIZE, Opcode.Reason.RENAMING);
    } else {
      code.emit(step.variant().row(), List.of(result), step.inputs());
    }
  }

  /** A step of a longer sequence, into a register of its own. */
  Value partial(LastStep step) {
    Value result = code.customaryScratch(Integer.SIZE, "for a step of the computation");
    emit(result, step);
    return result;
  }

  /** The whole of a word without the junk above it, in a register. */
  Operand whole(Expr word, boolean signed) {
    return inRegister(extended(word, signed), Integer.SIZE);
  }

  /**
   * As with jasminc, {@code [p] = x if c} does not touch raw memory where the condition fails. A
   * cell of an array is always there, and is loaded and stored whatever the condition says.
   */
  @Override
  public void into(Operand place, Expr expr, int bits, Opcode.Reason reason) {
    if (place instanceof Operand.Memory memory
        && memory.origin().map(Operand.Origin::place).orElse(null) instanceof Place.Memory target
        && target.guarded(expr).isPresent()) {
      conditions.storeIf((Expr.Conditional) expr, memory, bits);
    } else {
      super.into(place, expr, bits, reason);
    }
  }

  @Override
  protected void compute(Value result, Expr expr) {
    emit(
        result,
        expr instanceof Expr.Conditional choice
            ? conditions.choose(choice, result)
            : lastStep(expr, bits(expr)));
  }

  /** Of the low bits of any expression. It accesses no memory. */
  LastStep lastStep(Expr expr, int bits) {
    Expr value = WordPatterns.stripped(expr, bits);
    code.requireRegisterFor(bits(value));
    if (isAddress(value)) {
      return addresses.value(sum(value));
    }
    if (value instanceof Expr.Constant known) {
      return constants.load(known.value().intValue(), bits);
    }
    if (value instanceof Expr.Unary unary) {
      return operators.unary(unary);
    }
    return value instanceof Expr.Binary binary
        ? operators.binary(binary)
        : LastStep.of(ArmOperation.MOV, register(value, bits));
  }

  @Override
  protected void load(Value result, Operand.Memory from, int bits, boolean signed) {
    code.emit(ArmOperation.load(bits, signed).row(), result, from);
  }

  @Override
  protected void store(Operand.Memory to, Operand from, int bits) {
    code.emit(ArmOperation.store(bits).row(), to, from);
  }

  @Override
  protected void constant(Value result, long value) {
    emit(result, constants.load((int) value, result.bits()));
  }

  @Override
  protected void extend(Value result, Operand word, int bits, boolean signed) {
    code.emit(ArmOperation.extension(bits, signed).row(), result, word, number(0));
  }

  @Override
  protected Operand.Memory address(Sum<Object> sum) {
    return addresses.access(sum);
  }

  /** Takes a shift out of the last operand. {@code ADR} is a move. */
  @Override
  public Statement.Operation refined(Statement.Operation operation, Instruction row) {
    Variant variant = Variant.of(row).orElseThrow();
    List<Expr> inputs = new ArrayList<>(operation.inputs());
    int last = variant.operation() == ArmOperation.MVN ? 0 : 1;
    if (variant.operation() == ArmOperation.ADR) {
      variant = variant.of(ArmOperation.MOV);
    } else if (variant.operation().takesShift()) {
      Optional<Shifted> shifted = Shifted.of(inputs.get(last), Integer.SIZE);
      if (shifted.isPresent()) {
        variant = variant.shifted(shifted.get().shift());
        inputs.set(last, shifted.get().word());
        inputs.add(last + 1, Expr.word(shifted.get().count(), Type.Word.U8));
      }
    }
    return new Statement.Operation(
        operation.targets(), new Operator.Intrinsic(variant.row()), inputs, operation.site());
  }

  @Override
  public void primitive(Statement.Operation operation, Operator.Primitive primitive) {
    int bits = primitive.bits();
    code.requireRegisterFor(bits);
    ArmPrimitives primitives = new ArmPrimitives(code, this);
    switch (primitive.kind()) {
      case ADD_WITH_CARRY -> primitives.carry(operation, true, bits);
      case SUBTRACT_WITH_BORROW -> primitives.carry(operation, false, bits);
      case WIDE_MULTIPLY -> deliver(operation, primitives.multiply(operation, bits));
      case SWAP -> swap(operation, bits);
      case INIT_MSF, UPDATE_MSF, MOV_MSF, PROTECT -> throw cannotHarden();
      case SET0, RANDOMBYTES, COPY, SPILL, UNSPILL, DECLASSIFY, PROTECT_PTR ->
          throw new IllegalStateException(primitive.kind() + " is left");
    }
  }
}
