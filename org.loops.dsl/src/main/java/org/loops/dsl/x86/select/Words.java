package org.loops.dsl.x86.select;

import static org.loops.dsl.backend.select.WordPatterns.bits;

import java.math.BigInteger;
import java.util.Optional;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.WordPatterns;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;
import org.loops.dsl.term.TwosComplement;

/**
 * Brings the value of a word expression to a place. A variable, a memory access or a constant is an
 * operand as it stands. Anything else is computed, and only its last instruction writes the place.
 */
public final class Words implements WordPatterns {
  private final Builder code;

  final Moves moves;
  final Addresses addresses;
  private final Conditions conditions;
  final Scalars scalars;
  final Vectors vectors;

  public Words(Builder code) {
    this.code = code;

    this.moves = new Moves(code);
    this.addresses = new Addresses(code, this);
    this.conditions = new Conditions(code, this);
    this.scalars = new Scalars(code, this, moves);
    this.vectors = new Vectors(code, this, moves);
  }

  @Override
  public Conditions branches() {
    return conditions;
  }

  @Override
  public Conditions conditions() {
    return conditions;
  }

  @Override
  public void forgetAddresses() {
    addresses.forget();
  }

  static boolean isOperand(Expr expr) {
    return expr instanceof Place || expr instanceof Expr.Constant;
  }

  void assign(Place target, Expr value, Opcode.Reason reason) {
    into(place(target), value, bits(target), reason);
  }

  @Override
  public Operand place(Place place) {
    if (place instanceof Place.Memory memory) {
      return addresses.of(memory.address(), 64).withOrigin(originOf(place));
    }
    if (place instanceof Place.Var whole) {
      return whole.variable().storage() == Storage.REG
          ? code.value(whole.variable())
          : addresses.of(whole.variable(), 0).withOrigin(originOf(place));
    }
    return code.temporary(bits(place));
  }

  private Optional<Operand.Origin> originOf(Place place) {
    return Optional.of(new Operand.Origin(place, code.site()));
  }

  @Override
  public Operand operand(Expr expr, int bits) {
    Expr value = WordPatterns.stripped(expr, bits);
    if (value instanceof Place place) {
      return place(place);
    }
    if (value instanceof Expr.Constant known) {
      BigInteger signed = TwosComplement.signed(known.value(), bits);
      return bits <= 64 || signed.signum() == 0
          ? new Operand.Immediate(signed.longValue())
          : code.data().holding(new Expr.Constant(signed, Type.Word.of(bits)), code.site().span());
    }
    Value register = code.scratch(bits, "for a part of the expression");
    into(register, value, bits, Opcode.Reason.ADDED);
    return register;
  }

  /** The same, but never in a register of another bank than its width suggests. */
  Operand source(Expr expr, int bits) {
    Operand operand = operand(expr, bits);
    return operand instanceof Value ? moves.inRegister(operand, bits) : operand;
  }

  Value register(Expr expr, int bits) {
    return moves.inRegister(operand(expr, bits), bits);
  }

  @Override
  public void into(Operand place, Expr expr, int bits, Opcode.Reason reason) {
    Expr value = WordPatterns.stripped(expr, bits);
    if (isOperand(value)) {
      moves.move(place, operand(value, bits), bits, reason);
    } else if (Moves.isIn(code.bankFor(bits(value)), place)) {
      compute((Value) place, value);
    } else if (bits != bits(value) || !scalars.updateInPlace(place, value)) {
      Value register = code.scratch(bits(value), "for the result");
      compute(register, value);
      moves.move(place, register, bits, Opcode.Reason.ADDED);
    }
  }

  private void compute(Value result, Expr expr) {
    if (bits(expr) > 64) {
      vectors.compute(result, expr);
    } else {
      scalars.compute(result, expr);
    }
  }

  @Override
  public Operand.Memory address(Expr address, int bits) {
    return addresses.of(address, bits);
  }

  @Override
  public void move(Operand to, Operand from, int bits, Opcode.Reason reason) {
    moves.move(to, from, bits, reason);
  }

  @Override
  public void extendWithZeros(Value result, Value word) {
    if (result.bank() == Bank.VECTOR) {
      vectors.extend(result, word, word.bits());
    } else {
      scalars.extend(result, word, word.bits(), result.bits(), false);
    }
  }

  @Override
  public void primitive(Statement.Operation operation, Operator.Primitive primitive) {
    new Primitives(code, this, moves).select(operation, primitive);
  }

  @Override
  public boolean substitute(Statement.Operation operation, Instruction row) {
    return new Lanes(code, this).select(operation, row);
  }

  @Override
  public void checkAlignment(Statement.Operation operation, Instruction row) {
    AlignmentCheck.check(code, operation, row);
  }
}
