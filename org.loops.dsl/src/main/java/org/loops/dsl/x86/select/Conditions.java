package org.loops.dsl.x86.select;

import static org.loops.dsl.x86.select.Rows.row;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.select.BoolLocation;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.ConditionTables;
import org.loops.dsl.backend.select.FlagPatterns;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;
import org.loops.dsl.x86.isa.X86Condition;

/** The instructions that compare words, and that take a bool out of the flags or put it there. */
final class Conditions extends FlagPatterns {
  private static final ConditionTables TABLES = new ConditionTables(List.of(X86Condition.values()));

  private final Words words;

  Conditions(Builder code, Words words) {
    super(code, TABLES, X86Condition.B);
    this.words = words;
  }

  @Override
  protected BoolLocation compare(Expr.Binary node, Type.Word type) {
    int bits = type.bits();
    if (bits > 64) {
      String message = "no instruction compares a whole `%s`".formatted(type);
      throw code.refusal(Code.NO_SUCH_FORM, message, "use `#VPTEST` on the difference");
    }
    BinaryOp op = node.op();
    Optional<List<Expr>> masked = masked(node, bits);
    List<Expr> sides = masked.orElse(node.operands());
    Operand left = words.source(sides.get(0), bits);
    Operand right = words.source(sides.get(1), bits);
    boolean mirrored = left instanceof Operand.Immediate && !(right instanceof Operand.Immediate);
    Operand first = words.moves.withoutImmediate(mirrored ? right : left, bits);
    Operand second = words.moves.beside(first, mirrored ? left : right, bits);
    code.emit(
        row(code, masked.isPresent() ? "TEST" : "CMP", bits), List.of(), List.of(first, second));
    boolean signed = node.signed() || type.isSigned();
    return new BoolLocation.Tested(
        switch (mirrored ? op.mirrored() : op) {
          case EQUAL -> X86Condition.E;
          case NOT_EQUAL -> X86Condition.NE;
          case LESS -> signed ? X86Condition.L : X86Condition.B;
          case LESS_OR_EQUAL -> signed ? X86Condition.LE : X86Condition.BE;
          case GREATER -> signed ? X86Condition.G : X86Condition.A;
          case GREATER_OR_EQUAL -> signed ? X86Condition.GE : X86Condition.AE;
          default -> throw new IllegalStateException(op + " is no comparison");
        });
  }

  @Override
  protected BoolLocation isOne(Value bit) {
    code.emit(row(code, "TEST", 8), List.of(), List.of(bit, bit));
    return new BoolLocation.Tested(X86Condition.NE);
  }

  @Override
  protected Value apply(BinaryOp op, Value left, Operand right) {
    Value result = code.temporary(8);
    code.emit(row(code, op.name(), 8), result, left, right);
    return result;
  }

  @Override
  protected Value asBit(BoolLocation location) {
    Value register = scratchBit(8);
    if (location instanceof BoolLocation.Tested tested) {
      code.emit(row(code, "SETcc"), register, new Operand.Test(tested.condition()));
    } else {
      Operand known = new Operand.Immediate(((BoolLocation.Known) location).value() ? 1 : 0);
      words.move(register, known, 8, Opcode.Reason.ADDED);
    }
    return register;
  }

  @Override
  public void force(BoolLocation location, Condition wanted) {
    if (location.equals(new BoolLocation.Tested(wanted))) {
      return;
    }
    if (location instanceof BoolLocation.Known known && wanted == X86Condition.B) {
      code.emit(row(code, known.value() ? "STC" : "CLC"), List.of(), List.of());
      return;
    }
    // Subtracting one of a few constants from a 0 or a 1 tells the two apart under any condition.
    Instruction compare = row(code, "CMP", 8);
    for (boolean inverted : List.of(false, true)) {
      for (int constant : List.of(0, 1, 0x81)) {
        if (meets(compare, 1, constant, wanted) != inverted
            && meets(compare, 0, constant, wanted) == inverted) {
          Value bit = asBit(inverted ? location.negated() : location);
          code.emit(compare, List.of(), List.of(bit, new Operand.Immediate((byte) constant)));
          return;
        }
      }
    }
    throw new IllegalStateException("no way to set " + wanted);
  }

  BoolLocation inFlag(Flag flag) {
    return new BoolLocation.Tested(whenSet(flag));
  }

  @Override
  public String cureForLoss() {
    return "use it sooner, or keep it in a register with `#SETcc`";
  }
}
