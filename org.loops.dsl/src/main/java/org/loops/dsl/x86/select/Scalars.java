package org.loops.dsl.x86.select;

import static org.loops.dsl.x86.select.Rows.row;
import static org.loops.dsl.x86.select.Rows.workingWidth;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.select.BoolLocation;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.WordPatterns;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/**
 * The operators on words of up to 64 bits. A sum is a {@code lea}, which has three operands and
 * keeps the flags; a peephole makes an {@code add} of it once registers and flags allow.
 */
record Scalars(Builder code, Words words, Moves moves) {
  private static final Operand ZERO = new Operand.Immediate(0);

  void compute(Value result, Expr expr) {
    int bits = WordPatterns.bits(expr);
    if (expr instanceof Expr.AddressOf address) {
      code.emit(row(code, "LEA", 64), result, words.addresses.of(address.variable(), 0));
    } else if (expr instanceof Expr.Convert convert) {
      extend(result, convert);
    } else if (expr instanceof Expr.Unary unary) {
      Instruction row = row(code, family(unary), workingWidth(code, bits));
      code.emit(row, result, words.register(unary.operand(), bits));
    } else if (expr instanceof Expr.Conditional choice) {
      choose(result, choice);
    } else if (expr instanceof Expr.Binary node && node.lanes() == 1) {
      binary(result, node);
    } else {
      String message = "no instruction works on the lanes of a `%s` at run time";
      throw code.refusal(Code.NO_SUCH_FORM, message.formatted(expr.type()));
    }
  }

  /** Does {@code x = x op y} on a word in memory or in an MMX register, if one instruction can. */
  boolean updateInPlace(Operand place, Expr expr) {
    int bits = WordPatterns.bits(expr);
    if (Moves.isIn(Bank.MMX, place)) {
      boolean or =
          expr instanceof Expr.Binary node
              && node.op() == BinaryOp.OR
              && bits == 64
              && isMmx(node.left())
              && (isMmx(node.right())
                  || (node.right() instanceof Place other
                      && words.place(other) instanceof Operand.Memory));
      if (or) {
        Operand left = words.operand(expr.operands().get(0), 64);
        code.emit(row(code, "POR"), place, left, words.operand(expr.operands().get(1), 64));
      }
      return or;
    }
    if (bits > 64 || !(place instanceof Operand.Memory)) {
      return false;
    }
    if (expr instanceof Expr.Unary unary && isAt(place, unary.operand(), bits)) {
      code.emit(row(code, family(unary), bits), place, place);
      return true;
    }
    if (!(expr instanceof Expr.Binary written)
        || written.lanes() > 1
        || isProductOrQuotient(written.op())) {
      return false;
    }
    boolean mirrored = written.op().isCommutative() && isAt(place, written.right(), bits);
    Expr.Binary node = mirrored ? written.withOperands(written.right(), written.left()) : written;
    if (!isAt(place, node.left(), bits)) {
      return false;
    }
    if (node.op().isShift()) {
      shift(place, place, node);
    } else {
      combine(place, place, node.op(), words.source(node.right(), bits), bits);
    }
    return true;
  }

  private static boolean isMmx(Expr expr) {
    return expr instanceof Place.Var whole
        && whole.hasStorage(Storage.REG)
        && whole.variable().isMmx();
  }

  private boolean isAt(Operand place, Expr expr, int bits) {
    return WordPatterns.stripped(expr, bits) instanceof Place other
        && words.place(other).equals(place);
  }

  private static boolean isProductOrQuotient(BinaryOp op) {
    return op == BinaryOp.MULTIPLY || op == BinaryOp.DIVIDE || op == BinaryOp.REMAINDER;
  }

  private static String family(Expr.Unary unary) {
    return unary.op() == Expr.UnaryOp.NOT ? "NOT" : "NEG";
  }

  private void extend(Value result, Expr.Convert convert) {
    int from = WordPatterns.bits(convert.operand());
    int bits = WordPatterns.bits(convert);
    Expr operand = WordPatterns.stripped(convert.operand(), from);
    Operand source;
    if (from == 32 && !convert.signed() && !Words.isOperand(operand)) {
      // A 32-bit instruction extends its own result, so a peephole drops the move that follows.
      source = code.temporary(from);
      words.into(source, operand, from, Opcode.Reason.ADDED);
    } else {
      source = moves.withoutImmediate(words.source(operand, from), from);
    }
    extend(result, source, from, bits, convert.signed());
  }

  void extend(Value result, Operand source, int from, int bits, boolean signed) {
    Instruction row;
    if (signed) {
      row = row(code, "MOVSX_u" + workingWidth(code, bits) + "u" + from);
    } else if (from == 32) {
      row = row(code, "MOV", 32);
    } else {
      row = row(code, "MOVZX_u" + (code.options().optimise() ? 32 : bits) + "u" + from);
    }
    code.emit(row, result, source);
  }

