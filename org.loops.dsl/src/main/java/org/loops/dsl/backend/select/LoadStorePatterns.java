package org.loops.dsl.backend.select;

import static org.loops.dsl.backend.select.WordPatterns.bits;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.RowRules;
import org.loops.dsl.machine.Value;
import org.loops.dsl.term.TwosComplement;

/**
 * What the patterns of all processors share on which only loads and stores touch memory, and all
 * else works on whole registers. An expression's last instruction alone writes its place, which may
 * therefore be one of its operands.
 */
public abstract class LoadStorePatterns implements WordPatterns {
  protected final Builder code;
  private final Instruction moveRow;

  /** So that {@code a[i] += x} computes its address once. */
  private final Map<Expr, Operand.Memory> addresses = new HashMap<>();

  protected LoadStorePatterns(Builder code, Instruction moveRow) {
    this.code = code;
    this.moveRow = moveRow;
  }

  /** An expression that is neither a place nor a constant. */
  protected abstract void compute(Value result, Expr expr);

  /** Fills the register, with the sign of the bits or with zeros. */
  protected abstract void load(Value result, Operand.Memory from, int bits, boolean signed);

  protected abstract void store(Operand.Memory to, Operand from, int bits);

  protected abstract void constant(Value result, long value);

  /** Fills the register from the low bits of another. */
  protected abstract void extend(Value result, Operand word, int bits, boolean signed);

  /** A sum of values, and of the addresses of variables, in a form that one access takes. */
  protected abstract Operand.Memory address(Sum<Object> sum);

  @Override
  public Operand.Memory address(Expr address, int bits) {
    Expr shape = Shapes.of(address);
    if (!addresses.containsKey(shape)) {
      Operand.Memory computed = address(sum(address));
      addresses.put(shape, computed);
    }
    return addresses.get(shape);
  }

  protected Sum<Object> sum(Expr address) {
    int bits = code.options().target().pointerBits();
    return Sum.of(
        address,
        bits,
        part ->
            Sum.term(
                part instanceof Expr.AddressOf start ? start.variable() : register(part, bits)));
  }

  protected static boolean isAddress(Expr expr) {
    return expr instanceof Expr.AddressOf
        || (expr instanceof Expr.Binary sum
            && sum.op() == BinaryOp.ADD
            && sum.operands().stream().anyMatch(LoadStorePatterns::isAddress));
  }

  /** Whether a register always holds 0, so that this constant needs none. */
  protected boolean hasZeroRegister() {
    return false;
  }

  @Override
  public void forgetAddresses() {
    addresses.clear();
  }

  @Override
  public Operand place(Place place) {
    code.requireRegisterFor(bits(place));
    Optional<Operand.Origin> origin = Optional.of(new Operand.Origin(place, code.site()));
    if (place instanceof Place.Memory memory) {
      return address(memory.address(), code.options().target().pointerBits()).withOrigin(origin);
    }
    if (place instanceof Place.Var whole) {
      return whole.hasStorage(Storage.REG)
          ? code.value(whole.variable())
          : address(Sum.term(whole.variable())).withOrigin(origin);
    }
    return code.temporary(bits(place));
  }

  @Override
  public Operand operand(Expr expr, int bits) {
    code.requireRegisterFor(bits);
    Expr value = WordPatterns.stripped(expr, bits);
    if (value instanceof Place place) {
      return place(place);
    }
    if (value instanceof Expr.Constant known) {
      return new Operand.Immediate(TwosComplement.signed(known.value(), bits).longValue());
    }
    if (value instanceof Expr.Convert wide && isExtendedVariable(wide.operand(), wide.signed())) {
      return place((Place) wide.operand());
    }
    Value register = code.scratch(bits, "for a part of the expression");
    into(register, value, bits, Opcode.Reason.ADDED);
    return register;
  }

  /** The low bits of an expression in a register, or else as a constant. */
  public Operand loaded(Expr expr, int bits) {
    Operand operand = operand(expr, bits);
    return operand instanceof Operand.Memory ? inRegister(operand, bits) : operand;
  }

  /** The low bits of an expression, as an instruction takes them where it wants a register. */
  public Operand register(Expr expr, int bits) {
    return inRegister(operand(expr, bits), bits);
  }

  public Operand inRegister(Operand operand, int bits) {
    if (Operand.bankOf(operand).isPresent()
        || (hasZeroRegister() && operand.equals(new Operand.Immediate(0)))) {
      return operand;
    }
    Value register =
        operand instanceof Operand.Memory
            ? code.scratch(bits, "for a value from memory")
            : code.customaryScratch(bits, "for a constant");
    move(register, operand, bits, Opcode.Reason.ADDED);
    return register;
  }

