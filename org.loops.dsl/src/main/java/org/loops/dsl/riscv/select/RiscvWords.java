package org.loops.dsl.riscv.select;

import static org.loops.dsl.backend.select.WordPatterns.bits;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.select.BranchPatterns;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.LoadStorePatterns;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;
import org.loops.dsl.riscv.isa.RiscvRegister;
import org.loops.dsl.riscv.isa.RiscvRows;

/** Loads, stores, addresses and the primitives of the language. */
public final class RiscvWords extends LoadStorePatterns {
  final RiscvOperators operators;
  final RiscvBools bools;

  public RiscvWords(Builder code) {
    super(code, RiscvRows.MV);
    this.operators = new RiscvOperators(code, this);
    this.bools = new RiscvBools(code, this);
  }

  @Override
  public BranchPatterns branches() {
    return bools;
  }

  @Override
  protected boolean hasZeroRegister() {
    return true;
  }

  @Override
  protected void compute(Value result, Expr expr) {
    if (expr instanceof Expr.Conditional choice) {
      bools.choose(result, choice);
    } else if (isAddress(expr)) {
      Operand.Memory address = address(expr, Integer.SIZE);
      if (address.displacement() == 0 && address.base().orElse(null) instanceof Value base) {
        move(result, base, Integer.SIZE, Opcode.Reason.RENAMING);
      } else {
        code.emit(RiscvRows.LA, result, address);
      }
    } else if (expr instanceof Expr.Unary unary) {
      Instruction row = unary.op() == Expr.UnaryOp.NOT ? RiscvRows.NOT : RiscvRows.NEG;
      code.emit(row, result, register(unary.operand(), bits(unary)));
    } else {
      operators.compute(result, (Expr.Binary) expr);
    }
  }

  @Override
  protected void load(Value result, Operand.Memory from, int bits, boolean signed) {
    code.emit(RiscvRows.load(bits, signed), result, from);
  }

  @Override
  protected void store(Operand.Memory to, Operand from, int bits) {
    code.emit(RiscvRows.store(bits), to, from);
  }

  @Override
  protected void constant(Value result, long value) {
    code.emit(RiscvRows.LI, result, new Operand.Immediate((int) value));
  }

  @Override
  protected void extend(Value result, Operand word, int bits, boolean signed) {
    if (bits == Byte.SIZE && !signed) {
      code.emit(RiscvRows.ANDI, result, word, new Operand.Immediate(0xff));
    } else {
      Operand rest = new Operand.Immediate(Integer.SIZE - bits);
      code.emit(RiscvRows.SLLI, result, word, rest);
      code.emit(signed ? RiscvRows.SRAI : RiscvRows.SRLI, result, result, rest);
    }
  }

  /** One register and twelve bits, or a global. All else is added up first. */
  @Override
  protected Operand.Memory address(Sum<Object> sum) {
    int offset = (int) sum.constant();
    List<Operand> parts = new ArrayList<>();
    for (Map.Entry<Object, Long> term : sum.terms().entrySet()) {
      if (!(term.getKey() instanceof Variable variable)) {
        parts.add(scaled((Operand) term.getKey(), term.getValue().intValue()));
      } else if (variable.storage() == Storage.STACK) {
        parts.add(RiscvRegister.SP.operand());
        offset += code.frame().offsets().get(variable);
      } else if (sum.terms().size() == 1) {
        return code.data().at(variable, offset);
      } else {
        parts.add(partial(RiscvRows.LA, code.data().at(variable, 0)));
      }
    }
    int near = offset << 20 >> 20;
    if (near != offset || parts.isEmpty()) {
      parts.add(partial(RiscvRows.LI, new Operand.Immediate(offset - near)));
    }
    Operand base =
        parts.stream().reduce((left, right) -> partial(RiscvRows.ADD, left, right)).orElseThrow();
    return Operand.Memory.at(
        base instanceof Operand.Immediate ? partial(RiscvRows.LI, base) : base, near);
  }

  private Operand scaled(Operand index, int factor) {
    if (factor == 1) {
      return index;
    }
    Value product = code.customaryScratch(Integer.SIZE, "for an address");
    operators.multiply(product, index, factor);
    return product;
  }

  private Operand partial(Instruction row, Operand... inputs) {
    Value part = code.customaryScratch(Integer.SIZE, "for an address");
    code.emit(row, part, inputs);
    return part;
  }

  @Override
  public void primitive(Statement.Operation operation, Operator.Primitive primitive) {
    code.requireRegisterFor(primitive.bits());
    switch (primitive.kind()) {
      case ADD_WITH_CARRY -> carry(operation, RiscvRows.ADD, primitive.bits());
      case SUBTRACT_WITH_BORROW -> carry(operation, RiscvRows.SUB, primitive.bits());
      case WIDE_MULTIPLY -> multiply(operation, primitive.bits());
      case SWAP -> swap(operation, primitive.bits());
      case INIT_MSF, UPDATE_MSF, MOV_MSF, PROTECT -> throw cannotHarden();
      case SET0, RANDOMBYTES, COPY, SPILL, UNSPILL, DECLASSIFY, PROTECT_PTR ->
          throw new IllegalStateException(primitive.kind() + " is left");
    }
  }

  private Operand whole(Statement.Operation operation, int input) {
    return inRegister(extended(operation.inputs().get(input), false), Integer.SIZE);
  }

  /** A whole word has wrapped around if it is on the wrong side of what it was. */
  private void carry(Statement.Operation operation, Instruction row, int bits) {
    List<Operand> steps = new ArrayList<>(List.of(whole(operation, 1)));
    Operand result = whole(operation, 0);
    if (!operation.inputs().get(2).equals(new Expr.Truth(false))) {
      steps.add(bools.bit(operation.inputs().get(2)));
    }
    boolean isWanted = !(operation.targets().get(0) instanceof Place.Discard);
    List<Operand> carries = new ArrayList<>();
    for (Operand step : steps) {
      Operand before = result;
      result = operators.apply(row, before, step);
      if (isWanted && bits == Integer.SIZE) {
        carries.add(
            row.equals(RiscvRows.ADD)
                ? operators.apply(RiscvRows.SLTU, result, before)
                : operators.apply(RiscvRows.SLTU, before, step));
      }
    }
    if (isWanted && bits < Integer.SIZE) {
      carries.add(operators.apply(RiscvRows.SRL, result, new Operand.Immediate(bits)));
    }
    deliver(
        operation,
        carries.stream()
            .reduce((one, other) -> operators.apply(RiscvRows.OR, one, other))
            .orElse(result),
        result);
  }

  private void multiply(Statement.Operation operation, int bits) {
    Operand left = whole(operation, 0);
    Operand right = whole(operation, 1);
    Operand low = operators.apply(RiscvRows.MUL, left, right);
    Operand high =
        bits == Integer.SIZE
            ? operators.apply(RiscvRows.MULHU, left, right)
            : operators.apply(RiscvRows.SRL, low, new Operand.Immediate(bits));
    deliver(operation, high, low);
  }
}