  /** The operands come first, since computing them may overwrite the flags. */
  private void choose(Value result, Expr.Conditional choice) {
    int bits = WordPatterns.bits(choice);
    Operand then = words.source(choice.then(), bits);
    Operand otherwise = words.source(choice.otherwise(), bits);
    BoolLocation location = words.conditions().evaluate(choice.condition());
    if (!(location instanceof BoolLocation.Tested tested)) {
      Operand chosen = ((BoolLocation.Known) location).value() ? then : otherwise;
      moves.move(result, chosen, bits, Opcode.Reason.WRITTEN);
      return;
    }
    boolean mirrored =
        then instanceof Value value
            && (!(otherwise instanceof Value)
                || (result.isLifeOfSameAs(value) && !result.isLifeOfSameAs(otherwise)));
    Operand moved = mirrored ? otherwise : then;
    Value kept = moves.inRegister(mirrored ? then : otherwise, bits);
    if (moved instanceof Operand.Immediate || bits == 8) {
      moved = moves.inRegister(moved, bits);
    }
    int width = moved instanceof Operand.Memory ? bits : bits == 8 ? 32 : workingWidth(code, bits);
    Operand test = new Operand.Test(mirrored ? tested.condition().negated() : tested.condition());
    code.emit(row(code, "CMOVcc", width), result, test, moved, kept);
  }

  private void binary(Value result, Expr.Binary node) {
    int bits = WordPatterns.bits(node);
    BinaryOp op = node.op();
    if (op.isShift()) {
      shift(result, words.register(node.left(), bits), node);
      return;
    }
    if (sum(result, node) || andNot(result, node)) {
      return;
    }
    Operand left = words.source(node.left(), bits);
    Operand right = words.source(node.right(), bits);
    boolean mirrored =
        op.isCommutative()
            && (left instanceof Operand.Immediate
                || (right instanceof Value && !(left instanceof Value)));
    Operand first = mirrored ? right : left;
    Operand second = mirrored ? left : right;
    switch (op) {
      case MULTIPLY -> multiply(result, first, second, bits);
      case DIVIDE, REMAINDER -> divide(result, first, second, node);
      default -> combine(result, moves.inRegister(first, bits), op, second, bits);
    }
  }

  private boolean sum(Value result, Expr.Binary node) {
    int bits = WordPatterns.bits(node);
    BinaryOp op = node.op();
    if (op != BinaryOp.ADD && op != BinaryOp.SUBTRACT && op != BinaryOp.MULTIPLY) {
      return false;
    }
    boolean literal =
        !code.options().optimise()
            && code.bools().isEmpty()
            && Words.isOperand(node.right())
            && node.left() instanceof Place.Var left
            && result.isLifeOfSameAs(words.place(left));
    Optional<Operand.Memory> address =
        literal ? Optional.empty() : words.addresses.direct(node, bits);
    address.ifPresent(sum -> code.emit(row(code, "LEA", Math.max(bits, 32)), result, sum));
    return address.isPresent();
  }

  private boolean andNot(Value result, Expr.Binary node) {
    int bits = WordPatterns.bits(node);
    if (node.op() != BinaryOp.AND
        || bits < 32
        || !(node.left() instanceof Expr.Unary not && not.op() == Expr.UnaryOp.NOT)
        || !Rows.isAllowed(code, "ANDN_" + bits)) {
      return false;
    }
    Value inverted = words.register(not.operand(), bits);
    Operand other = words.source(node.right(), bits);
    code.emit(row(code, "ANDN", bits), result, inverted, moves.withoutImmediate(other, bits));
    return true;
  }

  private void combine(Operand result, Operand left, BinaryOp op, Operand right, int bits) {
    long constant = right instanceof Operand.Immediate immediate ? immediate.value() : 0;
    if ((op == BinaryOp.ADD || op == BinaryOp.SUBTRACT)
        && result instanceof Operand.Memory
        && Math.abs(constant) == 1) {
      code.emit(
          row(code, (op == BinaryOp.ADD) == (constant == 1) ? "INC" : "DEC", bits), result, left);
      return;
    }
    if (op == BinaryOp.AND && result instanceof Value register && code.options().optimise()) {
      if (constant == 0xff || constant == 0xffff || constant == 0xffff_ffffL) {
        extend(register, left, Long.bitCount(constant), bits, false);
        return;
      }
      if (bits == 64 && constant > 0 && constant >>> 32 == 0) {
        code.emit(row(code, "AND", 32), result, left, new Operand.Immediate((int) constant));
        return;
      }
    }
    Operand second = moves.beside(left, right, bits);
    boolean inRegisters = left instanceof Value && !(second instanceof Operand.Memory);
    int width = inRegisters ? workingWidth(code, bits) : bits;
    code.emit(row(code, op == BinaryOp.SUBTRACT ? "SUB" : op.name(), width), result, left, second);
  }