  /** The whole of a word without the junk above it, in a register or as a constant. */
  public Operand extended(Expr word, boolean signed) {
    int full = code.options().target().bits(Bank.GENERAL);
    if (bits(word) >= full) {
      return loaded(word, bits(word));
    }
    if (word instanceof Expr.Constant known) {
      return new Operand.Immediate(
          Arithmetic.read(known.value(), known.type(), signed).longValue());
    }
    if (isExtendedVariable(word, signed)) {
      return place((Place) word);
    }
    Value result = code.scratch(full, "to extend a narrow word");
    extendInto(result, word, signed);
    return result;
  }

  private boolean isExtendedVariable(Expr word, boolean signed) {
    return word instanceof Place.Var whole
        && whole.hasStorage(Storage.REG)
        && code.isExtended(place(whole), bits(word), signed);
  }

  public void extendInto(Value result, Expr word, boolean signed) {
    if (word instanceof Expr.Convert convert
        && bits(convert.operand()) < bits(word)
        && (signed || !convert.signed())) {
      extendInto(result, convert.operand(), convert.signed());
      return;
    }
    Operand operand = operand(word, bits(word));
    if (operand instanceof Operand.Memory memory) {
      load(result, memory, bits(word), signed);
    } else if (code.isExtended(operand, bits(word), signed)) {
      move(result, operand, result.bits(), Opcode.Reason.RENAMING);
    } else {
      extend(result, inRegister(operand, bits(word)), bits(word), signed);
    }
  }

  @Override
  public void extendWithZeros(Value result, Value word) {
    extend(result, word, word.bits(), false);
  }

  @Override
  public void into(Operand place, Expr expr, int bits, Opcode.Reason reason) {
    Expr value = WordPatterns.stripped(expr, bits);
    if (value instanceof Place
        || value instanceof Expr.Constant
        || !(place instanceof Value result)) {
      move(place, operand(value, bits), bits, reason);
      return;
    }
    code.requireRegisterFor(bits(value));
    if (value instanceof Expr.Convert convert) {
      extendInto(result, convert.operand(), convert.signed());
    } else {
      compute(result, value);
    }
  }

  @Override
  public void move(Operand to, Operand from, int bits, Opcode.Reason reason) {
    if (to instanceof Operand.Memory memory) {
      store(memory, inRegister(from, bits), bits);
    } else if (from instanceof Operand.Memory memory) {
      load((Value) to, memory, bits, false);
    } else if (from instanceof Operand.Immediate known) {
      constant((Value) to, known.value());
    } else if (from instanceof Value narrow
        && to instanceof Value wide
        && narrow.bits() < wide.bits()) {
      // The allocator takes a copy to give only the bits of its source's type.
      code.emit(moveRow, to, from);
    } else {
      code.emit(new Opcode.Copy(bits, reason), List.of(to), List.of(from));
    }
  }

  /** Gives each target of an operation its word, once all of them have been computed. */
  protected void deliver(Statement.Operation operation, Operand... words) {
    for (int at = 0; at < words.length; at++) {
      Place target = operation.targets().get(at);
      if (!(target instanceof Place.Discard)) {
        forgetAddresses();
        move(place(target), words[at], bits(target), Opcode.Reason.RENAMING);
      }
    }
  }

  /** The allocator renames the two, and moves them only where it must. */
  protected void swap(Statement.Operation operation, int bits) {
    Value first = code.temporary(bits);
    Value second = code.temporary(bits);
    into(first, operation.inputs().get(0), bits, Opcode.Reason.RENAMING);
    into(second, operation.inputs().get(1), bits, Opcode.Reason.RENAMING);
    deliver(operation, second, first);
  }

  public Refusal noLanes() {
    return code.refusal(Code.MISSING_FEATURE, "this processor has no instructions on lanes");
  }

  @Override
  public Operand atPort(Operand operand, Set<Form.Kind> kinds, int bits) {
    return operand instanceof Operand.Immediate
            && !RowRules.fits(kinds, operand, bits)
            && kinds.stream().anyMatch(kind -> kind.isRegisterOf(Bank.GENERAL))
        ? inRegister(operand, bits)
        : operand;
  }

  protected Refusal cannotHarden() {
    return code.refusal(
        Code.MISSING_FEATURE,
        "this processor has no instruction that stops speculation, so its code cannot be hardened",
        "leave out `#init_msf`, `#update_msf` and `#protect` for it");
  }

  @Override
  public boolean substitute(Statement.Operation operation, Instruction row) {
    return false;
  }

  @Override
  public void checkAlignment(Statement.Operation operation, Instruction row) {}
}
