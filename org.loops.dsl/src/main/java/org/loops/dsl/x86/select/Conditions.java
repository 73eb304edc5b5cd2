package org.loops.dsl.x86.select;

import static org.loops.dsl.x86.select.Rows.row;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.Maps;
import java.math.BigInteger;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.backend.select.BoolLocation;
import org.loops.dsl.backend.select.BoolPatterns;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.WordPatterns;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.x86.isa.X86Condition;

/**
 * Brings a bool into the flags. A combination of bools that are there already is worked out as a
 * truth table over the five flags, and costs nothing if that is the table of a condition.
 */
record Conditions(Builder code, Words words) implements BoolPatterns {
  private static final int ALWAYS = -1;
  private static final ImmutableBiMap<Condition, Integer> TABLES =
      ImmutableBiMap.copyOf(
          Maps.toMap(List.<Condition>of(X86Condition.values()), Conditions::tableOf));

  /** Bit {@code n} of a table is the answer when the flags, as bits, spell {@code n}. */
  private static int tableOf(Condition condition) {
    return IntStream.range(0, Integer.SIZE)
        .filter(row -> condition.holds(flag -> (row >> flag.number() & 1) != 0))
        .map(row -> 1 << row)
        .sum();
  }

  @Override
  public BoolLocation evaluate(Expr bool) {
    Optional<BoolLocation> present = withoutCode(bool);
    if (present.isPresent()) {
      return present.get();
    }
    if (bool instanceof Expr.Unary not) {
      return evaluate(not.operand()).negated();
    }
    if (bool instanceof Expr.Binary node && node.operandType() instanceof Type.Word word) {
      return compare(node, word);
    }
    IdentityHashMap<Expr, Value> saved = new IdentityHashMap<>();
    save(bool, saved);
    Value answer = asByte(bool, saved);
    code.emit(row(code, "TEST", 8), List.of(), List.of(answer, answer));
    return new BoolLocation.Tested(X86Condition.NE);
  }

  @Override
  public Optional<BoolLocation> withoutCode(Expr bool) {
    if (!isOverBools(bool)) {
      return Optional.empty();
    }
    int table = table(bool);
    if (table == 0 || table == ALWAYS) {
      return Optional.of(new BoolLocation.Known(table != 0));
    }
    return Optional.ofNullable(TABLES.inverse().get(table)).map(BoolLocation.Tested::new);
  }

  private static boolean isOverBools(Expr bool) {
    return !bool.contains(part -> !(part.type() instanceof Type.Bool));
  }

  private int table(Expr bool) {
    if (bool instanceof Expr.Unary not) {
      return ~table(not.operand());
    }
    if (bool instanceof Expr.Conditional choice) {
      int condition = table(choice.condition());
      return (condition & table(choice.then())) | (~condition & table(choice.otherwise()));
    }
    if (bool instanceof Expr.Binary node) {
      int left = table(node.left());
      int right = table(node.right());
      return switch (node.op()) {
        case AND -> left & right;
        case OR -> left | right;
        case EQUAL -> ~(left ^ right);
        case NOT_EQUAL, XOR -> left ^ right;
        default -> throw new IllegalStateException(node.op() + " on bools");
      };
    }
    BoolLocation location =
        bool instanceof Expr.Truth truth
            ? new BoolLocation.Known(truth.value())
            : code.bools().get((Place.Var) bool, code.site());
    return location instanceof BoolLocation.Tested tested
        ? TABLES.get(tested.condition())
        : ((BoolLocation.Known) location).value() ? ALWAYS : 0;
  }

