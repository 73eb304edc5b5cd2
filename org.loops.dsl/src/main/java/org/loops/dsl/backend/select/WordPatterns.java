package org.loops.dsl.backend.select;

import java.util.Set;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Idiom;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** A target's instructions for the words of one function. They go into its {@link Builder}. */
public interface WordPatterns {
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

  /** The value or the memory that a place stands for. */
  Operand place(Place place);

  /** The low bits of an expression, as a constant, a value or memory. */
  Operand operand(Expr expr, int bits);

  Operand.Memory address(Expr address, int bits);

  /** Called whenever a register may have changed, for a target that reuses addresses. */
  void forgetAddresses();

  /** Computes the low bits of an expression into a value or into memory. */
  void into(Operand place, Expr expr, int bits, Opcode.Reason reason);

  /** Must keep the flags. */
  void move(Operand to, Operand from, int bits, Opcode.Reason reason);

  void extendWithZeros(Value result, Value word);

  void primitive(Statement.Operation operation, Operator.Primitive primitive);

  /**
   * Does by other instructions the job of an {@link Idiom} whose row the processor lacks, and says
   * whether it could.
   */
  boolean substitute(Statement.Operation operation, Instruction row);

  /** The same intrinsic, or one that does its job together with a part of an argument's. */
  default Statement.Operation refined(Statement.Operation operation, Instruction row) {
    return operation;
  }

  /** What to give an intrinsic for an operand, where it takes these kinds. Must keep the flags. */
  default Operand atPort(Operand operand, Set<Form.Kind> kinds, int bits) {
    return operand;
  }

  /** Reports the accesses of an intrinsic that are less aligned than its instruction demands. */
  void checkAlignment(Statement.Operation operation, Instruction row);

  BranchPatterns branches();

  /**
   * Only a target with flags is asked. On any other, {@link BoolsAsWords} leaves no bool to keep.
   */
  default BoolPatterns conditions() {
    return (BoolPatterns) branches();
  }
}
