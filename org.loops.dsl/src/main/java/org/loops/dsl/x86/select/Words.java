package org.loops.dsl.x86.select;

import java.math.BigInteger;
import java.util.Optional;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/**
 * Brings the value of a word expression to a place. A variable, a memory access or a constant is an
 * operand as it stands. Anything else is computed, and only its last instruction writes the place.
 */
final class Words {
  private final Builder code;
  private final Data data;
  private final Moves moves;
  private final Addresses addresses;
  private final Conditions conditions;
  private final Scalars scalars;
  private final Vectors vectors;

  Words(Builder code, Data data) {
    this.code = code;
    this.data = data;
    this.moves = new Moves(code);
    this.addresses = new Addresses(code, this, data);
    this.conditions = new Conditions(code, this);
    this.scalars = new Scalars(code, this);
    this.vectors = new Vectors(code, this);
  }

  Moves moves() {
    return moves;
  }

  Addresses addresses() {
    return addresses;
  }

  Conditions conditions() {
    return conditions;
  }

  Scalars scalars() {
    return scalars;
  }

  Vectors vectors() {
    return vectors;
  }

  /** Call it whenever a register may have changed. */
  void forgetAddresses() {
    addresses.forget();
  }

  static int bits(Expr word) {
    return ((Type.Word) word.type()).bits();
  }

  /** Drops the conversions that do not change the low bits. */
  static Expr stripped(Expr expr, int bits) {
    Expr inner = expr;
    while (inner instanceof Expr.Convert convert && bits(convert.operand()) >= bits) {
      inner = convert.operand();
    }
    return inner;
  }

  static boolean isOperand(Expr expr) {
    return expr instanceof Place || expr instanceof Expr.Constant;
  }

  void assign(Place target, Expr value, Opcode.Reason reason) {
    into(place(target), value, bits(target), reason);
  }

  Operand place(Place place) {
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

  /** The low bits of an expression, in whatever kind of operand they are. */
  Operand operand(Expr expr, int bits) {
    Expr value = stripped(expr, bits);
    if (value instanceof Place place) {
      return place(place);
    }
    if (value instanceof Expr.Constant known) {
      BigInteger signed = Arithmetic.signed(known.value(), bits);
      return bits <= 64 || signed.signum() == 0
          ? new Operand.Immediate(signed.longValue())
          : data.holding(new Expr.Constant(signed, Type.Word.of(bits)), code.site().span());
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

  void into(Operand place, Expr expr, int bits, Opcode.Reason reason) {
    Expr value = stripped(expr, bits);
    if (isOperand(value)) {
      moves.move(place, operand(value, bits), bits, reason);
    } else if (Moves.isIn(Builder.bankFor(bits(value)), place)) {
      compute((Value) place, value);
    } else if (bits != bits(value) || !scalars.updateInPlace(place, value)) {
      Value register = code.scratch(bits(value), "for the result");
      compute(register, value);
      moves.move(place, register, bits, Opcode.Reason.ADDED);
    }
  }

  void compute(Value result, Expr expr) {
    if (bits(expr) > 64) {
      vectors.compute(result, expr);
    } else {
      scalars.compute(result, expr);
    }
  }
}