  private BoolLocation compare(Expr.Binary node, Type.Word type) {
    int bits = type.bits();
    if (bits > 64) {
      String message = "no instruction compares a whole `%s`".formatted(type);
      throw code.refusal(Code.NO_SUCH_FORM, message, "use `#VPTEST` on the difference");
    }
    BinaryOp op = node.op();
    boolean masked =
        (op == BinaryOp.EQUAL || op == BinaryOp.NOT_EQUAL)
            && node.right() instanceof Expr.Constant zero
            && zero.value().signum() == 0
            && WordPatterns.stripped(node.left(), bits) instanceof Expr.Binary and
            && and.op() == BinaryOp.AND;
    List<Expr> sides = (masked ? WordPatterns.stripped(node.left(), bits) : node).operands();
    Operand left = words.source(sides.get(0), bits);
    Operand right = words.source(sides.get(1), bits);
    boolean mirrored = left instanceof Operand.Immediate && !(right instanceof Operand.Immediate);
    Operand first = words.moves.withoutImmediate(mirrored ? right : left, bits);
    Operand second = words.moves.beside(first, mirrored ? left : right, bits);
    code.emit(row(code, masked ? "TEST" : "CMP", bits), List.of(), List.of(first, second));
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

  /** Takes out of the flags what is in them, before a comparison overwrites it. */
  private void save(Expr bool, IdentityHashMap<Expr, Value> saved) {
    Optional<BoolLocation> present = withoutCode(bool);
    if (present.isPresent()) {
      saved.put(bool, asByte(present.get()));
    } else {
      bool.operands().stream()
          .filter(part -> part.type() instanceof Type.Bool)
          .forEach(part -> save(part, saved));
    }
  }

  /** Works out a combination as a 0 or a 1, without a branch. */
  private Value asByte(Expr bool, IdentityHashMap<Expr, Value> saved) {
    if (saved.containsKey(bool)) {
      return saved.get(bool);
    }
    Operand one = new Operand.Immediate(1);
    if (bool instanceof Expr.Unary not) {
      return apply("XOR", asByte(not.operand(), saved), one);
    }
    if (bool instanceof Expr.Conditional choice) {
      Value otherwise = asByte(choice.otherwise(), saved);
      Value difference = apply("XOR", asByte(choice.then(), saved), otherwise);
      return apply("XOR", apply("AND", difference, asByte(choice.condition(), saved)), otherwise);
    }
    Expr.Binary node = (Expr.Binary) bool;
    if (node.operandType() instanceof Type.Word word) {
      return asByte(compare(node, word));
    }
    String family = node.op().isComparison() ? "XOR" : node.op().name();
    Value result = apply(family, asByte(node.left(), saved), asByte(node.right(), saved));
    return node.op() == BinaryOp.EQUAL ? apply("XOR", result, one) : result;
  }

  private Value apply(String family, Value left, Operand right) {
    Value result = code.temporary(8);
    code.emit(row(code, family, 8), result, left, right);
    return result;
  }

  private Value asByte(BoolLocation location) {
    Value register = code.scratch(8, "for a condition that is not one test of the flags");
    if (location instanceof BoolLocation.Tested tested) {
      code.emit(row(code, "SETcc"), register, new Operand.Test(tested.condition()));
    } else {
      Operand known = new Operand.Immediate(((BoolLocation.Known) location).value() ? 1 : 0);
      words.move(register, known, 8, Opcode.Reason.ADDED);
    }
    return register;
  }

  @Override
  public Condition asCondition(BoolLocation location) {
    if (location instanceof BoolLocation.Tested tested) {
      return tested.condition();
    }
    force(location, X86Condition.B);
    return X86Condition.B;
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
          Value bit = asByte(inverted ? location.negated() : location);
          code.emit(compare, List.of(), List.of(bit, new Operand.Immediate((byte) constant)));
          return;
        }
      }
    }
    throw new IllegalStateException("no way to set " + wanted);
  }

  private static boolean meets(Instruction compare, int left, int right, Condition condition) {
    List<Outcome.Result> flags =
        compare.evaluate(List.of(BigInteger.valueOf(left), BigInteger.valueOf(right))).results();
    return condition.holds(
        flag -> flags.get(compare.outputs().indexOf(new Port.InFlag(flag))).value().is(1));
  }

  @Override
  public Condition whenSet(Flag flag) {
    return switch (flag.role()) {
      case OVERFLOW -> X86Condition.O;
      case CARRY -> X86Condition.B;
      case SIGN -> X86Condition.S;
      case PARITY -> X86Condition.P;
      case ZERO -> X86Condition.E;
    };
  }

  BoolLocation inFlag(Flag flag) {
    return new BoolLocation.Tested(whenSet(flag));
  }

  @Override
  public Condition standIn() {
    return X86Condition.E;
  }

  @Override
  public String cureForLoss() {
    return "use it sooner, or keep it in a register with `#SETcc`";
  }
}
