package org.loops.dsl.arm.isa;

import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/** What the barrel shifter can do to a register. */
public enum Shift {
  LSL(Op.SHIFT_LEFT, 0, 31),
  LSR(Op.SHIFT_RIGHT, 1, 32),
  ASR(Op.SIGNED_SHIFT_RIGHT, 1, 32),
  ROR(Op.ROTATE_RIGHT, 1, 31);

  private final Op op;
  private final int least;
  private final int most;

  Shift(Op op, int least, int most) {
    this.op = op;
    this.least = least;
    this.most = most;
  }

  /** The constants that it can shift by. */
  public ArmKind.Range counts() {
    return new ArmKind.Range(least, most);
  }

  /** The instruction that does nothing else. */
  public ArmOperation operation() {
    return ArmOperation.valueOf(name());
  }

  public Term apply(Term word, Term count) {
    return word.apply(op, count);
  }

  /** The last bit to go out, unless the count is 0. */
  Term carry(Term word, Term count) {
    return switch (this) {
      case LSL -> apply(word, count.add(-1)).isNegative();
      case LSR, ASR -> apply(word, count.add(-1)).bit(0);
      case ROR -> apply(word, count).isNegative();
    };
  }
}