  void multiply(Value result, Operand left, Operand right, int bits) {
    // There is no 8-bit form, and a wider one would read too much memory.
    Operand first =
        bits == 8 || left instanceof Operand.Immediate ? moves.inRegister(left, bits) : left;
    Operand second =
        bits == 8 && right instanceof Operand.Memory ? moves.inRegister(right, bits) : right;
    boolean memory = first instanceof Operand.Memory || second instanceof Operand.Memory;
    int width = memory ? bits : bits == 8 ? 32 : workingWidth(code, bits);
    if (second instanceof Operand.Immediate && !Moves.isWide(second)) {
      code.emit(row(code, "IMULri", width), result, first, second);
    } else {
      Value register = moves.inRegister(first, bits);
      code.emit(row(code, "IMULr", width), result, register, moves.withoutImmediate(second, bits));
    }
  }

  private void divide(Value result, Operand left, Operand right, Expr.Binary node) {
    int bits = Math.max(WordPatterns.bits(node), 16);
    boolean signed = node.signed() || ((Type.Word) node.type()).isSigned();
    Operand dividend = moves.withoutImmediate(left, WordPatterns.bits(node));
    Operand divisor = moves.withoutImmediate(right, WordPatterns.bits(node));
    if (bits > WordPatterns.bits(node)) {
      dividend = extendedByte(dividend, signed);
      divisor = extendedByte(divisor, signed);
    }
    Value low = moves.inRegister(dividend, bits);
    Value high = code.temporary(bits);
    if (signed) {
      code.emit(row(code, "CQO", bits), high, low);
    } else {
      moves.move(high, ZERO, bits, Opcode.Reason.ADDED);
    }
    Value unused = code.temporary(bits);
    List<Operand> results =
        node.op() == BinaryOp.DIVIDE ? List.of(result, unused) : List.of(unused, result);
    code.emit(row(code, signed ? "IDIV" : "DIV", bits), results, List.of(high, low, divisor));
  }

  private Value extendedByte(Operand operand, boolean signed) {
    Value wide = code.scratch(16, "to divide bytes");
    extend(wide, operand, 8, 16, signed);
    return wide;
  }

  private void shift(Operand result, Operand operand, Expr.Binary node) {
    int bits = WordPatterns.bits(node);
    boolean signed = node.signed() || ((Type.Word) node.type()).isSigned();
    String family =
        switch (node.op()) {
          case SHIFT_LEFT -> "SHL";
          case SHIFT_RIGHT -> signed ? "SAR" : "SHR";
          case ROTATE_LEFT -> "ROL";
          case ROTATE_RIGHT -> "ROR";
          default -> throw new IllegalStateException(node.op() + " is no shift");
        };
    boolean rotation = family.startsWith("RO");
    Operand count;
    if (node.right() instanceof Expr.Constant known) {
      int places = known.value().intValue() & 0xff;
      if (places >= bits && !rotation && !family.equals("SAR")) {
        moves.move(result, ZERO, bits, Opcode.Reason.WRITTEN);
        return;
      }
      count = new Operand.Immediate(rotation ? places % bits : Math.min(places, bits - 1));
    } else {
      count = words.register(unmaskedCount(node, rotation), 8);
    }
    int width = family.equals("SHL") && result instanceof Value ? workingWidth(code, bits) : bits;
    code.emit(row(code, family, width), result, operand, count);
  }

  /** The processor masks a count by itself, and Jasmin does not: the source has to say it. */
  private Expr unmaskedCount(Expr.Binary shift, boolean rotation) {
    int byProcessor = WordPatterns.bits(shift) == 64 ? 63 : 31;
    Expr count = WordPatterns.stripped(shift.right(), 8);
    if (count instanceof Expr.Binary and && and.op() == BinaryOp.AND) {
      for (int side = 0; side < 2; side++) {
        if (and.operands().get(side) instanceof Expr.Constant constant) {
          int mask = constant.value().intValue() & 0xff;
          if (mask == byProcessor || (rotation && (~mask & (WordPatterns.bits(shift) - 1)) == 0)) {
            return and.operands().get(1 - side);
          }
          if (mask < byProcessor) {
            return count;
          }
        }
      }
    }
    if (rotation && !code.options().strict()) {
      return count;
    }
    String message =
        "the processor keeps only the low %d bits of this count, so the source must mask it too";
    Refusal refusal =
        code.refusal(Code.UNMASKED_SHIFT, message.formatted(Integer.bitCount(byProcessor)))
            .cure("write `(count & %d)`".formatted(byProcessor));
    if (count instanceof Place.Var whole
        && whole.span().text().equals(whole.variable().name())
        && code.site().span().contains(whole.span())) {
      String masked = "(%s & %d)".formatted(whole.span().text(), byProcessor);
      throw refusal.fix(Fix.replace("Mask the shift count", whole.span(), masked));
    }
    throw refusal;
  }
}
